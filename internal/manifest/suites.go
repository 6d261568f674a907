package manifest

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/store"
)

const (
	defaultReports  = "tests/reports"
	defaultFiltered = "allure-results-filtered"
)

var (
	suitesKeys = []string{"gates", "reports", "filtered_results", "precondition", "report"}
	reportKeys = []string{"merge", "parent_suite", "render"}
)

// suites makes the plan, and returns what was declared even if it has errors.
func (l *loader) suites(v value) gates.Spec {
	s := v.fields(suitesKeys...)
	l.reports = cmp.Or(s.get("reports").local(), defaultReports)
	l.m.Filtered = cmp.Or(parsed(s.get("filtered_results"), "a name for a folder of its own in the reports folder", func(name string) (string, bool) {
		name, ok := localPath(name)
		return name, ok && name == path.Base(name) && name != store.ResultsName && !strings.HasPrefix(name, ".")
	}), defaultFiltered)

	spec := gates.Spec{Root: l.m.Root, Reports: l.reports, Precondition: l.sectionHook(s.get("precondition"))}
	var entries []mapping
	for _, item := range s.require("gates", "list the gates to run").items() {
		entry := item.fields(gateKeys...)
		spec.Gates, entries = append(spec.Gates, l.gate(entry)), append(entries, entry)
	}
	l.checkClearing(entries)
	if len(spec.Gates) > 0 {
		l.m.Clearer = spec.Gates[0].Name
	}
	l.report(s.get("report"))

	var err error
	l.m.Plan, err = gates.NewPlan(spec)
	if errs, ok := errors.AsType[gates.Faults](err); ok {
		for _, f := range errs {
			l.relay("suites."+f.Path, f.Message)
		}
	}
	return spec
}

// relay gives one of the plan's errors a position, unless it only follows from one that is known.
func (l *loader) relay(at, message string) {
	for ; at != ""; at = at[:max(0, strings.LastIndexAny(at, ".["))] {
		if slices.ContainsFunc(l.errs, func(e Error) bool { return e.Path == at }) {
			return
		}
		if v, ok := l.seen[at]; ok {
			v.errorf("%s", message)
			return
		}
	}
}

func (l *loader) checkClearing(entries []mapping) {
	stated := slices.ContainsFunc(entries, func(entry mapping) bool { return entry.has("results") })
	for i, entry := range entries {
		v := entry.get("results")
		switch mode := v.oneOf("clear", "append"); {
		case i == 0 && stated && (mode == "append" || !v.present()):
			v.errorf("must be clear: once any gate has results, the first gate clears and the others append")
		case i > 0 && mode == "clear":
			v.errorf("must be append: only the first gate clears, or it would wipe what earlier gates harvested")
		}
	}
}

func (l *loader) report(v value) {
	r := v.fields(reportKeys...)
	l.m.Report = Report{ParentSuite: r.get("parent_suite").text(), Render: l.sectionHook(r.get("render"))}
	l.m.Report.Merge = each(r.get("merge").several(), func(item value) string {
		folder := item.local()
		if folder == "." || folder == l.reports || strings.HasPrefix(l.reports, folder+"/") || l.isResults(folder) {
			item.errorf("%q holds gatehouse's own results, which would be taken in twice; name the folder that the other tool writes", folder)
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
			item.errorf("%q is where gatehouse keeps what it harvests; have the runner write somewhere else, such as out", pattern)
		}
		patterns = append(patterns, cmp.Or(pattern, "."))
	}
	return patterns
}
