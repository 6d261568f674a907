package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// runReadme runs the README's first command on a copy of its example, and returns the README and the output.
func runReadme(t *testing.T, flags ...string) (readme, output string) {
	t.Helper()
	content, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples", "hello"), os.DirFS("../../examples/hello")); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields(regexp.MustCompile(`go run ./cmd/gatehouse ([^#]+)`).FindStringSubmatch(string(content))[1])
	cmd := exec.Command("gatehouse", append(args, flags...)...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GITHUB_ACTIONS=")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(content), string(out)
}

func TestTheReadmeShowsWhatItsCommandPrints(t *testing.T) {
	testbed.Engine(t)
	readme, output := runReadme(t)
	shown := regexp.MustCompile("(?s)```console\n(.*?)```").FindStringSubmatch(readme)[1]
	varying := regexp.MustCompile(`sha256:\w+|\d{8}-\d{6}|(\d+m)?[\d.]+s\b`)
	if !strings.HasSuffix(varying.ReplaceAllString(output, ""), varying.ReplaceAllString(shown, "")) {
		t.Errorf("the README shows:\n%s\nand the command prints:\n%s", shown, output)
	}
}

func TestTheReadmesCommandNeedsNoEngineOnTheHost(t *testing.T) {
	testbed.Slow(t, "it builds the example")
	t.Setenv("DOCKER_HOST", "unix:///no/engine.sock")
	if _, output := runReadme(t, "--on-host"); !strings.Contains(output, "tests: 3 passed") {
		t.Errorf("it printed:\n%s", output)
	}
}
