package manifest

import (
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
)

// A Fault is one thing wrong with a manifest.
type Fault struct {
	File         string
	Line, Column int
	// Path leads to the key, as in suites.gates[0].command.network.
	Path    string
	Message string
}

// Text is the fault without its position.
func (f Fault) Text() string {
	return textfmt.Line(strings.TrimPrefix(f.Path+": "+f.Message, ": "), 2000)
}

func (f Fault) String() string {
	if f.File == "" {
		return f.Text()
	}
	return fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Text())
}

// Faults is everything wrong with a manifest, in the file's order.
type Faults []Fault

func (f Faults) Error() string {
	lines := make([]string, len(f))
	for i, fault := range f {
		lines[i] = fault.String()
	}
	return strings.Join(lines, "\n")
}
