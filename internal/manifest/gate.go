package manifest

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
)

var (
	kinds    = []string{"command", "suite", "impl"}
	gateKeys = []string{
		"name", "matrix", "command", "suite", "impl", "inputs", "precondition", "preamble",
		"results_from", "results", "junit", "min_tests", "reruns", "findings_from", "fail_on",
		"coverage_from", "artifacts", "outputs", "optional", "retries", "args", "announce", "timeout", "needs",
		"services", "split",
	}
	splitKeys = []string{"files", "discover", "timeout"}

	pythonFunction = regexp.MustCompile(`^([\pL_][\pL\d_.]*):([\pL_][\pL\d_]*)$`)
	serviceName    = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,62}$`)
)

// gates reads one item of suites.gates: a gate, or one for each cell of its matrix.
// With each it returns the entry as that gate sees it.
func (l *loader) gates(entry mapping, first bool) (declared []gates.Gate, entries []mapping) {
	at := entry.require("name", "name it after its test level, such as unit, or after its job, such as lint")
	name := at.text()
	if !entry.has("matrix") {
		g := l.gate(name, entry, first)
		l.names.declare(name, at, nil)
		return []gates.Gate{g}, []mapping{entry}
	}
	m := readMatrix(name, entry.get("matrix"))
	for _, c := range m.cells {
		entry := entry
		entry.cell, entry.entries = c, maps.Clone(entry.entries)
		l.seen[place{c, entry.path}], l.seen[place{c, at.path}] = entry.value, at
		declared, entries = append(declared, l.gate(c.name, entry, first)), append(entries, entry)
	}
	m.checkUsed()
	l.names.declare(name, at, m)
	return declared, entries
}

func (l *loader) gate(name string, entry mapping, first bool) gates.Gate {
	g := gates.Gate{Name: name, Cell: entry.cell.forPlan(), Command: l.runner(entry)}
	base, _ := g.Command.(*command.Container)
	g.Precondition, g.Preamble = l.hook(entry.get("precondition"), base), l.hook(entry.get("preamble"), base)
	g.ResultsFrom, g.JUnit = l.written(entry.get("results_from"), base), entry.get("junit").text()
	g.FindingsFrom, g.FailOn = l.written(entry.get("findings_from"), base), failOn(entry)
	g.CoverageFrom, g.Artifacts = l.written(entry.get("coverage_from"), base), l.written(entry.get("artifacts"), base)
	g.Outputs, g.Optional = l.written(entry.get("outputs"), base), entry.get("optional").boolean()
	if g.Inputs = l.patterns(entry.get("inputs")); base == nil && g.Command != nil {
		entry.refuse("inputs",
			"is for a gate in a container; on the host, nothing could keep it from reading other files")
	} else if entry.has("inputs") && len(g.Inputs) == 0 {
		entry.get("inputs").errorf("is empty; list the folders, files and globs that the gate reads")
	}
	checkClearing(entry.get("results"), first)
	g.MinTests = entry.get("min_tests").count()
	g.MaySkipAll = entry.has("min_tests") && g.MinTests == 0
	g.Reruns = entry.get("reruns").boolean()
	g.Args = entry.get("args").boolean()
	g.Retries = entry.get("retries").count()
	g.Timeout = entry.get("timeout").duration()
	g.Needs = l.needs(entry.get("needs"))
	steps := []gates.Command{g.Precondition, g.Preamble, g.Command}
	if entry.has("split") {
		split := entry.get("split").fields(splitKeys...)
		g.Split = &gates.Split{
			Files:    l.patterns(split.get("files")),
			Discover: l.hook(split.get("discover"), base),
			Timeout:  split.get("timeout").duration(),
		}
		steps = append(steps, g.Split.Discover)
	}
	services := l.services(entry, steps)
	for _, s := range services {
		steps = append(steps, s.Command)
	}
	g.UsesBase, g.HasSecrets = slices.ContainsFunc(steps, takesBase), slices.ContainsFunc(steps, takesSecrets)
	l.m.Extras[g.Name] = Extra{Announce: entry.get("announce").text(), Services: services}
	return g
}

func takesBase(step gates.Command) bool {
	c, ok := step.(*command.Container)
	return ok && slices.Contains(c.PassEnv, command.BaseVariable)
}

func takesSecrets(step gates.Command) bool {
	c, ok := step.(*command.Container)
	return ok && len(c.Secrets) > 0
}

// warnOfLostFiles warns of each gate that needs a gate with inputs, whose files stay in a copy of the root.
func (l *loader) warnOfLostFiles() {
	inCopy := map[string]bool{}
	for _, g := range l.m.Plan.Spec().Gates {
		inCopy[g.Name] = len(g.Inputs) > 0
		i := slices.IndexFunc(g.Needs, func(need string) bool { return inCopy[need] })
		if i >= 0 && !inCopy[g.Name] {
			l.warn("Gate %q needs %q, which has inputs and so runs in a copy; no file that it writes reaches %[1]q. "+
				"To hand files over, give the one outputs and the other inputs.",
				g.Name, g.Needs[i])
		}
	}
}

func failOn(entry mapping) gates.FailOn {
	// A file of findings is also read from results_from.
	if !entry.has("findings_from") && !entry.has("results_from") {
		entry.refuse("fail_on", "has no effect without findings to read; add findings_from")
	}
	return oneOf(entry.get("fail_on"), gates.FailOnError, gates.FailOnWarning, gates.FailOnChanged, gates.FailOnNever)
}

// written reads the paths where a runner writes. None may lie in a cache's volume, which gatehouse cannot see into.
func (l *loader) written(v value, c *command.Container) []string {
	patterns := l.patterns(v)
	if c == nil || len(c.Caches) == 0 {
		return patterns
	}
	for i, item := range v.several() {
		for _, cache := range c.Caches {
			inCache := strings.HasPrefix(path.Join(c.Workdir, patterns[i])+"/", cache.Path+"/")
			if inCache && strings.HasPrefix(cache.Path, c.Workdir+"/") {
				item.errorf("%q lies in the cache %s, which is not a part of the root; "+
					"have the runner write outside it", patterns[i], cache.Volume)
			}
		}
	}
	return patterns
}

// runner reads the gate's kind, and refuses the keys that the kind has no use for.
func (l *loader) runner(entry mapping) gates.Command {
	stated := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return !entry.has(kind) })
	if len(stated) != 1 && entry.is(yaml.MappingNode) {
		found := cmp.Or(strings.Join(stated, " and "), "none")
		entry.errorf("needs exactly one of command, suite and impl, and has %s", found)
	}
	switch cmp.Or(stated...) {
	case "command":
		entry.refuse("junit", "is for a suite gate; say where a command writes its report with results_from")
		if v := entry.get("command"); v.is(yaml.ScalarNode) {
			return l.named(v)
		}
		return l.container(entry.get("command").fields(containerKeys...), nil)
	case "suite":
		entry.require("junit", "name the report that pytest is to write, such as junit-unit.xml")
		return command.Pytest{Folder: entry.get("suite").local()}
	case "impl":
		entry.refuse("junit", "is for a suite gate; say where the runner writes its report with results_from")
		entry.refuse("args", "does not go with impl, which takes no arguments")
		entry.refuse("preamble", "does not go with impl, which does its own preparation")
		line := entry.get("impl").text()
		if function := pythonFunction.FindStringSubmatch(line); function != nil {
			return command.Python{Module: function[1], Function: function[2]}
		}
		return command.Shell(line)
	}
	return nil
}

// hook reads a hook. An inline one that names no image takes its settings from base.
func (l *loader) hook(v value, base *command.Container) gates.Command {
	switch {
	case !v.present():
		return nil
	case v.is(yaml.ScalarNode):
		if function := pythonFunction.FindStringSubmatch(v.node.Value); function != nil {
			return command.Python{Module: function[1], Function: function[2]}
		}
		return l.named(v)
	}
	m := v.fields(append([]string{"host"}, containerKeys...)...)
	if !m.has("host") {
		return l.container(m, base)
	}
	for _, key := range containerKeys {
		m.refuse(key, "is for a container, and this hook runs on the host")
	}
	return command.Shell(m.get("host").text())
}

// sectionHook reads a hook that belongs to no gate.
func (l *loader) sectionHook(v value) gates.Command {
	hook := l.hook(v, nil)
	if onServices(hook) {
		v.errorf("is on the network services, which only a gate can have")
	}
	return hook
}

func onServices(step gates.Command) bool {
	c, ok := step.(*command.Container)
	return ok && c.Network == command.ServicesNetwork
}

func (l *loader) services(entry mapping, steps []gates.Command) []command.Service {
	declared := entry.get("services").mapping()
	var services []command.Service
	for _, key := range declared.keys {
		if !serviceName.MatchString(key.Value) {
			declared.atKey(key).errorf("is not a valid host name; use letters, digits and -")
		}
		m := declared.get(key.Value).fields(serviceKeys...)
		s := command.Service{
			Name:    key.Value,
			Command: new(command.Container),
			Timeout: cmp.Or(m.get("timeout").duration(), time.Minute),
		}
		l.image(m, s.Command)
		l.process(m, s.Command)
		l.environment(m, s.Command)
		if ready := m.get("ready"); ready.is(yaml.ScalarNode) {
			s.Ready = []string{"sh", "-c", ready.text()}
		} else {
			s.Ready = ready.words()
		}
		services = append(services, s)
	}
	switch used := slices.ContainsFunc(steps, onServices); {
	case used && len(services) == 0:
		entry.get("services").errorf("is required, since a command of this gate has network: services")
	case !used:
		entry.refuse("services",
			"no command of this gate can reach them; give the one that uses them network: services")
	}
	return services
}
