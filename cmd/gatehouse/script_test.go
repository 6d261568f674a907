package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/puppet"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gatehouse": main, "gatehouse-post": main, "puppet": puppet.Main})
}

// The scripts are sorted by what they need: nothing, an engine, or images with real toolchains.

func TestWithoutEngine(t *testing.T) {
	scripts(t, "host", "DOCKER_HOST=unix:///no/engine.sock")
}

func TestOnEngine(t *testing.T) {
	testbed.Engine(t)
	scripts(t, "engine", engineEnv()...)
}

func TestRealRunners(t *testing.T) {
	for _, name := range []string{"python", "cpp", "java", "postgres"} {
		testbed.Runner(t, name)
	}
	scripts(t, "runners", engineEnv()...)
}

// engineEnv lets a script, which has a home of its own, find the engine that the tests use.
func engineEnv() []string { return []string{"DOCKER_HOST=" + testbed.Host()} }

func scripts(t *testing.T, dir string, env ...string) {
	t.Helper()
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", dir), RequireExplicitExec: true,
		Setup: func(e *testscript.Env) error {
			e.Values[registryKey{}], e.Values[faultsKey{}] = new(testRegistry), new(faults)
			e.Values[gitHubKey{}] = new(*testbed.GitHub)
			e.Vars = append(append(e.Vars, env...),
				"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.test",
				"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.test",
				// Maintenance would start a second process after every commit.
				"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=maintenance.auto", "GIT_CONFIG_VALUE_0=false",
				"UNIQUE=gatehouse-test-"+strconv.FormatInt(time.Now().UnixNano(), 36), "GORACE=atexit_sleep_ms=0")
			return nil
		},
		Condition: func(name string) (bool, error) {
			if image, ok := strings.CutPrefix(name, "image:"); ok {
				return hasImage(image)
			}
			switch name {
			case "root":
				return os.Geteuid() == 0, nil
			case "podman", "containerd", "buildkit":
				return testbed.Is(name), nil
			case "mount":
				return canMount(), nil
			case "pytest":
				return exec.Command("python3", "-c", "import pytest").Run() == nil, nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"capture":      capture,
			"cleanup":      cleanup,
			"example":      example,
			"exited":       exited,
			"exits":        exits,
			"expand":       expand,
			"field":        field,
			"leftovers":    leftoversCommand,
			"nowhere":      nowhere,
			"proxy":        proxyCommand,
			"pull-request": pullRequest,
			"registry":     registryCommand,
			"replace":      replace,
			"runner":       runnerCommand,
			"signal":       signalCommand,
			"workflow":     workflow,
		},
	})
}

// exits CODE PROGRAM ARG... runs a program that must exit with exactly that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// field FILE PATH=VALUE... checks a JSON document; FILE may be stdout, or record for tests/reports/run.json.
// In a path, a step is a key, an index, or len for a length. PATH~PATTERN matches instead of comparing.
func field(ts *testscript.TestScript, neg bool, args []string) {
	if args[0] == "record" {
		args[0] = "tests/reports/run.json"
	}
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &document))
	for _, check := range args[1:] {
		at := strings.IndexAny(check, "=~")
		got, want := lookup(document, strings.Split(check[:at], ".")), check[at+1:]
		if ok := got == want || check[at] == '~' && regexp.MustCompile(want).MatchString(got); ok == neg {
			ts.Fatalf("%s is %q", check[:at], got)
		}
	}
}

func lookup(value any, path []string) string {
	for _, step := range path {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		} else if next, ok := object[step]; ok {
			value = next
		} else if step == "len" || step == "#" {
			value = len(list)
		} else {
			return "absent"
		}
	}
	if text, ok := value.(string); ok {
		return text
	}
	text, _ := json.Marshal(value)
	return string(text)
}

// nowhere TEXT DIR checks that no file below a folder has the text in its name or its content.
func nowhere(ts *testscript.TestScript, _ bool, args []string) {
	files := 0
	ts.Check(filepath.WalkDir(ts.MkAbs(args[1]), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		files++
		content, err := os.ReadFile(path)
		if bytes.Contains(content, []byte(args[0])) || strings.Contains(entry.Name(), args[0]) {
			ts.Fatalf("%s holds %q", path, args[0])
		}
		return err
	}))
	if files == 0 {
		ts.Fatalf("%s holds no file", args[1])
	}
}

// expand FILE puts the script's variables into a file, where they are written @NAME@.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	text := regexp.MustCompile(`@[A-Z_]+@`).ReplaceAllStringFunc(ts.ReadFile(args[0]), func(name string) string {
		return ts.Getenv(strings.Trim(name, "@"))
	})
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
}

// stepFiles has the name of each file that a workflow's step can write to, by the variable that points to it.
var stepFiles = map[string]string{"GITHUB_OUTPUT": "output", "GITHUB_STEP_SUMMARY": "summary", "GITHUB_STATE": "state"}

// workflow begins a step of a workflow, whose files are .step/output, .step/summary and .step/state.
func workflow(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("GITHUB_ACTIONS", "true")
	ts.Setenv("GITHUB_WORKSPACE", ts.MkAbs("."))
	ts.Check(os.MkdirAll(ts.MkAbs(".step"), 0o755))
	for variable, name := range stepFiles {
		ts.Setenv(variable, ts.MkAbs(".step/"+name))
		ts.Check(os.WriteFile(ts.Getenv(variable), nil, 0o644))
	}
}

// cleanup PROGRAM ARG... runs a program when the script has ended, however it ends.
func cleanup(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = ts.MkAbs(".")
	ts.Defer(func() { _ = cmd.Run() })
}

// capture NAME sets a variable to what the last program printed.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}
