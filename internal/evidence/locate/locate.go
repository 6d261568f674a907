// Package locate finds the line of the repository that a failure points at.
//
// A report spells places as its runner saw them: inside a container, relative to
// some folder, or as a bare file name. This package reads them out of stack traces
// and attributes, and takes the innermost that is a file of the project. Where
// several files fit equally well it takes none, since a wrong place is worse than no place.
package locate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// Origin says how the runner that wrote a report saw the repository.
type Origin struct {
	// Mount is the path at which the runner saw the root: a mount point, or on the host the root itself.
	Mount string
	// Cwd is the folder below the root in which the runner started. It may be empty.
	Cwd string
}

// File sets File and Line on every issue and run error of f that can be placed, and Selector on red cases.
// The path of f is relative to the root, or absolute.
func (x *Index) File(f *report.File, from Origin) {
	hasIssues := func(c report.Case) bool { return len(c.Issues) > 0 }
	if len(f.RunErrors) == 0 && !slices.ContainsFunc(f.Cases, hasIssues) {
		return
	}
	v := newView(x, f.Path, from)
	for i := range f.RunErrors {
		v.place(&f.RunErrors[i], "")
	}
	for i := range f.Cases {
		c := &f.Cases[i]
		for k := range c.Issues {
			v.place(&c.Issues[k], c.Output)
		}
		if c.State.Red() {
			c.Args = v.selector(c, f.Path)
			c.Selector = textfmt.Quote(c.Args)
		}
	}
}

// A location is a line of a file in the repository. Line 0 stands for the whole file.
type location struct {
	file string
	line int
}

func (v *view) place(issue *report.Issue, output string) {
	at := v.find(issue, output)
	issue.File, issue.Line = at.file, at.line
}

// find returns the location of an issue, or the zero location. It prefers an exact hint, then a frame in the
// project, then the test's definition or file, and last a frame in a library.
func (v *view) find(issue *report.Issue, output string) location {
	hint := issue.Hint
	t := test{scope: hint.Scope}
	var stated location
	if m := v.resolve(frame{path: hint.File}, t); m.file != "" && !m.library {
		stated = location{m.file, hint.Line}
		if hint.Exact {
			return stated
		}
	}
	t.file = cmp.Or(stated.file, v.fileOfScope(hint.Scope))

	frames := append(v.frames(issue.Detail), v.frames(issue.Message)...)
	if issue.Detail == "" { // CTest, for one, has nothing but the output
		frames = append(frames, slices.DeleteFunc(v.frames(output), frame.mayBeLogging)...)
	}
	slices.SortStableFunc(frames, func(a, b frame) int { return cmp.Compare(a.weight, b.weight) })

	var logged, library location
	for _, f := range frames {
		m := v.resolve(f, t)
		at := location{m.file, f.line}
		switch {
		case m.file == "":
		case m.library:
			library = cmp.Or(library, at)
		case strings.HasSuffix(m.file, ".go") && v.onlyLogs(at):
			logged = at
		default:
			return at
		}
	}
	return cmp.Or(logged, stated, location{file: t.file}, library)
}
