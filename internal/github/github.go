// Package github talks to the runner of GitHub Actions: inputs, outputs, log groups, annotations and the job summary.
// It also keeps a comment on the pull request, through the REST API.
package github

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// Active reports whether this process is a step of a workflow.
func Active() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// A Step is this process, as the runner sees it.
type Step struct {
	action *githubactions.Action
	log    *log
	// PrintMissingFiles prints what would have gone to a file that the runner did not provide.
	PrintMissingFiles bool
	errs              []error
}

// New returns the step that writes its log to out.
func New(out io.Writer) *Step {
	l := &log{to: out}
	return &Step{action: githubactions.New(githubactions.WithWriter(commands{l})), log: l}
}

// Log returns the step's log, in which no text can issue a command.
func (s *Step) Log() io.Writer { return s.log }

// Defuse returns a writer that passes text on to w so that none of it can issue a command.
func Defuse(w io.Writer) io.Writer { return &log{to: w} }

// Input returns one of the Action's inputs, or "".
func (s *Step) Input(name string) string { return s.action.GetInput(name) }

// Group opens a group in the log. Groups do not nest.
func (s *Step) Group(title string) io.WriteCloser {
	s.action.Group(escapeLegacyCommands(textfmt.Line(title, 200)))
	return group{s.log, s}
}

type group struct {
	io.Writer
	step *Step
}

func (g group) Close() error {
	g.step.action.EndGroup()
	return nil
}

// escapeLegacyCommands puts a space into ##[, the older form of command, which the library does not escape.
func escapeLegacyCommands(text string) string { return strings.ReplaceAll(text, "##[", "## [") }

// Output sets one of the step's outputs.
func (s *Step) Output(name, value string) { s.append("output", assignment(name, value)) }

// Save keeps a value for the post step, which reads it with [Saved].
func (s *Step) Save(name, value string) {
	if os.Getenv("GITHUB_STATE") != "" {
		s.append("state", assignment(name, value))
	}
}

// Saved returns what the main step saved.
func Saved(name string) string { return os.Getenv("STATE_" + name) }

// assignment returns the lines that set name in one of the runner's files. A value of several lines gets
// a random delimiter, since it could forge the library's fixed one.
func assignment(name, value string) string {
	if !strings.ContainsAny(value, "\r\n") {
		return name + "=" + value
	}
	delimiter := rand.Text()
	return name + "<<" + delimiter + "\n" + value + "\n" + delimiter
}

// Summarize appends the result of draw to the job summary. limit is the number of bytes left in it.
func (s *Step) Summarize(draw func(limit int) string) {
	limit := summary.Limit
	if info, err := os.Stat(os.Getenv("GITHUB_STEP_SUMMARY")); err == nil {
		limit -= int(info.Size())
	}
	if markdown := draw(limit); len(markdown) < limit {
		s.append("step-summary", markdown)
	}
}

func (s *Step) append(file, text string) {
	variable := "GITHUB_" + strings.ToUpper(strings.ReplaceAll(file, "-", "_"))
	if os.Getenv(variable) == "" {
		if s.PrintMissingFiles {
			if strings.Contains(text, "\n") {
				text = "\n" + text
			}
			fmt.Fprintf(s.log, "%s would get: %s\n", variable, text)
		}
		return
	}
	defer func() { // the library panics when it cannot write
		if cause := recover(); cause != nil {
			s.errs = append(s.errs, fmt.Errorf("%s could not be written: %v", variable, cause))
		}
	}()
	s.action.IssueFileCommand(&githubactions.Command{Name: file, Message: text})
}

// Err returns the first write to one of the runner's files that failed.
func (s *Step) Err() error { return errors.Join(s.errs[:min(len(s.errs), 1)]...) }
