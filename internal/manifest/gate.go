package manifest

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

var (
	kinds    = []string{"command", "suite", "impl"}
	gateKeys = []string{
		"name", "command", "suite", "impl", "precondition", "preamble", "results_from", "results", "junit",
		"min_tests", "reruns", "args", "announce", "timeout", "needs", "services", "split",
	}
	splitKeys = []string{"files", "discover", "timeout"}
	levels    = []string{"unit", "integration", "system", "acceptance"}

	pythonFunction = regexp.MustCompile(`^([\pL_][\pL\d_.]*):([\pL_][\pL\d_]*)$`)
	serviceName    = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,62}$`)
)

func (l *loader) gate(entry mapping) gates.Gate {
	g := gates.Gate{Name: l.gateName(entry.require("name", "call it after its level, such as unit"))}
	g.Command = l.runner(entry)
	base, _ := g.Command.(*command.Container)
	g.Precondition, g.Preamble = l.hook(entry.get("precondition"), base), l.hook(entry.get("preamble"), base)
	g.ResultsFrom, g.JUnit = l.patterns(entry.get("results_from")), entry.get("junit").text()
	refuseCached(entry.get("results_from"), base)
	g.MinTests, g.Reruns, g.Args = entry.get("min_tests").count(), entry.get("reruns").boolean(), entry.get("args").boolean()
	g.Timeout = entry.get("timeout").duration()
	for _, item := range entry.get("needs").several() {
		g.Needs = append(g.Needs, item.text())
	}
	steps := []gates.Command{g.Precondition, g.Preamble, g.Command}
	if entry.has("split") {
		split := entry.get("split").fields(splitKeys...)
		g.Split = &gates.Split{
			Files: l.patterns(split.get("files")), Discover: l.hook(split.get("discover"), base), Timeout: split.get("timeout").duration(),
		}
		steps = append(steps, g.Split.Discover)
	}
	l.m.Extras[g.Name] = Extra{Announce: entry.get("announce").text(), Services: l.services(entry, steps)}
	return g
}

// refuseCached reports results that would be written into a cache's volume, where no harvest can see them.
func refuseCached(results value, c *command.Container) {
	if c == nil || !results.present() {
		return
	}
	for _, item := range results.several() {
		for _, cache := range c.Caches {
			if item.is(yaml.ScalarNode) && strings.HasPrefix(path.Join(c.Workdir, item.node.Value)+"/", cache.Path+"/") && strings.HasPrefix(cache.Path, c.Workdir+"/") {
				item.errorf("%q lies in the cache %s, which is not a part of the root; have the runner write its report outside it", item.node.Value, cache.Volume)
			}
		}
	}
}

func (l *loader) gateName(v value) string {
	name := v.text()
	level, _, _ := strings.Cut(name, "-")
	if name == record.NotesRow {
		v.errorf("%q is taken by the check of the release notes", name)
	} else if !slices.Contains(levels, level) && l.file != "" {
		l.warn("The gate %s is named for no test level; the levels are %s, and unit-java would be a suite of the first.", name, strings.Join(levels, ", "))
	}
	return name
}

// runner reads the gate's kind, and refuses the keys that the kind has no use for.
func (l *loader) runner(entry mapping) gates.Command {
	stated := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return !entry.has(kind) })
	if len(stated) != 1 && entry.is(yaml.MappingNode) {
		entry.errorf("needs exactly one of command, suite and impl, and has %s", cmp.Or(strings.Join(stated, " and "), "none"))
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
			declared.keyed(key).errorf("is no host name; use letters, digits and -")
		}
		m := declared.get(key.Value).fields(serviceKeys...)
		s := command.Service{Name: key.Value, Command: new(command.Container), Timeout: cmp.Or(m.get("timeout").duration(), time.Minute)}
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
		entry.refuse("services", "would be out of reach; give the command that uses them network: services")
	}
	return services
}
