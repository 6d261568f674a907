package locate

import (
	"cmp"
	"iter"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

const (
	// keptLogErrors is how many errors of a log are kept. Later ones mostly follow from the first.
	keptLogErrors = 10
	// maxLogErrors is how many are looked up, since each may cost a look at the disk.
	maxLogErrors = 20_000
)

// LogErrors returns the first few distinct errors that name a file of the repository, with File and Line set.
func (x *Index) LogErrors(found iter.Seq[report.Issue], from Origin) []report.Issue {
	type identity struct {
		location
		message string
	}
	var (
		v      *view
		kept   []report.Issue
		seen   = map[identity]bool{}
		looked int
	)
	for issue := range found {
		if looked++; len(kept) >= keptLogErrors || looked > maxLogErrors {
			break
		}
		if v == nil {
			v = newView(x, ".", from)
		}
		at := v.findLogError(issue)
		if id := (identity{at, issue.Message}); at.file != "" && !seen[id] {
			seen[id] = true
			issue.File, issue.Line = at.file, at.line
			kept = append(kept, issue)
		}
	}
	return kept
}

// findLogError returns the location of an error, or the zero location.
// For an error in a library's template, that is the project's line that used the template.
func (v *view) findLogError(issue report.Issue) location {
	stated := v.resolve(frame{path: issue.Hint.File}, test{})
	if stated.file != "" && !stated.library {
		return location{stated.file, issue.Hint.Line}
	}
	var caller location
	for _, f := range v.frames(issue.Detail) {
		if m := v.resolve(f, test{}); f.weight == heading && m.file != "" && !m.library {
			caller = location{m.file, f.line}
		}
	}
	return cmp.Or(caller, location{stated.file, issue.Hint.Line})
}
