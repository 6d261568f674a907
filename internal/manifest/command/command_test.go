package command_test

import (
	"fmt"
	"testing"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
)

func TestWhereAScriptTakesItsArguments(t *testing.T) {
	for _, tc := range []struct {
		script, want string
		ok           bool
	}{
		{"", "", true},
		{"pytest -q\n", `pytest -q "$@"`, true},
		{"pytest \\\n  -q", "pytest \\\n  -q \"$@\"", true},
		{`make && pytest "$@"`, `make && pytest "$@"`, true},
		{"make; pytest ${1}", "make; pytest ${1}", true},
		{"make && pytest", "make && pytest", false},
		{"pytest | tee log", "pytest | tee log", false},
		{"pytest # all of them", "pytest # all of them", false},
		{"make\npytest", "make\npytest", false},
	} {
		c := command.Container{Script: tc.script}
		if got, ok := c.ScriptWithArguments(); got != tc.want || ok != tc.ok {
			t.Errorf("%q: got %q and %t, want %q and %t", tc.script, got, ok, tc.want, tc.ok)
		}
	}
}

func TestCommandsDescribeThemselves(t *testing.T) {
	for want, c := range map[string]fmt.Stringer{
		"make check":           &command.Container{Script: "make check\n"},
		"pytest -k 'a or b'":   &command.Container{Entrypoint: []string{"pytest"}, Argv: []string{"-k", "a or b"}},
		"./check.sh":           command.Shell(" ./check.sh\n"),
		"lab.health:ready":     command.Python{Module: "lab.health", Function: "ready"},
		"pytest in tests/unit": command.Pytest{Folder: "tests/unit"},
	} {
		if got := c.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestABuildIsPlacedInAnyRoot(t *testing.T) {
	platform, err := container.ParsePlatform("linux/arm64")
	if err != nil {
		t.Fatal(err)
	}
	c := command.Container{Build: &container.Build{Context: "ci", Dockerfile: "ci/Dockerfile"}, Platform: platform}
	for _, root := range []string{"/checkout", "/copy"} {
		b := c.BuildIn(root)
		if b.Context != root+"/ci" || b.Dockerfile != root+"/ci/Dockerfile" || b.Platform != platform {
			t.Errorf("in %s: got %+v", root, b)
		}
	}
}
