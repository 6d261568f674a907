package gates

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

const (
	mostParts     = 100_000
	mostIDBytes   = 4096
	mostListBytes = 16 << 20
)

// A partList is what discovery found.
type partList struct {
	// ids lists all parts, and own those that fall to this run.
	ids, own []string
	// unmatchedPatterns are those of split's files that matched nothing.
	unmatchedPatterns []string
	problem           string
}

// discover lists the parts. The gate goes on if there are any.
func (r *gateRun) discover(ctx context.Context) bool {
	var list partList
	a := attempt{Role: RoleDiscovery}
	if r.gate.Split.Discover == nil {
		r.log.beginStep("") // the preamble's output is none of this step's
		list = listFiles(r.work.Dir, r.gate.Split.Files)
	} else {
		bounded, stop := context.WithCancel(ctx)
		defer stop()
		output := discoveryOutput{stop: stop}
		step := r.step(RoleDiscovery)
		step.Stdout = &output
		r.watched(ctx, RoleDiscovery, func() { a = r.runStep(bounded, step, r.log) })
		switch {
		case output.tooLong:
			list.problem = fmt.Sprintf("printed more than %d MiB", mostListBytes>>20)
		case !a.succeeded():
			return r.stopAt(a)
		default:
			list = listLines(output.text.String())
		}
	}
	if len(list.ids) > mostParts {
		list.problem = fmt.Sprintf("listed more than %d parts", mostParts)
	}
	if a.BadList, a.EmptyList = list.problem, len(list.ids) == 0; a.BadList != "" || a.EmptyList {
		return r.stopAt(a)
	}
	r.setParts(list)
	return true
}

func (r *gateRun) setParts(list partList) {
	list.own = r.Share(r.gate.Name, slices.Clone(list.ids))
	r.parts = list
}

func listFiles(dir workspace.Dir, patterns []string) (list partList) {
	includes, excludes := workspace.SplitPatterns(patterns)
	for _, pattern := range includes {
		found := dir.Find(workspace.Query{Pattern: pattern, Excludes: excludes})
		if len(found.Unreadable) > 0 {
			first := found.Unreadable[0]
			return partList{problem: fmt.Sprintf("could not read %s (%s)", first.Path, first.Why)}
		}
		if len(found.Matches) == 0 {
			list.unmatchedPatterns = append(list.unmatchedPatterns, pattern)
		}
		for _, m := range found.Matches {
			list.ids = append(list.ids, m.Name)
		}
	}
	slices.Sort(list.ids)
	list.ids = slices.Compact(list.ids)
	return list
}

func listLines(text string) (list partList) {
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		switch id := strings.TrimRight(line, "\r\n"); {
		case len(list.ids) > mostParts:
			return list
		case strings.TrimSpace(id) == "":
		case strings.ContainsRune(id, 0):
			return partList{problem: "printed a NUL byte where one id a line belongs"}
		case len(id) > mostIDBytes:
			problem := fmt.Sprintf("printed a line of more than %d bytes where one id belongs", mostIDBytes)
			return partList{problem: problem}
		case seen[id]:
			return partList{problem: fmt.Sprintf("listed %q twice", id)}
		default:
			seen[id] = true
			list.ids = append(list.ids, id)
		}
	}
	return list
}

// A discoveryOutput collects what discovery prints, and stops it when that is too much.
type discoveryOutput struct {
	text    strings.Builder
	tooLong bool
	stop    func()
}

func (d *discoveryOutput) Write(p []byte) (int, error) {
	if d.tooLong = d.tooLong || d.text.Len()+len(p) > mostListBytes; d.tooLong {
		d.stop()
		return len(p), nil
	}
	return d.text.Write(p)
}
