// Package gates runs test gates and gives each a verdict, which never claims more than is known.
//
// A [Plan] says what to run, and [Run] takes each gate through three stages. It resolves what the gate runs on.
// It makes attempts, which give facts: how each step ended, and what is in the reports that this very attempt wrote.
// A stored pass gives the same facts. And it judges the facts, which is the only way to a verdict.
//
// What a command is, and where it runs, is the business of a [Runner]. What is kept is that of a [Store].
//
// Only the names that the examples use are promised to stay.
package gates
