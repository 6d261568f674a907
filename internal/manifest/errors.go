package manifest

import (
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
)

// An Error is one thing wrong with a manifest.
type Error struct {
	File         string
	Line, Column int
	// Path leads to the key, as in suites.gates[0].command.network.
	Path    string
	Message string
}

// Text is the error without its position.
func (e Error) Text() string {
	return textfmt.Line(strings.TrimPrefix(e.Path+": "+e.Message, ": "), 2000)
}

func (e Error) Error() string {
	if e.File == "" {
		return e.Text()
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Text())
}

// Errors is everything wrong with a manifest, in the file's order.
type Errors []Error

func (list Errors) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}
