# Every feature of version 1 of the network file. Later releases must open this
# file as it stands. Its numbers are made up.
version: 1
name: All features
description: "Two lines,\nand a \"quote\"."
nodes:
  Odd:
    label: Awkward names
    states: [<5, Asy/Patch, None, yes, null, 1.0, ~, 010]
    position: [10, 20.5]
    table: [0.125, 0.125, 0.125, 0.125, 0.125, 0.125, 0.125, 0.125]
    learned: {prior_records: 8, counts: [8, 0, 0, 0, 0, 0, 0, 0]}
  Size:
    question: How large?
    states: &three [low, nominal, high]
    state_labels: [Small, Usual, Large]
    scale: {min: 1, max: 1000, unit: KLOC, log: true}
    edges: [1, 10, 200, 1000]
  Team:
    states: *three
    parents: [Odd]
    table:
      - {when: [null], p: [0.333, 0.333, 0.333]}
      - {when: {Odd: 010}, p: {high: 1}}
      - {p: [0.5, 0.25, 0.25]}
  Quality:
    states: *three
    parents: {Team: {effect: raises, weight: 2}, Size: lowers}
    ranked: {function: wmin, sigma: 10}
  Mixed:
    states: *three
    parents: {Team: raises, Size: raises}
    ranked: {function: mixminmax, sigma: 5, min_weight: 1, max_weight: 3}
  Failure:
    states: [absent, present]
    parents: [Quality]
    noisy_max: {leak: [0.99, 0.01], causes: {Quality: {low: [0.4, 0.6]}}}
  Effort:
    states: *three
    scale: {min: 0, max: 500, unit: days}
    parents: {Size: raises, Team: {points: [5, 0, 1]}}
experts:
  first:
    years_in_field: 10
    years_in_company: 5
    hit_rate: 40
    weight: 2
    estimates:
      Size: {value: 50, p10: 20, p90: 120, why: like the last one, date: 2027-01-02}
      Effort:
        weights: {Size: 8}
        lowest: 50
        low: {value: 120, when: {Size: low, Team: high}}
        middle: {value: 200, sigma: 5}
        high: {value: 300, reliability: 0.9}
        highest: 420
        rows: [{when: [high, nominal], value: 330}]
    learned:
      Effort:
        prior_records: 10
        counts:
          - {when: {Size: high, Team: low}, n: [0, 4, 6]}
  second:
    reliability: 0.5
    estimates: {Size: 30}
scenarios:
  bid: {Size: 350, Team: low}
