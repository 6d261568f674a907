package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// A folder is a place outside the checkout in which a test acts as a user would.
type folder struct {
	t    testing.TB
	path string
}

func newFolder(t testing.TB) folder { return folder{t, t.TempDir()} }

func (f folder) join(name string) string { return filepath.Join(f.path, name) }

func (f folder) write(name, text string) {
	f.t.Helper()
	if err := os.WriteFile(f.join(name), []byte(text), 0o644); err != nil {
		f.t.Fatal(err)
	}
}

// run runs a program that must succeed, and returns all that it printed.
func (f folder) run(program string, args ...string) string {
	f.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = f.path
	// Without cgo, as in a release, so that the builds share Go's cache.
	cmd.Env = append(cmd.Environ(), "GITHUB_ACTIONS=", "CGO_ENABLED=0")
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func checkoutPath(t *testing.T) string {
	t.Helper()
	top, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return top
}

// runsGates checks that an installed program runs a gate on the host, and one in a container.
func runsGates(t *testing.T, program string) {
	t.Helper()
	try := func(t *testing.T, runner string) {
		project := newFolder(t)
		project.write("gatehouse.yaml", "suites: {gates: [{name: unit, results_from: out, "+runner+"}]}")
		if out := project.run(program, "run"); !strings.Contains(out, "tests: 2 passed") {
			t.Errorf("it printed:\n%s", out)
		}
	}
	t.Run("on the host", func(t *testing.T) { try(t, `impl: 'puppet "junit out/r.xml pass:a pass:b"'`) })
	t.Run("in a container", func(t *testing.T) {
		testbed.Engine(t)
		try(t, `command: {image: "`+testbed.Puppet+`", network: none, argv: ["junit out/r.xml pass:a pass:b"]}`)
	})
}

func TestInstalledFromAnArchive(t *testing.T) {
	testbed.Slow(t, "it builds a program")
	if version, _ := exec.Command("tar", "--version").Output(); !bytes.Contains(version, []byte("GNU")) {
		testbed.Need(t, "GATEHOUSE_REQUIRE_RUNNERS", errors.New("tar is not GNU's"))
	}
	dist, bin := newFolder(t), newFolder(t)
	release := filepath.Join(checkoutPath(t), ".ci", "release")
	dist.run("env", "DIST=.", release, "1.2.3-rc.1", runtime.GOOS+"/"+runtime.GOARCH)
	archive := "gatehouse_1.2.3-rc.1_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"
	const checksums = "gatehouse_1.2.3-rc.1_checksums.txt"
	if out := dist.run("env", "LC_ALL=C", "sha256sum", "--check", checksums); out != archive+": OK\n" {
		t.Errorf("sha256sum printed %q", out)
	}
	bin.run("tar", "-xzf", dist.join(archive))
	if out := bin.run(bin.join("gatehouse"), "--version"); out != "gatehouse v1.2.3-rc.1\n" {
		t.Errorf("the version is %q", out)
	}
	runsGates(t, bin.join("gatehouse"))
}

// A clone has only what is committed, so this fails if the build needs a file that git ignores.
func TestInstalledFromAClone(t *testing.T) {
	testbed.Slow(t, "it builds a program")
	if _, err := os.Stat("../../.git"); err != nil {
		testbed.Need(t, "GATEHOUSE_REQUIRE_RUNNERS", errors.New("this is no git checkout"))
	}
	clone, bin := newFolder(t), newFolder(t)
	clone.run("git", "clone", "--depth=1", "file://"+checkoutPath(t), ".")
	clone.run("env", "GOBIN="+bin.path, "go", "install", "-trimpath", "./cmd/gatehouse")
	if err := os.RemoveAll(clone.path); err != nil {
		t.Fatal(err)
	}
	runsGates(t, bin.join("gatehouse"))
}

// newModule returns the folder of an empty module that depends on this checkout.
func newModule(t *testing.T) folder {
	t.Helper()
	const self = "github.com/gatehouse-ci/gatehouse"
	top, module := checkoutPath(t), newFolder(t)
	module.run("cp", filepath.Join(top, "go.mod"), filepath.Join(top, "go.sum"), ".")
	module.run("go", "mod", "edit",
		"-module=example.test/program", "-require="+self+"@v0.0.0", "-replace="+self+"="+top)
	return module
}

func TestUsedFromAnotherModule(t *testing.T) {
	testbed.Slow(t, "it builds a program")
	module := newModule(t)
	module.run("cp", filepath.Join(checkoutPath(t), "cmd/gatehouse/testdata/program/main.go"), ".")
	module.run("go", "build", "-trimpath", "-o", "program")

	testbed.Engine(t)
	project := newFolder(t)
	project.write("CHANGELOG.md", "## 1.0.0\n")
	project.run("sh", "-ec", `
		git init -q
		git -c user.name=Test -c user.email=test@example.test commit -q --allow-empty -m First
		git tag v1.0.0
		git tag v1.1.0`)
	const want = "unit: failed (tests_failed), 1 of 2 passed, on the network none\n" +
		"release notes: missing_section 1.1.0\n"
	if out := project.run(module.join("program"), testbed.Puppet, "junit out/r.xml pass:a fail:b"); out != want {
		t.Errorf("it printed:\n%s", out)
	}
}
