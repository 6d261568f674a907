package manifest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
)

const (
	containerTask = "toolchain:run"
	gateTask      = "test:gate"
	acceptTask    = "test:accept"
)

var (
	groupKeys = []string{"commands", "help", "hidden"}
	namedKeys = []string{"task", "with", "help", "hidden"}
)

// A named is a command in groups. It is read when a gate first reaches it, and otherwise left alone.
type named struct {
	value
	read *command.Container
}

func (l *loader) groups(v value) {
	groups := v.mapping()
	for _, group := range groups.keys {
		commands := groups.get(group.Value).fields(groupKeys...).get("commands").mapping()
		for _, name := range commands.keys {
			l.commands[group.Value+" "+name.Value] = &named{value: commands.get(name.Value)}
		}
	}
}

// peek returns the command's keys and its task, without reporting its errors.
func (n *named) peek() (m mapping, task string) {
	errsBefore := len(n.l.errs)
	m = n.mapping()
	task, _ = m.get("task").written()
	n.l.errs = n.l.errs[:errsBefore]
	return m, task
}

// named returns the command that a gate or a hook names.
func (l *loader) named(v value) *command.Container {
	name := strings.Join(strings.Fields(v.text()), " ")
	n := l.commands[name]
	if n == nil {
		if name != "" {
			v.errorf("%q is not a command in groups; those are: %s. "+
				"A shell line is written {run: …} for a container, or {host: …} for a hook on the host",
				name, cmp.Or(strings.Join(slices.Sorted(maps.Keys(l.commands)), ", "), "none"))
		}
		return new(command.Container)
	}
	switch m, task := n.peek(); {
	case m.has("depends_on"):
		v.errorf("%q runs other commands (it has depends_on); name the one command to run", name)
	case task == gateTask || task == acceptTask:
		v.errorf("%q runs the gates (%s), so a gate cannot run it; name a %s command", name, task, containerTask)
	case task != containerTask:
		v.errorf("%q has the task %q; gatehouse runs only %s", name, task, containerTask)
	case n.read == nil:
		with := n.fields(namedKeys...).require("with", "give it the image, network and argv")
		n.read = l.container(with.fields(containerKeys...), nil)
	}
	return cmp.Or(n.read, new(command.Container))
}

// checkGateCommands checks that each command that runs one gate names a declared one.
func (l *loader) checkGateCommands() {
	for _, n := range l.commands {
		m, task := n.peek()
		if with := m.get("with"); task == gateTask && with.is(yaml.MappingNode) {
			v := with.mapping().get("name")
			if name := v.text(); name != "" && l.names.meaning[name] == nil {
				v.errorf("%q is not a declared gate; those are: %s", name, &l.names)
			}
		}
	}
}
