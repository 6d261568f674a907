package change

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// relaxations collects the ways in which a manifest asks for less than the base's did.
type relaxations []record.Weakening

func (r *relaxations) add(gate, format string, args ...any) {
	*r = append(*r, record.Weakening{Kind: record.ManifestRelaxed, Gate: gate, Message: fmt.Sprintf(format, args...)})
}

// A gatePair is a gate of the base, and one that it became.
type gatePair struct{ old, now gates.Gate }

// compareGates holds each gate that decided on the base against what became of it. tookOver has, for a gate that is
// gone, the gates that took over its tests. If sure is false, more such gates may exist.
func (r *relaxations) compareGates(base, now []gates.Gate, tookOver map[string][]string, sure bool) (pairs []gatePair) {
	named, newByCommand := byName(now), map[string][]gates.Gate{}
	for _, g := range notIn(now, base) {
		newByCommand[commandOf(g)] = append(newByCommand[commandOf(g)], g)
	}
	for _, old := range filter(base, func(g gates.Gate) bool { return !g.Optional }) {
		successors := named[old.Name]
		if successors == nil {
			for _, name := range tookOver[old.Name] {
				successors = append(successors, named[name]...)
			}
		}
		if successors == nil {
			successors = newByCommand[commandOf(old)]
		}
		if successors == nil && (sure || !old.CountsTests()) {
			r.add(old.Name, "The gate %s was removed, and no new gate has its tests or its command.", old.Name)
		}
		minTests := 0
		for _, g := range successors {
			r.compareGate(old, g)
			pairs = append(pairs, gatePair{old, g})
			minTests += g.MinTests // a gate that is divided divides its tests
		}
		if successors != nil && minTests < old.MinTests {
			name := successors[0].Name
			r.add(name, "min_tests of %s was lowered from %d to %d.", name, old.MinTests, minTests)
		}
	}
	return pairs
}

// byName has a list of one gate for each name.
func byName(all []gates.Gate) map[string][]gates.Gate {
	named := make(map[string][]gates.Gate, len(all))
	for i := range all {
		named[all[i].Name] = all[i : i+1 : i+1]
	}
	return named
}

// notIn returns the gates whose names the others lack.
func notIn(all, others []gates.Gate) []gates.Gate {
	named := byName(others)
	return filter(all, func(g gates.Gate) bool { return named[g.Name] == nil })
}

// Formers returns what each gate was on the base, by its name, for those that may no longer read all that they did.
func Formers(now, base []gates.Gate) map[string]*gates.Gate {
	formers := map[string]*gates.Gate{}
	for _, g := range now {
		old, found := FormerOf(g, now, base)
		if !found {
			continue
		}
		if narrows(old.ResultsFrom, g.ResultsFrom) || narrows(old.FindingsFrom, g.FindingsFrom) ||
			narrows(old.CoverageFrom, g.CoverageFrom) {
			formers[g.Name] = &old
		}
	}
	return formers
}

// FormerOf returns what one of today's gates was on the base: the gate of its name, one that is gone and had its
// command, or the only one with tests that is gone, if this is the only such gate that is new.
func FormerOf(g gates.Gate, now, base []gates.Gate) (gates.Gate, bool) {
	i := slices.IndexFunc(base, func(old gates.Gate) bool { return old.Name == g.Name })
	var added []gates.Gate
	if i < 0 {
		base, added = notIn(base, now), notIn(now, base)
		i = slices.IndexFunc(base, func(old gates.Gate) bool { return commandOf(old) == commandOf(g) })
	}
	if i < 0 && g.CountsTests() && len(filter(added, gates.Gate.CountsTests)) == 1 {
		if base = filter(base, gates.Gate.CountsTests); len(base) == 1 {
			i = 0
		}
	}
	if i < 0 {
		return gates.Gate{}, false
	}
	return base[i], true
}

// narrows reports whether a list of patterns has lost an entry, or gained one that excludes.
// One that is gone altogether is a weakening of its own.
func narrows(old, now []string) bool {
	oldIncludes, oldExcludes := workspace.SplitPatterns(old)
	includes, excludes := workspace.SplitPatterns(now)
	lacksAny := func(list, wanted []string) bool {
		return slices.ContainsFunc(wanted, func(entry string) bool { return !slices.Contains(list, entry) })
	}
	return len(old) > 0 && len(now) > 0 && (lacksAny(includes, oldIncludes) || lacksAny(oldExcludes, excludes))
}

// addUnread names the reports that the gates wrote where the base's read them, and no longer read.
func (r *relaxations) addUnread(rows []gates.Result) {
	for _, row := range rows {
		if len(row.Unread) > 0 && row.Decides() {
			r.add(row.Name, "%s no longer reads %s, which its runner still writes.",
				row.Name, textfmt.List(row.Unread, 5, ", "))
		}
	}
}

func filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, item := range all {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// commandOf leaves out the image, so that a newer one is the same command,
// unless the image's own command is all there is.
func commandOf(g gates.Gate) string {
	if c, ok := g.Command.(*command.Container); ok {
		return cmp.Or(c.String(), c.ImageName)
	}
	return g.Command.String()
}

func (r *relaxations) compareGate(old, now gates.Gate) {
	name := now.Name
	// A linter's report counts under either key, and the parts of a split gate have no keys for what they write.
	findingsMoved := len(old.ResultsFrom) > 0 && slices.Equal(old.ResultsFrom, now.FindingsFrom)
	if old.CountsTests() && !now.CountsTests() && !findingsMoved {
		r.add(name, "results_from was removed from %s, so its tests are no longer counted.", name)
	}
	if len(old.FindingsFrom) > 0 && len(now.FindingsFrom) == 0 && now.Split == nil {
		r.add(name, "findings_from was removed from %s.", name)
	}
	if len(old.CoverageFrom) > 0 && len(now.CoverageFrom) == 0 {
		r.add(name, "coverage_from was removed from %s.", name)
	}
	was, is := cmp.Or(old.FailOn, gates.FailOnError), cmp.Or(now.FailOn, gates.FailOnError)
	newCheck := len(old.FindingsFrom) == 0 && old.FailOn == "" && len(now.FindingsFrom) > 0 && !findingsMoved
	if is != was && is != gates.FailOnWarning && was != gates.FailOnNever && !newCheck {
		r.add(name, "fail_on of %s was changed from %s to %s.", name, was, is)
	}
	if now.MaySkipAll && !old.MaySkipAll && old.MinTests == 0 && old.CountsTests() {
		r.add(name, "min_tests of %s was set to 0, which lets every test be skipped.", name)
	}
	if now.Optional {
		r.add(name, "optional was turned on for %s, so it no longer decides.", name)
	}
	if now.Retries > old.Retries {
		r.add(name, "retries of %s was raised from %d to %d.", name, old.Retries, now.Retries)
	}
	if now.Reruns && !old.Reruns {
		r.add(name, "reruns was turned on for %s.", name)
	}
	before, reachBefore := networkOf(old)
	if after, reach := networkOf(now); reach > reachBefore {
		r.add(name, "The network of %s was opened from %s to %s.", name, before, after)
	}
}

// networkOf names a runner's network, and ranks it by what can be reached from it.
func networkOf(g gates.Gate) (name string, reach int) {
	c, contained := g.Command.(*command.Container)
	switch {
	case !contained:
		return "the host's, with no container", 2
	case c.Network == "none" || c.Network == command.ServicesNetwork:
		return c.Network, 0
	case c.Network == "host":
		return c.Network, 2
	}
	return c.Network, 1
}

// compareSections holds the base's releases, self-tests and change against the present ones.
func (r *relaxations) compareSections(base, now *manifest.Manifest) {
	if base.Releases != nil && now.Releases == nil {
		r.add("", "releases was removed, so the release notes are no longer checked.")
	}
	has := func(tests []manifest.SelfTest, id string) bool {
		return slices.ContainsFunc(tests, func(t manifest.SelfTest) bool { return t.ID == id })
	}
	added := filter(now.SelfTests, func(t manifest.SelfTest) bool { return !has(base.SelfTests, t.ID) })
	for _, old := range filter(base.SelfTests, func(t manifest.SelfTest) bool { return !has(now.SelfTests, t.ID) }) {
		renamed := slices.IndexFunc(added, func(t manifest.SelfTest) bool {
			return reflect.DeepEqual(t.Product, old.Product) && reflect.DeepEqual(t.Mocks, old.Mocks)
		})
		if renamed < 0 {
			r.add("", "The self-test %s was removed.", old.ID)
		} else {
			added = slices.Delete(added, renamed, renamed+1)
		}
	}

	was, is := cmp.Or(base.Change, &manifest.Change{}), cmp.Or(now.Change, &manifest.Change{})
	if was.Guard && !is.Guard {
		r.add("", "The guard was turned off.")
	}
	if was.Mutate > 0 && is.Mutate == 0 {
		r.add("", "mutate was removed, so no mutant is tried.")
	}
	switch {
	case was.MinCoverage == nil:
		return
	case is.MinCoverage == nil:
		r.add("", "min_coverage was removed; it was %v.", *was.MinCoverage)
	case *is.MinCoverage < *was.MinCoverage:
		r.add("", "min_coverage was lowered from %v to %v.", *was.MinCoverage, *is.MinCoverage)
	}
	if is.AllowMissed > was.AllowMissed {
		r.add("", "allow_missed was raised from %d to %d.", was.AllowMissed, is.AllowMissed)
	}
}

// compareCode names the files, old and new, that the base would take for code, and today's manifest does not.
// tracked lists what git tracks. A file that was merely moved out of code is left alone,
// unless the entries changed too or now name nothing.
func (r *relaxations) compareCode(was, is Scope, c *Change, tracked []string) {
	files := filter(tracked, func(name string) bool {
		_, changed := c.File(name)
		return !changed
	})
	for _, f := range filter(c.Files, func(f File) bool { return !f.Deleted }) {
		files = append(files, f.Path)
	}
	sameEntries := slices.Equal(was.Code, is.Code) && slices.Equal(was.Tests, is.Tests) &&
		slices.ContainsFunc(files, is.IsCode)
	var dropped []string
	for _, name := range files {
		old := name
		if f, changed := c.File(name); changed {
			old = cmp.Or(f.Old, name)
			isNewTest := f.Old == "" && is.IsTest(name) && namedLikeATest.MatchString(name)
			if isNewTest || old != name && (sameEntries || is.IsTest(name)) {
				continue
			}
		}
		if was.IsCode(old) && !is.IsCode(name) {
			dropped = append(dropped, name)
		}
	}
	if len(dropped) > 0 {
		r.add("", "code no longer holds %s.", textfmt.List(dropped, 10, ", "))
	}
}
