package gates

import (
	"bufio"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// diagnose returns a red attempt with what its log says of the cause, and adds to the log what only the reports say.
// The step is the log's latest, and cutOff names the reports that it may have been streaming.
func (r *gateRun) diagnose(a attempt, from *log, cutOff []string) attempt {
	verdict, reason, _ := decide(r.rules(), tries{attempt: a})
	if verdict == Passed {
		return a
	}
	if reason != ReasonTestsFailed && reason != ReasonInterrupted && len(a.Found.Findings.Items) == 0 {
		a.logErrors = r.reader.Index.LogErrors(logscan.Errors(from.lastStep()), a.Outcome.origin())
	}
	if r.step(a.Role).Root != "" {
		a.unseen = r.unseenFiles(a, from.lastStep())
	}
	if verdict == Killed || reason == ReasonBadReport {
		a.runningTest = r.runningTest(cutOff, from.lastStep())
	}
	r.logFailures(a, from)
	return a
}

// runningTest names the test that had not ended, by a report that was being streamed or else by the output.
func (r *run) runningTest(cutOff []string, output io.Reader) string {
	for _, path := range cutOff {
		if content, err := r.reader.Masked(r.reader.Opener(path))(); err == nil {
			test := logscan.RunningTest(content)
			if _ = content.Close(); test != "" {
				return test
			}
		}
	}
	return logscan.RunningTest(output)
}

var notFound = regexp.MustCompile(`(?i)not found|no such|not exist|cannot|can't|could not|missing`)

// unseenFiles names the files of the project that a step's output and failures speak of, and that its inputs lack.
func (r *gateRun) unseenFiles(a attempt, output io.Reader) []string {
	in, isFile := r.resolved.Inputs, map[string]bool{}
	for _, name := range in.Others {
		isFile[name] = true
		for dir := path.Dir(name); !in.HasBelow(dir); dir = path.Dir(dir) {
			isFile[dir] = false
		}
	}
	texts := []io.Reader{output}
	for _, c := range a.Found.Cases {
		for _, issue := range c.Issues {
			texts = append(texts, strings.NewReader("\n"+issue.Message))
		}
	}
	unseen := map[string]bool{}
	lines := bufio.NewScanner(io.MultiReader(texts...))
	sought := map[string]bool{}
	for lines.Buffer(nil, 2*keptBytes); lines.Scan(); {
		complains := notFound.Match(lines.Bytes())
		for word := range strings.FieldsFuncSeq(lines.Text(), separatesPaths) {
			word = strings.TrimRight(word, ".")
			below, _ := strings.CutPrefix(word, a.Outcome.Mount+"/")
			for _, name := range []string{path.Join(a.Outcome.Cwd, word), path.Clean(below)} {
				// A folder's name alone is often just a word.
				file, known := isFile[name]
				if known && (file || strings.Contains(word, "/") || complains) {
					unseen[name] = true
				}
				// A file that git ignores is in no list, so it is sought on the disk.
				if !known && complains && !sought[name] && len(sought) < mostSought {
					if sought[name] = true; r.onlyInRoot(name) {
						unseen[name] = true
					}
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(unseen))
}

// mostSought bounds the words of a log that are looked for on the disk.
const mostSought = 10_000

// onlyInRoot reports whether the root has a file of the project's that the gate's copy lacks.
func (r *gateRun) onlyInRoot(name string) bool {
	_, inRoot := os.Lstat(r.Dir.Path(name))
	_, inCopy := os.Lstat(r.work.Path(name))
	return inRoot == nil && inCopy != nil && filepath.IsLocal(name) && !workspace.Within(name, r.Dir.Reports)
}

func separatesPaths(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+@", r)
}
