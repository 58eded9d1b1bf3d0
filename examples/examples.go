// Package examples holds the small sample tables that `credence example`
// writes. All of them are generated; none describes a real project or person.
package examples
