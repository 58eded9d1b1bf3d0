# A small network of typed-in tables. All of its numbers are made up.
version: 1
name: Release risk
nodes:
  Deadline:
    states: [relaxed, tight]
    table: [0.6, 0.4]
  Review:
    states: [done, skipped]
    parents: [Deadline]
    table:
      - {when: [relaxed], p: [0.9, 0.1]}
      - {when: [tight], p: [0.55, 0.45]}
  Defects:
    states: [few, some, many]
    parents: [Deadline, Review]
    table:
      - {when: [tight, skipped], p: [0.2, 0.4, 0.4]}
      - {when: {Review: skipped}, p: [0.4, 0.4, 0.2]}
      - {p: [0.7, 0.25, 0.05]}    # every other combination
  Tests:
    states: [pass, fail]
    parents: [Defects]
    table:
      - {when: [few], p: [0.95, 0.05]}
      - {when: [some], p: [0.6, 0.4]}
      - {when: [many], p: [0.15, 0.85]}
  Incident:
    states: [no, yes]
    parents: [Defects]
    table:
      - {when: [few], p: [0.98, 0.02]}
      - {when: [some], p: [0.85, 0.15]}
      - {when: [many], p: [0.5, 0.5]}
scenarios:
  calm: {Deadline: relaxed, Tests: pass}
  rushed: {Deadline: tight, Review: skipped}
