package gates

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// Stdout is the entry of [Gate.FindingsFrom] for what the runner prints, on either stream.
const Stdout = "stdout"

func (g Gate) printsFindings() bool { return slices.Contains(g.FindingsFrom, Stdout) }

// findingsFiles is FindingsFrom without [Stdout].
func (g Gate) findingsFiles() []string {
	return slices.DeleteFunc(slices.Clone(g.FindingsFrom), func(entry string) bool { return entry == Stdout })
}

// mostPrinted bounds a stream in which findings are sought.
const mostPrinted = 1 << 30

// A capture holds one stream of a runner as it was printed. It takes every write, and its first error sticks.
type capture struct {
	name string
	file *os.File
	size int64
	err  error
}

// captures holds both streams. The zero value holds nothing.
type captures []*capture

func newCaptures(temp string) (both captures) {
	for _, name := range []string{"on stdout", "on stderr"} {
		file, err := os.CreateTemp(temp, "printed-")
		both = append(both, &capture{name: name, file: file, err: err})
	}
	return both
}

func (c *capture) Write(p []byte) (int, error) {
	c.size += int64(len(p))
	if c.size > mostPrinted {
		c.err = cmp.Or(c.err, fmt.Errorf("it is over the limit of %d GiB", mostPrinted>>30))
	}
	if c.err == nil {
		_, c.err = c.file.Write(p)
	}
	return len(p), nil
}

// tee returns streams that also write to the captures.
func (both captures) tee(stdout, stderr io.Writer) (_, _ io.Writer) {
	if both == nil {
		return stdout, stderr
	}
	return io.MultiWriter(both[0], stdout), io.MultiWriter(both[1], stderr)
}

func (both captures) remove() {
	for _, c := range both {
		if c.file != nil {
			_, _ = c.file.Close(), os.Remove(c.file.Name())
		}
	}
}

// readPrinted returns the findings in each stream, and how many there are.
func (r *gateRun) readPrinted(both captures, from locate.Origin) (files []report.File, findings int) {
	for _, c := range both {
		f := report.File{Path: c.name, Class: report.Malformed, Format: report.NoFormat}
		if c.err != nil {
			f.Problem = workspace.Cause(c.err).Error()
		} else {
			f = r.work.ReadOutput(c.name, c.file.Name(), from)
		}
		files, findings = append(files, f), findings+len(f.Findings)
	}
	return files, findings
}
