package change

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// CodeFiles returns what to put back for the old code. A file that was moved out of code also stays where it is.
func CodeFiles(c *Change, scope Scope) (files []File) {
	for _, f := range c.Files {
		if scope.IsCode(f.Path) {
			files = append(files, f)
		} else if f.Old != "" && scope.IsCode(f.Old) {
			files = append(files, File{Path: f.Old, Old: f.Old, Deleted: true})
		}
	}
	return files
}

// Prove decides what the gates' results show, as the tree is and on the old code.
// old is not read unless all pass now.
func Prove(now, old []gates.Result) (_ record.ProofOutcome, proofs []record.Test, message string) {
	if red, ok := FirstRed(now); ok {
		return record.RedNow, nil, fmt.Sprintf("The gates must pass first, and %s is %s. %s",
			red.Name, red.Label(), red.Message)
	}
	passing, ranNow, ranBefore := map[string]States{}, 0, 0
	for _, row := range now {
		passing[row.Name], ranNow = StatesOf(row), ranNow+row.Counts.Passed
	}
	for _, row := range old {
		ranBefore += row.Counts.Passed
		for key, c := range KeyedTests(row) {
			if passing[row.Name][key] && ranAndFailed(c) {
				proofs = append(proofs, record.Test{Gate: row.Name, ID: c.ID})
			}
		}
	}
	switch red, anyRed := FirstRed(old); {
	case len(proofs) > 0:
		return record.Proved, proofs, textfmt.Count(len(proofs), "test") + " passed now, and failed on the old code."
	case anyRed:
		return record.Inconclusive, nil, fmt.Sprintf("On the old code %s is %s, "+
			"but no test that passes steadily now ran and failed there. "+
			"Tests that do not build, load, find a name or finish show nothing about behaviour.", red.Name, red.Label())
	case ranBefore < ranNow:
		return record.Inconclusive, nil, fmt.Sprintf("On the old code, only %d of the %s that pass now were run. "+
			"The others were skipped, or lie in files of code, which were put back; name those in change.tests.",
			ranBefore, textfmt.Count(ranNow, "test"))
	}
	return record.Unproved, nil, "The tests pass on the old code too, so they would not have caught the bug; " +
		"add one that fails without the change."
}

// FilesToBreak names, from the manifest's folder, the files whose breaking shows that a gate runs the old code:
// those that were put back or, if the change only added code, those that it added.
func FilesToBreak(c *Change, code []File) (names []string) {
	if old := filter(code, func(f File) bool { return f.Old != "" }); old != nil {
		code = old
	}
	for _, f := range code {
		if name, inside := (Scope{Dir: c.Dir}).Local(cmp.Or(f.Old, f.Path)); inside {
			names = append(names, name)
		}
	}
	return names
}

// ConfirmUnproved keeps the outcome unproved, with its message, only if the gates noticed that files were broken.
func ConfirmUnproved(broken []gates.Result, files []string, message string) (record.ProofOutcome, string) {
	switch red, noticed := FirstRed(broken); {
	case !noticed:
		return record.Inconclusive, fmt.Sprintf("The tests pass on the old code, but also with %s broken outright, "+
			"so they do not run that code. No test loads it, or they take it from elsewhere, "+
			"as from an editable install or a stale build.", textfmt.List(files, 3, ", "))
	case red.Infrastructure:
		return record.Inconclusive, "The tests pass on the old code, but it could not be shown that they run it. " +
			red.Message
	}
	return record.Unproved, message
}

// FirstRed returns the first result that is no pass.
func FirstRed(rows []gates.Result) (gates.Result, bool) {
	if i := slices.IndexFunc(rows, func(row gates.Result) bool { return row.Verdict != gates.Passed }); i >= 0 {
		return rows[i], true
	}
	return gates.Result{}, false
}

// LastOf returns the result of a plan's last gate. If that was held back, it has the message of what did so.
// The error is the message of a gate that git, the disk or the engine failed.
func LastOf(rows []gates.Result) (gates.Result, error) {
	last := rows[len(rows)-1]
	if i := slices.IndexFunc(rows, func(row gates.Result) bool { return row.Infrastructure }); i >= 0 {
		return rows[i], errors.New(strings.TrimSuffix(rows[i].Message, "."))
	}
	if red, _ := FirstRed(rows); last.HeldBack() {
		last.Message, last.LogErrors = red.Name+": "+red.Message, red.LogErrors
	}
	return last, nil
}

// missingName matches how languages say that a name or a module does not exist.
var missingName = regexp.MustCompile(`\b(?:ImportError|ModuleNotFoundError|NameError|ReferenceError|LoadError` +
	`|UnboundLocalError` +
	`|NoSuchMethodError|NoSuchFieldError|NoClassDefFoundError|ClassNotFoundException|MissingMethodException)\b` +
	`|AttributeError: (?:module|type object|'\w+' object|<)|unexpected keyword argument|undefined method` +
	`|is not a (?:function|constructor)|Cannot find (?:module|package)|does not provide an export` +
	`|Call to undefined|Class "[^"]+" not found|Undefined subroutine`)

// ofNothing matches a name that is sought in a null value, which is how many real bugs show.
var ofNothing = regexp.MustCompile(`'NoneType' object|for nil\b`)

// LacksName reports whether a test failed only because a name or a module does not exist.
func LacksName(c report.Case) bool {
	return len(c.Issues) > 0 && !slices.ContainsFunc(c.Issues, func(issue report.Issue) bool {
		cause := logscan.Cause(issue)
		return !missingName.MatchString(cause) || ofNothing.MatchString(cause)
	})
}

// unboundName matches a name that the code itself lacks. A test seldom loses one of its own.
var unboundName = regexp.MustCompile(`\b(?:NameError|ReferenceError|UnboundLocalError)\b`)

// ShowsBehaviour reports whether an old test failed on new code for what that code does, and not for what it is called.
func ShowsBehaviour(c report.Case) bool {
	return ranAndFailed(c) || c.Kind == report.Test && c.State.Red() &&
		slices.ContainsFunc(c.Issues, func(issue report.Issue) bool { return unboundName.MatchString(issue.Message) })
}

// ranAndFailed counts an exception in the test itself, which is how many bugs show, and none in getting to it.
func ranAndFailed(c report.Case) bool {
	inSetup := slices.ContainsFunc(c.Issues, func(issue report.Issue) bool {
		return strings.HasPrefix(issue.Message, "failed on setup")
	})
	return (c.State == report.AssertError || c.State == report.ScriptError) && !inSetup && !LacksName(c) &&
		c.Kind == report.Test
}
