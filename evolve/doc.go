// Package evolve holds population searches: rule discovery by EDER-SD, an
// artificial bee colony ([Colony]) and a genetic search for subsets ([SubsetSearch]).
//
// [Mine] finds rules such as "loc >= 71 and uniq_Op >= 22" that mark defective
// modules. It follows EDER-SD (Rodríguez, Ruiz, Riquelme and Aguilar-Ruiz, 2011):
// bounds on raw metric values are evolved, one rule after another, and each rule
// lowers the weight of the defective modules that it covers. Here the population
// also starts from an exact search over pairs of bounds, each rule ends with an
// exact local search, and the whole procedure is tried on held-out folds. A
// [RuleSet] stores the rules and applies them to new modules.
//
// Every search takes its random source as an argument, and gives the same result
// on any number of cores.
package evolve
