package testbed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// Action is the image that the repository's Dockerfile builds.
const Action = "gatehouse-test/action:1"

// Repository returns the top of this repository.
func Repository(t testing.TB) string {
	t.Helper()
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Dir(strings.TrimSpace(string(module)))
}

// Bases makes sure of the images that the Dockerfile starts from, which .ci/bases provides, and returns their names.
func Bases(t testing.TB) []string {
	t.Helper()
	Engine(t)
	dockerfile, err := os.ReadFile(filepath.Join(Repository(t), "Dockerfile"))
	if err != nil {
		t.Fatal(err)
	}
	var bases []string
	for _, from := range regexp.MustCompile(`(?m)^FROM (\S+)`).FindAllStringSubmatch(string(dockerfile), -1) {
		if _, err := docker(nil, "image", "inspect", from[1]); err != nil {
			Need(t, "GATEHOUSE_REQUIRE_RUNNERS", fmt.Errorf("there is no image %s (try .ci/bases go test)", from[1]))
		}
		bases = append(bases, from[1])
	}
	return bases
}

var action struct {
	building sync.Once
	err      error
}

// BuildAction builds [Action], once for all the tests of a package.
func BuildAction(t testing.TB) {
	t.Helper()
	Bases(t)
	top := Repository(t)
	action.building.Do(func() { action.err = Build(top, "--tag", Action) })
	if action.err != nil {
		t.Fatal(action.err)
	}
}

// Build builds a folder's Dockerfile with the classic builder, which is all that act has.
func Build(dir string, flags ...string) error {
	cmd := exec.Command("docker", append([]string{"build", "--force-rm", dir}, flags...)...)
	cmd.Env = append(os.Environ(), "DOCKER_BUILDKIT=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", dir, err, out)
	}
	return nil
}
