package manifest

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/store"
)

const (
	// DefaultReports is the reports folder of a manifest that names none.
	DefaultReports  = "tests/reports"
	defaultFiltered = "allure-results-filtered"
)

var (
	suitesKeys = []string{"gates", "reports", "filtered_results", "precondition", "report"}
	reportKeys = []string{"merge", "parent_suite", "render"}
)

// suites makes the plan, and returns what was declared even if it has errors.
func (l *loader) suites(v value) gates.Spec {
	s := v.fields(suitesKeys...)
	l.reports = cmp.Or(s.get("reports").local(), DefaultReports)
	const filteredHint = "a plain folder name, other than " + store.ResultsName
	l.m.Filtered = cmp.Or(parsed(s.get("filtered_results"), filteredHint, parseFilteredName), defaultFiltered)

	spec := gates.Spec{Root: l.m.Root, Reports: l.reports, Precondition: l.sectionHook(s.get("precondition"))}
	var entries []mapping // one for each gate of the spec
	for i, item := range s.require("gates", "list the gates to run").items() {
		declared, read := l.gates(item.fields(gateKeys...), i == 0)
		spec.Gates, entries = append(spec.Gates, declared...), append(entries, read...)
	}
	for i := range spec.Gates {
		spec.Gates[i].UsesBase = spec.Gates[i].UsesBase || takesBase(spec.Precondition)
	}
	checkFirstClears(entries)
	if len(spec.Gates) > 0 {
		l.m.FirstGate = spec.Gates[0].Name
	}
	l.report(s.get("report"))

	if l.overLimit != "" {
		return gates.Spec{}
	}
	var err error
	l.m.Plan, err = gates.NewPlan(spec)
	if problems, ok := errors.AsType[gates.Faults](err); ok {
		for _, problem := range problems {
			l.relayTo(placeOf(problem.Path, entries), problem.Message)
		}
	}
	return spec
}

func parseFilteredName(text string) (string, bool) {
	name, ok := localPath(text)
	return name, ok && name == path.Base(name) && name != store.ResultsName && !strings.HasPrefix(name, ".")
}

var pathInGate = regexp.MustCompile(`^gates\[(\d+)\](.*)`)

// placeOf finds the place in the manifest of a path in the plan, where each cell has an index of its own.
func placeOf(path string, entries []mapping) place {
	match := pathInGate.FindStringSubmatch(path)
	if match == nil {
		return place{path: "suites." + path}
	}
	i, _ := strconv.Atoi(match[1])
	return place{entries[i].cell, entries[i].path + match[2]}
}

// relay is relayTo for a path outside the gates.
func (l *loader) relay(path, message string) { l.relayTo(place{path: path}, message) }

// relayTo reports an error that another package found, at the nearest value that was read. It drops the error if
// that value has one already.
func (l *loader) relayTo(at place, message string) {
	for ; at.path != ""; at.path = at.path[:max(0, strings.LastIndexAny(at.path, ".["))] {
		v, seen := l.seen[at]
		if slices.ContainsFunc(l.errs, func(e Error) bool { return e.Path == at.path || seen && e.Path == v.path }) {
			return
		}
		if seen {
			v.errorf("%s", message)
			return
		}
	}
}

const mustClear = "must be clear: once any gate has results, the first gate clears and the others append"

// checkClearing checks what an entry says of the results folder.
func checkClearing(v value, first bool) {
	switch mode := v.oneOf("clear", "append"); {
	case first && mode == "append":
		v.errorf(mustClear)
	case !first && mode == "clear":
		v.errorf("must be append: only the first gate clears, or it would delete the earlier gates' results")
	}
}

func checkFirstClears(entries []mapping) {
	hasResults := func(entry mapping) bool { return entry.has("results") }
	if slices.ContainsFunc(entries, hasResults) && !hasResults(entries[0]) {
		entries[0].get("results").errorf(mustClear)
	}
}

func (l *loader) report(v value) {
	r := v.fields(reportKeys...)
	l.m.Report = Report{ParentSuite: r.get("parent_suite").text(), Render: l.sectionHook(r.get("render"))}
	l.m.Report.Merge = each(r.get("merge").several(), func(item value) string {
		folder := item.local()
		if folder == "." || folder == l.reports || strings.HasPrefix(l.reports, folder+"/") || l.isResults(folder) {
			item.errorf("%q holds gatehouse's own results, which would be shown twice; "+
				"name the folder that the other tool writes", folder)
		}
		return folder
	})
}

// isResults reports whether a path is a results folder or lies in one.
func (l *loader) isResults(name string) bool {
	return slices.ContainsFunc([]string{store.ResultsName, l.m.Filtered}, func(results string) bool {
		return strings.HasPrefix(path.Clean(name)+"/", path.Join(l.reports, results)+"/")
	})
}

// patterns reads a list for the plan to check, so every entry keeps its index.
func (l *loader) patterns(v value) []string {
	if v.is(yaml.SequenceNode) && len(v.node.Content) == 0 {
		v.errorf("is empty; name a folder, file or glob, or remove the key")
		return []string{"."}
	}
	var patterns []string
	for _, item := range v.several() {
		pattern := item.text()
		if l.isResults(pattern) {
			item.errorf("%q is where gatehouse keeps the reports that it collects; "+
				"have the runner write somewhere else, such as out", pattern)
		}
		patterns = append(patterns, cmp.Or(pattern, "."))
	}
	return patterns
}
