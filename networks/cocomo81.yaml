# Intermediate COCOMO, semidetached mode (Barry Boehm, Software Engineering
# Economics, 1981): effort = 3.0 * KLOC^1.12 * the product of 15 multipliers.
#
# From Boehm's figures: each driver's points are 20 * ln(multiplier), rounded,
# and Size's are 20 * 1.12 * ln(KLOC) at the geometric middle of each state. The
# five cases are the formula's value for their scenarios. The multipliers are
# those of the PROMISE repository's cocomo81 file (Srinivasan and Fisher; Menzies).
#
# Made up: the priors of Size and of the drivers, which centre on 32 KLOC and on
# nominal, and the spread of Effort, a factor of 1.35. That allows 20% for the
# formula's own error and the rest for the width of a Size state.
version: 1
name: COCOMO 81
nodes:
  Size:
    question: How many thousand lines of code will be delivered?
    states: [0.5-1, 1-2, 2-4, 4-8, 8-16, 16-32, 32-64, 64-128, 128-256, 256-512, 512-1024, 1024-2048]
    scale: {min: 0.5, max: 2048, unit: KLOC, log: true}
  RELY:
    label: Required software reliability
    states: [very_low, low, nominal, high, very_high]
  DATA:
    label: Database size
    states: [low, nominal, high, very_high]
  CPLX:
    label: Product complexity
    states: [very_low, low, nominal, high, very_high, extra_high]
  TIME:
    label: Execution time constraint
    states: [nominal, high, very_high, extra_high]
  STOR:
    label: Main storage constraint
    states: [nominal, high, very_high, extra_high]
  VIRT:
    label: Virtual machine volatility
    states: [low, nominal, high, very_high]
  TURN:
    label: Computer turnaround time
    states: [low, nominal, high, very_high]
  ACAP:
    label: Analyst capability
    states: [very_low, low, nominal, high, very_high]
  AEXP:
    label: Applications experience
    states: [very_low, low, nominal, high, very_high]
  PCAP:
    label: Programmer capability
    states: [very_low, low, nominal, high, very_high]
  VEXP:
    label: Virtual machine experience
    states: [very_low, low, nominal, high]
  LEXP:
    label: Programming language experience
    states: [very_low, low, nominal, high]
  MODP:
    label: Modern programming practices
    states: [very_low, low, nominal, high, very_high]
  TOOL:
    label: Use of software tools
    states: [very_low, low, nominal, high, very_high]
  SCED:
    label: Required development schedule
    states: [very_low, low, nominal, high, very_high]
  Effort:
    question: How many person-months will the project take?
    states: [0.1-0.3, 0.3-1, 1-3, 3-10, 10-30, 30-100, 100-300, 300-1000,
             1000-3000, 3000-10000, 10000-30000, 30000-100000, 100000-300000, 300000-1000000]
    scale: {min: 0.1, max: 1000000, unit: person-months, log: true}
    edges: [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3000, 10000, 30000, 100000, 300000, 1000000]
    parents:
      Size: {points: [-8, 8, 23, 39, 54, 70, 85, 101, 116, 132, 148, 163]}
      RELY: {points: [-6, -3, 0, 3, 7]}        # 0.75 0.88 1.00 1.15 1.40
      DATA: {points: [-1, 0, 2, 3]}            # 0.94 1.00 1.08 1.16
      CPLX: {points: [-7, -3, 0, 3, 5, 10]}    # 0.70 0.85 1.00 1.15 1.30 1.65
      TIME: {points: [0, 2, 5, 10]}            # 1.00 1.11 1.30 1.66
      STOR: {points: [0, 1, 4, 9]}             # 1.00 1.06 1.21 1.56
      VIRT: {points: [-3, 0, 3, 5]}            # 0.87 1.00 1.15 1.30
      TURN: {points: [-3, 0, 1, 3]}            # 0.87 1.00 1.07 1.15
      ACAP: {points: [8, 3, 0, -3, -7]}        # 1.46 1.19 1.00 0.86 0.71
      AEXP: {points: [5, 2, 0, -2, -4]}        # 1.29 1.13 1.00 0.91 0.82
      PCAP: {points: [7, 3, 0, -3, -7]}        # 1.42 1.17 1.00 0.86 0.70
      VEXP: {points: [4, 2, 0, -2]}            # 1.21 1.10 1.00 0.90
      LEXP: {points: [3, 1, 0, -1]}            # 1.14 1.07 1.00 0.95
      MODP: {points: [4, 2, 0, -2, -4]}        # 1.24 1.10 1.00 0.91 0.82
      TOOL: {points: [4, 2, 0, -2, -4]}        # 1.24 1.10 1.00 0.91 0.83
      SCED: {points: [4, 2, 0, 1, 2]}          # 1.23 1.08 1.00 1.04 1.10
experts:
  formula:
    sigma: 16               # the priors' spread
    estimates:
      Size: 32
      RELY: 50
      DATA: 37.5
      CPLX: 41.7
      TIME: 12.5
      STOR: 12.5
      VIRT: 37.5
      TURN: 37.5
      ACAP: 50
      AEXP: 50
      PCAP: 50
      VEXP: 62.5
      LEXP: 62.5
      MODP: 50
      TOOL: 50
      SCED: 50
      Effort:
        lowest: {value: 0.1803, sigma: 1.86}
        low: {value: 7.928, sigma: 1.86}
        middle: {value: 313.5, sigma: 1.86}
        high: {value: 16970, sigma: 1.86}
        highest: {value: 753100, sigma: 1.86}
scenarios:
  embedded: {Size: 50, RELY: very_high, CPLX: very_high, TIME: high, STOR: high}
  business: {Size: 50, RELY: low, CPLX: low, ACAP: high, TOOL: high}
