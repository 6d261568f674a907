package runner

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
)

//go:embed call.py
var caller string

const (
	probeTimeout  = time.Minute
	listModules   = "import importlib.util as u; print(*(m for m in ('pytest', 'allure_pytest') if u.find_spec(m)))"
	containerForm = "install it, or run the suite in a container: " +
		"command: {image: python:3.12, network: none, run: python -m pytest}"
)

// python returns the root's own interpreter if it has one, else the machine's.
func (h *host) python() (string, error) {
	for _, root := range []string{h.root, h.project} { // a copy lacks what git ignores
		venv := filepath.Join(root, ".venv", "bin", "python")
		if _, err := os.Stat(venv); err == nil {
			return venv, nil
		}
	}
	if found, err := exec.LookPath("python3"); err == nil {
		return found, nil
	}
	return "", errors.New("the host has no python3, and the root has no .venv")
}

func (h *host) call(c command.Python) (launch, error) {
	python, err := h.python()
	return launch{argv: []string{python, "-u", "-c", caller, c.Module, c.Function}}, err
}

// A pytestProbe is what the interpreter has installed. It is asked first,
// because a missing pytest exits 1, just as a failing test does.
type pytestProbe struct {
	allure bool
	err    error
}

func (h *host) probe(ctx context.Context, python string) pytestProbe {
	var modules strings.Builder
	o, _ := supervise(ctx, h.process(launch{argv: []string{python, "-c", listModules}}),
		gates.Step{Role: gates.RoleRunner, Timeout: probeTimeout, Stdout: &modules, Stderr: new(tail)})
	if o.RC == nil || *o.RC != 0 {
		return pytestProbe{err: fmt.Errorf("%s does not run", python)}
	}
	if !strings.HasPrefix(modules.String(), "pytest") {
		return pytestProbe{err: fmt.Errorf("%s has no pytest; %s", python, containerForm)}
	}
	return pytestProbe{allure: strings.Contains(modules.String(), "allure_pytest")}
}

func (h *host) pytest(ctx context.Context, c command.Pytest, step gates.Step) (launch, error) {
	if info, err := os.Stat(filepath.Join(h.root, c.Folder)); err != nil || !info.IsDir() {
		return launch{}, fmt.Errorf("there is no folder %s for pytest to run in", c.Folder)
	}
	python, err := h.python()
	if err != nil {
		return launch{}, fmt.Errorf("%w, so there is no pytest; %s", err, containerForm)
	}
	h.probing.Do(func() { h.plugins = h.probe(ctx, python) })

	argv := []string{python, "-u", "-m", "pytest", "--junitxml=" + step.JUnit}
	if h.plugins.allure {
		argv = append(argv, "--alluredir="+step.Results)
	}
	argv = append(argv, step.Args...)
	if step.Part != "" {
		argv = append(argv, h.target(step.Part))
	}
	return launch{argv: argv, cwd: c.Folder}, h.plugins.err
}

// target turns a part's id, which names a file from the root or from the suite's folder, into pytest's argument.
func (h *host) target(part string) string {
	file, _, _ := strings.Cut(part, "::")
	if _, err := os.Stat(filepath.Join(h.root, file)); err == nil {
		return h.root + "/" + part
	}
	return "./" + part
}
