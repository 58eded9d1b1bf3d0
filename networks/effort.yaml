# The structure and the expert's profile are the example of Esteban, Rodríguez
# and Dolado (2011). The estimates are made up.
version: 1
name: Software effort
nodes:
  Size:
    question: How large is the project?
    states: [low, nominal, high]
  Complexity:
    states: [low, nominal, high]
  Experience:
    states: [low, nominal, high]
  Effort:
    states: [very_low, low, nominal, high, very_high]
    parents: {Size: raises, Complexity: raises, Experience: lowers}
experts:
  lead:
    years_in_field: 10
    years_in_company: 5
    hit_rate: 40            # percent of past estimates that were right
    estimates:
      Size: 70
      Complexity: 55
      Experience: 35
      Effort: {lowest: 8, low: 25, middle: 50, high: 68, highest: 92}
