package gates

import "slices"

// Select returns the plan for the gates that keep accepts and those that they need, in their declared order.
func (p *Plan) Select(keep func(Gate) bool) *Plan {
	spec := p.Spec()
	spec.Gates = withNeeds(spec.Gates, keep)
	return &Plan{spec}
}

// Alone is [Plan.Select] with no needs but for outputs, so that no other gate is red in place of the chosen ones.
func (p *Plan) Alone(keep func(Gate) bool) *Plan { return p.selectWith(keep, Gate.hasOutputs) }

// Prepared returns the plan for one gate, after the gates that it may need for their files: those with outputs, and
// those in the root that read no report and that may accepts. The latter hold nothing back, so give it one job.
func (p *Plan) Prepared(name string, may func(Gate) bool) *Plan {
	prepared := p.selectWith(func(g Gate) bool { return g.Name == name }, func(g Gate) bool {
		return g.hasOutputs() || len(g.Inputs)+len(g.FindingsFrom) == 0 && !g.CountsTests() && may(g)
	})
	all := prepared.Spec().Gates
	for i, g := range all {
		prepared.spec.Gates[i].Needs = namesOf(producersOf(all, g))
	}
	return prepared
}

// selectWith is [Plan.Select], but of the gates that are needed it takes only those that needed accepts.
func (p *Plan) selectWith(keep, needed func(Gate) bool) *Plan {
	spec := p.Spec()
	for i, g := range spec.Gates {
		others := slices.DeleteFunc(neededBy(p.spec.Gates, g), func(other Gate) bool { return !needed(other) })
		spec.Gates[i].Needs = namesOf(others)
	}
	return (&Plan{spec}).Select(keep)
}

// Without returns the plan less the named gates and those that need them, and a row for each of those.
func (p *Plan) Without(skip []string) (_ *Plan, skipped []Result) {
	spec, causes := p.Spec(), map[string]string{}
	spec.Gates = slices.DeleteFunc(spec.Gates, func(g Gate) bool {
		if slices.Contains(skip, g.Name) {
			causes[g.Name] = g.Name
		} else if i := slices.IndexFunc(g.Needs, func(need string) bool { return causes[need] != "" }); i >= 0 {
			causes[g.Name] = causes[g.Needs[i]]
		} else {
			return false
		}
		skipped = append(skipped, judge(rules{Gate: g}, only(attempt{Hold: Hold{Skipped: causes[g.Name]}})))
		return true
	})
	return &Plan{spec}, skipped
}

// Shared names the gates that several jobs may each run: those with outputs, and those that they need.
func Shared(all []Gate) []string { return namesOf(withNeeds(all, Gate.hasOutputs)) }

func (g Gate) hasOutputs() bool { return len(g.Outputs) > 0 }

// withNeeds returns the gates that keep accepts and those that they need, directly or not.
func withNeeds(all []Gate, keep func(Gate) bool) (kept []Gate) {
	wanted := map[string]bool{}
	for _, g := range slices.Backward(all) {
		if wanted[g.Name] || keep(g) {
			kept = append(kept, g)
			for _, need := range g.Needs {
				wanted[need] = true
			}
		}
	}
	slices.Reverse(kept)
	return kept
}

// neededBy returns the gates that one needs, directly or not.
func neededBy(all []Gate, g Gate) []Gate {
	if len(g.Needs) == 0 {
		return nil
	}
	direct := map[string]bool{}
	for _, need := range g.Needs {
		direct[need] = true
	}
	return withNeeds(all, func(other Gate) bool { return direct[other.Name] })
}

// producersOf returns the gates whose outputs one gets.
func producersOf(all []Gate, g Gate) []Gate {
	return slices.DeleteFunc(neededBy(all, g), func(needed Gate) bool { return !needed.hasOutputs() })
}
