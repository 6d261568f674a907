// Package gates runs test gates and gives each a verdict, which never claims more than is known.
//
// A [Plan] says what to run. [Run] takes each gate through its hooks, resolves what it runs on, makes an attempt,
// collects the reports that this very attempt wrote, and judges them together with the way it ended.
// What a command is, and where it runs, is the business of a [Runner]. What is kept is that of a [Store].
package gates
