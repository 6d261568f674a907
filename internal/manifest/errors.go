package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// An Error is one thing wrong with a manifest.
type Error struct {
	File         string
	Line, Column int
	// Path leads to the key, as in suites.gates[0].command.network.
	Path    string
	Message string
	// cell names the first cell of a matrix in which the value is wrong.
	cell string
}

// Text is the error without its position.
func (e Error) Text() string {
	where := e.Path
	if e.cell != "" {
		where += " (in " + e.cell + ")"
	}
	return textfmt.Line(strings.TrimPrefix(where+": "+e.Message, ": "), 2000)
}

func (e Error) Error() string {
	if e.File == "" {
		return e.Text()
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Text())
}

// Errors is everything wrong with a manifest, in the file's order.
type Errors []Error

// sorted returns the errors in the file's order. One that several cells have is there once.
func (list Errors) sorted() Errors {
	seen := map[Error]bool{}
	list = slices.DeleteFunc(list, func(e Error) bool {
		e.cell = ""
		repeated := seen[e]
		seen[e] = true
		return repeated
	})
	slices.SortStableFunc(list, func(a, b Error) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return list
}

func (list Errors) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}
