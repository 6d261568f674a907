package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func actionEnv(t *testing.T) []string {
	t.Helper()
	testbed.BuildAction(t)
	return append(engineEnv(), "ACTION_YML="+filepath.Join(testbed.Repository(t), "action.yml"))
}

func TestUnderAct(t *testing.T) {
	_, err := exec.LookPath("act")
	testbed.Need(t, "GATEHOUSE_REQUIRE_RUNNERS", err)
	bases := testbed.Bases(t)
	env := append(actionEnv(t), "JOB_IMAGE="+bases[len(bases)-1], "ACT_DISABLE_VERSION_CHECK=1")
	// This is what act calls the image of ./gatehouse-under-test, and it builds none that it finds.
	testbed.Docker(t, "tag", testbed.Action, "act-gatehouse-under-test-dockeraction")
	// A job's service takes no arguments, so they go into an image.
	server := newFolder(t)
	server.write("Dockerfile", "FROM "+testbed.Puppet+"\n"+`CMD ["serve 80", "hang"]`)
	if err := testbed.Build(server.path, "--tag", "gatehouse-test/server:1"); err != nil {
		t.Fatal(err)
	}
	for _, bind := range []string{"false", "true"} {
		t.Run("bind="+bind, func(t *testing.T) { scripts(t, "act", append(slices.Clone(env), "BIND="+bind)...) })
	}
}

func TestAsGitHubRunsIt(t *testing.T) {
	scripts(t, "github", actionEnv(t)...)
}

// actionMetadata is what GitHub's runner reads from action.yml.
type actionMetadata struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Args           []string
		PostEntrypoint string `yaml:"post-entrypoint"`
	}
}

// runner main|post [INPUT=VALUE | --FLAG=VALUE]... writes step.sh, which runs the Action's image as GitHub's runner
// does, in a container named $UNIQUE-main or $UNIQUE-post. The workspace is the folder repo, the step's files are
// in temp/_runner_file_commands, and the flags go to docker run.
func runnerCommand(ts *testscript.TestScript, _ bool, args []string) {
	var action actionMetadata
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(ts.Getenv("ACTION_YML"))), &action))
	words := []string{
		"exec", "docker", "run", "--rm",
		"--name", ts.Getenv("UNIQUE") + "-" + args[0],
		"--workdir", "/github/workspace",
		"--volume", strings.TrimPrefix(ts.Getenv("DOCKER_HOST"), "unix://") + ":/var/run/docker.sock",
	}
	for folder, target := range map[string]string{
		"repo":                       "workspace",
		"temp":                       "runner_temp",
		"temp/_github_home":          "home",
		"temp/_github_workflow":      "workflow",
		"temp/_runner_file_commands": "file_commands",
	} {
		ts.Check(os.MkdirAll(ts.MkAbs(folder), 0o755))
		words = append(words, "--volume", ts.MkAbs(folder)+":/github/"+target)
	}
	env := []string{
		"CI=true", "GITHUB_ACTIONS=true", "HOME=/github/home",
		"GITHUB_WORKSPACE=/github/workspace", "RUNNER_TEMP=/github/runner_temp",
		"GITHUB_EVENT_PATH=/github/workflow/event.json", "ACTIONS_RUNTIME_TOKEN=for-the-action-alone",
	}
	if args[0] == "post" {
		words = append(words, "--entrypoint", action.Runs.PostEntrypoint)
		for line := range strings.Lines(ts.ReadFile("temp/_runner_file_commands/state")) {
			env = append(env, "STATE_"+strings.TrimSpace(line))
		}
	}
	for variable, name := range stepFiles {
		ts.Check(os.WriteFile(ts.MkAbs("temp/_runner_file_commands/"+name), nil, 0o644))
		env = append(env, variable+"=/github/file_commands/"+name)
	}
	inputs := map[string]string{}
	for _, arg := range args[1:] {
		if name, value, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "--") {
			words = append(words, arg)
		} else {
			inputs[name] = value
		}
	}
	for name, input := range action.Inputs {
		value, given := inputs[name]
		if !given {
			value = input.Default
		}
		env = append(env, "INPUT_"+strings.ToUpper(name)+"="+value)
	}
	for _, entry := range env {
		words = append(words, "--env", entry)
	}
	var script strings.Builder
	for _, word := range slices.Concat(words, []string{testbed.Action}, action.Runs.Args) {
		script.WriteString("'" + strings.ReplaceAll(word, "'", `'\''`) + "' ")
	}
	ts.Check(os.WriteFile(ts.MkAbs("step.sh"), []byte(script.String()), 0o644))
}
