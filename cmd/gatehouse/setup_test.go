package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// A setupRunner is a runner's machine, with a copy of the setup action and a tool cache.
type setupRunner struct{ action, cache folder }

func newSetupRunner(t testing.TB) setupRunner {
	t.Helper()
	_, err := exec.LookPath("curl")
	testbed.Need(t, "GATEHOUSE_REQUIRE_RUNNERS", err)
	r := setupRunner{newFolder(t), newFolder(t)}
	r.action.run("cp", "-R", filepath.Join(testbed.Repository(t), "setup"), ".")
	r.action.run("rm", "-f", "setup/release.env") // in case this is a release commit
	return r
}

// release makes the action that of release 1.2.3.
func (r setupRunner) release(url, checksums string) {
	r.action.write("setup/release.env", "version=1.2.3\nurl="+url+"\n")
	r.action.write("setup/checksums.txt", checksums)
}

// install runs the action's step. It returns the folder that was added to PATH, or "" if the step failed, and the log.
func (r setupRunner) install(env ...string) (added, log string) {
	t := r.action.t
	t.Helper()
	r.action.write("path", "")
	step := exec.Command("bash", r.action.join("setup/install.sh"))
	step.Env = append(append(os.Environ(), "RUNNER_OS=Linux", "RUNNER_ARCH=X64", "DOWNLOAD_URL=",
		"RUNNER_TOOL_CACHE="+r.cache.path, "GITHUB_PATH="+r.action.join("path")), env...)
	out, err := step.CombinedOutput()
	added = strings.TrimSpace(r.action.run("cat", "path"))
	if (err == nil) != (added != "") {
		t.Fatalf("the step ended with %v, and added %q to PATH:\n%s", err, added, out)
	}
	return added, string(out)
}

// installs runs the step, which must succeed, and returns what the program then says of its version.
func (r setupRunner) installs(env ...string) string {
	r.action.t.Helper()
	added, log := r.install(env...)
	if added == "" {
		r.action.t.Fatal(log)
	}
	return strings.TrimSpace(r.action.run(filepath.Join(added, "gatehouse"), "--version"))
}

// serveArchives serves a release whose programs print their platform and a mark.
func serveArchives(t *testing.T, mark string) (server *httptest.Server, checksums string) {
	t.Helper()
	files := newFolder(t)
	for _, platform := range []string{"linux_amd64", "darwin_arm64"} {
		archive := "gatehouse_1.2.3_" + platform + ".tar.gz"
		files.write("gatehouse", "#!/bin/sh\necho "+platform+" "+mark+"\n")
		files.run("sh", "-ec", "chmod +x gatehouse; tar -czf "+archive+" gatehouse")
		checksums += fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(files.run("cat", archive))), archive)
	}
	server = httptest.NewServer(http.FileServer(http.Dir(files.path)))
	t.Cleanup(server.Close)
	return server, checksums
}

func TestSetupDownloadsARelease(t *testing.T) {
	r := newSetupRunner(t)
	server, checksums := serveArchives(t, "original")
	r.release(server.URL, checksums)
	check := func(what, want string, env ...string) {
		t.Helper()
		if got := r.installs(env...); got != want {
			t.Errorf("%s: the program says %q, want %q", what, got, want)
		}
	}
	check("on Linux", "linux_amd64 original")
	check("on macOS", "darwin_arm64 original", "RUNNER_OS=macOS", "RUNNER_ARCH=ARM64")
	server.Close()
	check("from the tool cache", "linux_amd64 original")

	mirror, checksums := serveArchives(t, "fork")
	r.release(server.URL, checksums)
	check("another release of that number, from a mirror", "linux_amd64 fork", "DOWNLOAD_URL="+mirror.URL+"/")
}

func TestSetupThatFailsInstallsNothing(t *testing.T) {
	r := newSetupRunner(t)
	server, checksums := serveArchives(t, "original")
	changed, _ := serveArchives(t, "changed")
	r.release(server.URL, checksums)
	typo := server.URL + "/typo"
	for env, want := range map[string]string{
		"DOWNLOAD_URL=" + changed.URL: "but the release has " + checksums[:64],
		"DOWNLOAD_URL=" + typo:        "Could not download " + typo + "/gatehouse_1.2.3_linux_amd64.tar.gz",
		"RUNNER_ARCH=ARM64":           "Release 1.2.3 has no archive for linux/arm64",
		"RUNNER_ARCH=X86":             "this runner is X86",
		"RUNNER_OS=Windows":           "this runner has Windows",
	} {
		added, log := r.install(env)
		if added != "" || !strings.Contains(log, "::error ") || !strings.Contains(log, want) {
			t.Errorf("with %s, %q is on PATH, and the log should say %q:\n%s", env, added, want, log)
		}
		if left := r.cache.run("ls", "-A"); left != "" {
			t.Errorf("with %s, the tool cache holds %s", env, left)
		}
	}
}

// The source is a small program in the real one's place. TestRelease builds the real one.
func TestSetupBuildsEachSourceOnce(t *testing.T) {
	r := newSetupRunner(t)
	r.action.run("mkdir", "-p", "cmd/gatehouse", "container", "gates", "internal", "releasenotes")
	r.action.write("go.mod", "module example.test/program\n")
	r.action.write("go.sum", "")
	job := append(runnerPlatform(), "GOOS=windows", "GOFLAGS=-mod=vendor")
	for _, text := range []string{"first", "second"} {
		r.action.write("cmd/gatehouse/main.go", fmt.Sprintf("package main\nfunc main() { print(%q) }", text))
		if got := r.installs(job...); got != text {
			t.Errorf("the program says %q, want %q", got, text)
		}
	}
	added, log := r.install(append(job, "DOWNLOAD_URL=http://mirror.test")...)
	if added == "" || strings.Contains(log, "Building") || !strings.Contains(log, "download-url has no effect") {
		t.Errorf("want the cached program and a warning, got:\n%s", log)
	}
	r.action.write("cmd/gatehouse/main.go", "broken")
	if added, log := r.install(job...); added != "" || !strings.Contains(log, "did not build") {
		t.Errorf("a broken source put %q on PATH:\n%s", added, log)
	}
}

// runnerPlatform is how GitHub's runner would describe this machine.
func runnerPlatform() []string {
	names := map[string]string{"linux": "Linux", "darwin": "macOS", "amd64": "X64", "arm64": "ARM64"}
	return []string{"RUNNER_OS=" + names[runtime.GOOS], "RUNNER_ARCH=" + names[runtime.GOARCH]}
}
