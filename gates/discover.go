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

// discover lists the parts. If it cannot, or finds none, the attempt says so.
func (r *gateRun) discover(ctx context.Context) (list partList, a attempt, ok bool) {
	if split := r.gate.Split; split.Discover == nil {
		a = attempt{role: RoleDiscovery, outcome: Outcome{RC: new(0)}}
		list = listFiles(r.work.Tree, split.Files)
	} else {
		bounded, stop := context.WithCancel(ctx)
		defer stop()
		output := discoveryOutput{stop: stop}
		a, ok = r.hook(bounded, RoleDiscovery, split.Discover, &output)
		switch {
		case output.tooLong:
			a.outcome, list.problem = Outcome{RC: new(0)}, fmt.Sprintf("printed more than %d MiB", mostListBytes>>20)
		case !ok:
			return list, a, false
		default:
			list = listLines(output.text.String())
		}
	}
	if len(list.ids) > mostParts {
		list.problem = fmt.Sprintf("listed more than %d parts", mostParts)
	}
	a.badList, a.emptyList = list.problem, len(list.ids) == 0
	return list, a, a.badList == "" && !a.emptyList
}

func listFiles(tree workspace.Tree, patterns []string) (list partList) {
	includes, excludes := workspace.SplitPatterns(patterns)
	for _, pattern := range includes {
		found := tree.Find(workspace.Query{Pattern: pattern, Excludes: excludes})
		if len(found.Unreadable) > 0 {
			return partList{problem: fmt.Sprintf("could not read %s (%s)", found.Unreadable[0].Path, found.Unreadable[0].Why)}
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
			return partList{problem: fmt.Sprintf("printed a line of more than %d bytes where one id belongs", mostIDBytes)}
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
