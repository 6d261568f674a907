package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

const actionAdvice = "host steps run in the Action's own container, " +
	"so to use the job's tools, run the gatehouse binary in a run: step"

// host runs one gate's commands as processes of this machine.
type host struct {
	root      string
	project   string // differs from root in a copy
	inAction  bool
	exploring bool // container commands are run here too

	probing sync.Once
	plugins pytestProbe

	mu sync.Mutex
	// lingering holds the process groups that hooks left running, such as a server for the gate to test.
	lingering []int
}

// A launch is a process to start.
type launch struct {
	argv, env []string
	cwd       string // below the root
}

func (h *host) run(ctx context.Context, step gates.Step) gates.Outcome {
	l, err := h.launchOf(ctx, step)
	if err != nil {
		if h.inAction {
			err = fmt.Errorf("%w; %s", err, actionAdvice)
		}
		return withFailure(ctx, gates.Outcome{OnHost: true}, err)
	}
	cmd := h.process(l)
	cmd.Env = append(cmd.Env, stepEnv(step, filepath.Clean)...)
	if step.Base != "" {
		cmd.Env = append(cmd.Env, command.BaseVariable+"="+step.Base)
	}
	o, group := supervise(ctx, cmd, step)
	o.OnHost, o.Mount, o.Cwd = true, h.root, l.cwd
	if group != 0 {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.lingering = append(h.lingering, group)
	}
	if h.inAction && o.RC != nil && *o.RC == 127 {
		fmt.Fprintf(step.Stderr, "If a tool was not found: %s.\n", actionAdvice)
	}
	return o
}

func (h *host) process(l launch) *exec.Cmd {
	cmd := exec.Command(l.argv[0], l.argv[1:]...)
	cmd.Dir = filepath.Join(h.root, l.cwd)
	// A gatehouse that runs under another must not pass for that one's part.
	withheld := []string{"GATEHOUSE_PART", "GATEHOUSE_RESULTS", command.BaseVariable}
	if h.root != h.project { // a git hook gets these, and in a copy they would lead back to the real repository
		withheld = append(withheld,
			"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
	}
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(withheld, name)
	}), l.env...)
	if h.exploring {
		cmd.Env = append(cmd.Env, "GATEHOUSE_ON_HOST=1")
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// The Action is root, and what its steps write must belong to the workspace's owner.
	if uid, gid, err := workspace.User(h.root); err == nil && h.inAction && os.Geteuid() == 0 && uid != 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	return cmd
}

func (h *host) launchOf(ctx context.Context, step gates.Step) (launch, error) {
	switch c := step.Command.(type) {
	case command.Shell:
		return h.script(string(c), "", nil)
	case command.Python:
		return h.call(c)
	case command.Pytest:
		return h.pytest(ctx, c, step)
	case *command.Container:
		if c.Network == command.ServicesNetwork {
			fmt.Fprintln(step.Stderr, "No service is started for a command that runs on the host.")
		}
		return h.uncontained(c, step.Args)
	}
	return launch{}, fmt.Errorf("%s is no command for the host", step.Command)
}

func shell() []string {
	if _, err := exec.LookPath("bash"); err == nil {
		return []string{"bash", "-eo", "pipefail", "-c"}
	}
	return []string{"sh", "-ec"}
}

var firstTool = regexp.MustCompile(`^\s*(\w[\w.+-]*)(?:\s*$|\s+[^\s(])`)

// MissingTool returns the program that a shell line starts with, if this machine does not have it.
func MissingTool(line command.Shell) string {
	found := firstTool.FindStringSubmatch(string(line))
	if found == nil {
		return ""
	}
	argv := append(shell(), `command -v "$0"`, found[1])
	var refused *exec.ExitError
	if errors.As(exec.Command(argv[0], argv[1:]...).Run(), &refused) {
		return found[1]
	}
	return ""
}

func (h *host) script(text, cwd string, args []string) (launch, error) {
	if tool := MissingTool(command.Shell(text)); tool != "" {
		return launch{}, fmt.Errorf("%s is not installed on the host", tool)
	}
	return launch{argv: slices.Concat(shell(), []string{text, "sh"}, args), cwd: cwd}, nil
}

// uncontained runs a container's command here, with its paths into the tree made ours.
func (h *host) uncontained(c *command.Container, args []string) (l launch, err error) {
	mounted := regexp.MustCompile(`(^|[\s=:"'])` + regexp.QuoteMeta(c.Workdir) + `($|[/\s:"'])`)
	local := func(words []string) []string {
		moved := make([]string, len(words))
		for i, word := range words {
			moved[i] = mounted.ReplaceAllString(word, "${1}"+strings.ReplaceAll(h.root, "$", "$$")+"${2}")
		}
		return moved
	}
	switch script := c.Script; {
	case script != "":
		if len(args) > 0 {
			script, _ = c.ScriptWithArguments()
		}
		l, err = h.script(local([]string{script})[0], c.Cwd, args)
	case len(c.Entrypoint)+len(c.Argv) == 0:
		err = errors.New("its command is the image's own, which the host does not have")
	default:
		l = launch{argv: append(local(slices.Concat(c.Entrypoint, c.Argv)), args...), cwd: c.Cwd}
	}
	l.env = append([]string{"CI=true"}, local(declaredEnv(gates.Step{}, &command.Container{Env: c.Env}))...)
	return l, err
}

func (h *host) close() {
	var ending sync.WaitGroup
	for _, group := range h.lingering {
		ending.Go(func() { endGroup(group, lingerGrace) })
	}
	ending.Wait()
}
