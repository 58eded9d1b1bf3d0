# Two experts on one network, with a scale in hours. The experts and all of their
# figures are made up. seeds.csv has generated seed questions for the same two.
version: 1
name: Data migration
nodes:
  Volume:
    question: How much data has to move?
    states: [small, medium, large]
  Quality:
    question: How clean is the old data?
    states: [poor, fair, good]
  Familiarity:
    question: How well does the team know the old system?
    states: [low, medium, high]
  Effort:
    states: [tiny, small, medium, large, huge]
    scale: {min: 50, max: 12000, unit: hours, log: true}
    parents:
      Volume: {effect: raises, weight: 2}
      Quality: {effect: lowers, weight: 3}
      Familiarity: {effect: lowers, weight: 1}

experts:
  architect:
    years_in_field: 15
    years_in_company: 9
    hit_rate: 55
    estimates:
      Volume: 60
      Quality: {value: 30, why: the last audit found many duplicates}
      Familiarity: 50
      Effort: {lowest: 160, low: 400, middle: 1000, high: 2400, highest: 5200}

  developer:
    reliability: 0.55
    estimates:
      Volume: 55
      Quality: 60
      Familiarity: 65
      Effort:
        lowest: 120
        low: 240
        middle: 450
        high: 800
        highest: {value: 1600, p10: 1000, p90: 3000}

scenarios:
  messy: {Volume: large, Quality: poor}
