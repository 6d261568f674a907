package manifest

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
)

const (
	defaultWorkdir = "/work"
	networkChoices = "none, services, job, bridge, host or the name of an existing network"
)

var (
	containerKeys = []string{
		"image", "build", "network", "argv", "extra", "run", "workdir", "cwd", "env", "pass_env", "secrets",
		"caches", "mounts", "user", "entrypoint", "platform", "memory", "cpus", "shm_size",
	}
	serviceKeys = []string{
		"image", "build", "ready", "timeout", "argv", "run", "env", "pass_env", "secrets",
		"mounts", "entrypoint", "platform", "memory", "cpus", "shm_size",
	}
	cacheKeys = []string{"volume", "path"}

	stepVariables = []string{"GATEHOUSE_SETUP_FAILED", "SIMPLON_SETUP_FAILED"}

	engineName   = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)
	variableName = regexp.MustCompile(`^[\w.-]+$`)
	userForm     = regexp.MustCompile(`^[\w.-]+(:[\w.-]+)?$`)
)

func (v value) matching(form *regexp.Regexp, hint string) string {
	return parsed(v, hint, func(text string) (string, bool) { return text, form.MatchString(text) })
}

// container reads a container command. If it names no image, it starts from base.
func (l *loader) container(m mapping, base *command.Container) *command.Container {
	c := &command.Container{Workdir: defaultWorkdir}
	if base != nil && !m.has("image") && !m.has("build") {
		*c = *base
		c.Argv, c.Script = nil, ""
		l.platform(m, c)
	} else {
		l.image(m, c)
		m.require("network", "say where the command runs: "+networkChoices+". There is no default, "+
			"because on the default bridge the name of a missing service can resolve to some other host")
	}
	c.Network = cmp.Or(m.get("network").matching(engineName, networkChoices), c.Network)
	if m.is(yaml.MappingNode) && !m.has("argv") && !m.has("run") {
		m.errorf("has nothing to run; give it run (a script) or argv (a list)")
	}
	l.process(m, c)
	l.environment(m, c)

	const workdirHint = "an absolute path for the root to be mounted at, such as /src, apart from " + command.Home
	c.Workdir = cmp.Or(parsed(m.get("workdir"), workdirHint, parseWorkdir), c.Workdir)
	c.Cwd = cmp.Or(m.get("cwd").local(), c.Cwd)
	c.User = cmp.Or(m.get("user").matching(userForm, "a user, such as 1000, 1000:1000 or node"), c.User)
	if m.has("caches") {
		c.Caches = l.caches(m.get("caches"), c.Workdir)
	}
	return c
}

// process reads what the container runs: a script, or an entrypoint and arguments.
func (l *loader) process(m mapping, c *command.Container) {
	if m.has("run") {
		m.refuse("argv", "does not go with run; keep one of the two")
		m.refuse("extra", "is appended to argv, and does not go with run")
		m.refuse("entrypoint", "does not go with run, which replaces the entrypoint")
		c.Script, c.Entrypoint = m.get("run").text(), nil
		return
	}
	c.Argv = slices.Concat(m.get("argv").words(), m.get("extra").words())
	switch entrypoint := m.get("entrypoint"); {
	case entrypoint.is(yaml.ScalarNode):
		word, _ := entrypoint.written()
		c.Entrypoint = strings.Fields(word)
		if len(c.Entrypoint) > 1 {
			entrypoint.errorf("has several words; write them as a list")
		}
	case entrypoint.present():
		c.Entrypoint = entrypoint.words()
	}
}

// environment reads the environment, mounts and limits. Variables add to those that c has.
func (l *loader) environment(m mapping, c *command.Container) {
	env := map[string]string{}
	maps.Copy(env, c.Env)
	stated := m.get("env").mapping()
	for _, name := range stepVariables {
		stated.refuse(name, "is set by gatehouse itself")
	}
	maps.Copy(env, stated.texts())
	c.Env = env
	name := func(v value) string { return v.matching(variableName, "the name of one variable") }
	if m.has("pass_env") {
		c.PassEnv = each(m.get("pass_env").several(), name)
	}
	if m.has("secrets") {
		c.Secrets = each(m.get("secrets").several(), func(v value) string {
			// What stands here in error may be the secret itself, so the error does not repeat it.
			if text := v.text(); text != "" && !variableName.MatchString(text) {
				v.errorf("must be the name of a variable alone; its value comes from the environment")
				return ""
			}
			return name(v)
		})
		for _, secret := range c.Secrets {
			if !slices.Contains(l.m.Secrets, secret) {
				l.m.Secrets = append(l.m.Secrets, secret)
			}
		}
	}
	if m.has("mounts") {
		c.Mounts = nil
		const hint = "source:target or source:target:ro, from a path inside the root to an absolute one"
		for _, item := range m.get("mounts").several() {
			c.Mounts = append(c.Mounts, parsed(item, hint, parseMount))
		}
	}
	c.Memory, c.ShmSize = cmp.Or(m.get("memory").size(), c.Memory), cmp.Or(m.get("shm_size").size(), c.ShmSize)
	c.CPUs = cmp.Or(parsed(m.get("cpus"), "a number of processors, such as 2 or 0.5", parseCPUs), c.CPUs)
}

func parseWorkdir(text string) (string, bool) {
	dir := path.Clean(text)
	return dir, path.IsAbs(dir) && dir != "/" && dir != command.Home && dir != path.Dir(command.Home)
}

func parseCPUs(text string) (float64, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && n >= 0.01 && n <= 1<<20
}

func parseMount(text string) (command.Mount, bool) {
	source, rest, _ := strings.Cut(text, ":")
	target, mode, _ := strings.Cut(rest, ":")
	source, ok := localPath(source)
	m := command.Mount{Source: source, Target: expandHome(target), ReadOnly: mode == "ro"}
	return m, ok && path.IsAbs(m.Target) && m.Target != "/" && slices.Contains([]string{"", "ro", "rw"}, mode)
}

// expandHome cleans a path in a container, in which ~ is the user's home.
func expandHome(target string) string {
	if rest, ok := strings.CutPrefix(target+"/", "~/"); ok {
		return path.Join(command.Home, rest)
	}
	return path.Clean(target)
}

func (l *loader) caches(v value, workdir string) []command.Cache {
	var caches []command.Cache
	for _, item := range v.items() {
		m := item.fields(cacheKeys...)
		volume := m.require("volume", "name the cache")
		cache := command.Cache{Volume: volume.matching(engineName, "a name of letters, digits, _, . and -")}
		const hint = "a folder of its own, such as ~/.cache/pip, /cache or node_modules"
		cache.Path = parsed(m.require("path", "say where it is mounted"), hint, func(text string) (string, bool) {
			target := expandHome(text)
			if !path.IsAbs(target) {
				target = path.Join(workdir, target)
			}
			inUse := slices.ContainsFunc(caches, func(other command.Cache) bool { return other.Path == target })
			reserved := slices.Contains([]string{"/", workdir, command.Home}, target)
			return target, !inUse && !reserved && !strings.Contains(text, "$")
		})
		caches = append(caches, cache)
	}
	return caches
}
