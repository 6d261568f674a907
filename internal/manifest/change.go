package manifest

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

var changeKeys = []string{"code", "tests", "min_coverage", "allow_missed", "guard", "mutate"}

// Change says how to judge a change against its base.
type Change struct {
	// Code and Tests are written as a gate's ResultsFrom is.
	Code, Tests []string
	// MinCoverage is a percentage, or nil if none is asked for.
	MinCoverage *float64
	AllowMissed int
	Guard       bool
	// Mutate is the most time to spend on mutants, or 0 if there are to be none.
	Mutate time.Duration
}

// LoadOther reads another version of the manifest, such as the base's, as strictly as this one was read.
func (m *Manifest) LoadOther(path string) (*Manifest, error) {
	return Load(path, Options{Locked: m.locked})
}

// AsksForGuard reads only the key change.guard of a manifest. The error is for a text in which that cannot be done.
func AsksForGuard(content []byte) (bool, error) {
	l, _ := newLoader(".", Options{})
	on := false
	if document := l.parse(content); document != nil {
		if top := l.root(document, "").mapping(); hasChange(top) {
			on = top.get("change").mapping().get("guard").boolean()
		}
	}
	if len(l.errs) > 0 {
		return false, l.errs
	}
	return on, nil
}

// Guards reports whether the manifest asks for the guard.
func (m *Manifest) Guards() bool { return m.Change != nil && m.Change.Guard }

// Mutates reports whether the manifest asks for mutants.
func (m *Manifest) Mutates() bool { return m.Change != nil && m.Change.Mutate > 0 }

// RunsMutants reports whether a gate has tests that a mutant may be given, since it can reach nothing from there.
func RunsMutants(g gates.Gate) bool {
	return g.GivesTests() && command.IsClosed(g.Command)
}

// JudgesFindingsByChange reports whether a gate has fail_on: changed.
func (m *Manifest) JudgesFindingsByChange() bool {
	return slices.ContainsFunc(m.Plan.Spec().Gates, func(g gates.Gate) bool { return g.FailOn == gates.FailOnChanged })
}

// NeedsBase reports whether the manifest asks for a check that cannot be made without a base.
func (m *Manifest) NeedsBase() bool {
	return m.Change != nil && (m.Change.Guard || m.Change.MinCoverage != nil) || m.Mutates() ||
		slices.ContainsFunc(m.Plan.Spec().Gates, gates.Gate.NeedsBase)
}

// CoverageGates names the gates that give coverage to the change.
func (m *Manifest) CoverageGates() (names []string) {
	for _, g := range m.Plan.Spec().Gates {
		if len(g.CoverageFrom) > 0 && !g.Optional {
			names = append(names, g.Name)
		}
	}
	return names
}

// hasChange tells gatehouse's section from another tool's of the same name, which has none of its keys.
func hasChange(top mapping) bool {
	v := top.get("change")
	if !v.is(yaml.MappingNode) {
		return false
	}
	known := len(v.l.errs)
	ours := slices.ContainsFunc(changeKeys, v.mapping().has)
	v.l.errs = v.l.errs[:known]
	return ours
}

func (l *loader) change(v value) {
	m := v.fields(changeKeys...)
	c := &Change{
		Code:  m.require("code", "name the folders of the product, such as src").fileSet(),
		Tests: m.get("tests").fileSet(), Guard: m.get("guard").boolean(),
	}
	const percentage = "a percentage from 0 to 100, such as 90"
	c.MinCoverage = parsed(m.get("min_coverage"), percentage, func(text string) (*float64, bool) {
		n, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
		return &n, err == nil && n >= 0 && n <= 100
	})
	if !m.has("min_coverage") {
		m.refuse("allow_missed", "has no effect without min_coverage")
	} else if l.m.Plan != nil && len(l.m.CoverageGates()) == 0 {
		m.refuse("min_coverage", "has no coverage to judge; add coverage_from to a gate that is not optional")
	}
	c.AllowMissed = m.get("allow_missed").count()
	c.Mutate = m.get("mutate").duration()
	if l.m.Plan != nil && !slices.ContainsFunc(l.m.Plan.Spec().Gates, RunsMutants) {
		m.refuse("mutate", "has no gate to run mutants in; that takes one which counts tests, is not optional, "+
			"and runs in a container with network: none or services")
	}
	if _, taken := l.names.meaning[record.ChangeRow]; taken {
		v.errorf("adds a row named %q, which is already the name of a gate; call the gate something else",
			record.ChangeRow)
	}
	l.m.Change = c
}

// fileSet reads folders, files and globs of the root, of which a leading ! excludes.
func (v value) fileSet() []string {
	known := len(v.l.errs)
	entries := each(v.several(), func(item value) string {
		entry := item.text()
		switch pattern := strings.TrimPrefix(entry, "!"); {
		case entry == "":
		case !filepath.IsLocal(pattern):
			item.errorf("%q must be a path inside the root, and relative to it", pattern)
		case !doublestar.ValidatePattern(pattern):
			item.errorf("%q is not a valid glob; look for an unclosed [ or {", pattern)
		}
		return entry
	})
	includes := func(entry string) bool { return entry[0] != '!' }
	if v.present() && len(v.l.errs) == known && !slices.ContainsFunc(entries, includes) {
		v.errorf("names nothing; add a folder, file or glob")
	}
	return entries
}
