// Package testbed gives tests a real engine and images to run on it. It uses the docker program,
// so that what a test sees of the engine does not depend on the code under test.
package testbed

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Puppet is the image whose entrypoint is package puppet. It holds nothing else.
const Puppet = "gatehouse-test/puppet:1"

// Slow leaves a test out of go test -short. The reason says what takes the time.
func Slow(t testing.TB, reason string) {
	t.Helper()
	if testing.Short() {
		t.Skip("skipped under -short, since " + reason)
	}
}

// Need skips a test that lacks a program or an image, saying so, or fails it if the variable is set to 1.
// Under -short it always skips.
func Need(t testing.TB, variable string, missing error) {
	t.Helper()
	Slow(t, "it needs more than Go and git")
	switch {
	case missing == nil:
	case os.Getenv(variable) == "1":
		t.Fatalf("%s=1, and %v", variable, missing)
	default:
		t.Skipf("skipped, since %v; %s=1 makes that a failure", missing, variable)
	}
}

// Engine makes sure of an engine that holds [Puppet].
func Engine(t testing.TB) {
	t.Helper()
	Slow(t, "it needs an engine")
	arch, err := architecture()
	Need(t, "GATEHOUSE_REQUIRE_ENGINE", err)
	if _, err := PuppetLayer(); err != nil {
		t.Fatalf("building %s for %s: %v", Puppet, arch, err)
	}
}

// Runner makes sure of an image with a real toolchain, which .ci/images builds, and returns its name.
func Runner(t testing.TB, name string) string {
	t.Helper()
	Engine(t)
	image := "gatehouse-test/" + name + ":1"
	if _, err := docker(nil, "image", "inspect", image); err != nil {
		Need(t, "GATEHOUSE_REQUIRE_RUNNERS", fmt.Errorf("there is no image %s (.ci/images %s builds it)", image, name))
	}
	return image
}

// Docker runs the docker program, and returns what it printed.
func Docker(t testing.TB, args ...string) string {
	t.Helper()
	out, err := docker(nil, args...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func docker(stdin io.Reader, args ...string) (string, error) {
	cmd := exec.Command("docker", args...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("docker %s: %w: %s", strings.Join(args, " "), err, stderr.String())
	}
	return strings.TrimSpace(string(out)), nil
}

// Host returns the engine's address, for a program that has a home of its own and so no Docker contexts.
var Host = sync.OnceValue(func() string {
	host, _ := docker(nil, "context", "inspect", "--format", "{{.Endpoints.docker.Host}}")
	return host
})

// Is reports whether the engine is podman, has the containerd image store, or builds with buildkit.
func Is(kind string) bool { return kinds()[kind] }

var kinds = sync.OnceValue(func() map[string]bool {
	server, _ := docker(nil, "version", "--format", "{{.Server.Version}} {{range .Server.Components}}{{.Name}} {{end}}")
	store, _ := docker(nil, "info", "--format", "{{.DriverStatus}}")
	var major int
	_, _ = fmt.Sscanf(server, "%d.", &major)
	return map[string]bool{
		"podman":     strings.Contains(server, "Podman"),
		"containerd": strings.Contains(store, "io.containerd.snapshotter"),
		"buildkit":   major >= 23,
	}
})

var architecture = sync.OnceValues(func() (string, error) {
	arch, err := docker(nil, "version", "--format", "{{.Server.Arch}}")
	if err != nil {
		return "", errors.New("no Docker engine answers")
	}
	return arch, nil
})

// PuppetLayer returns the one layer of [Puppet] as a tar archive, and gives the engine that image if its own is older.
var PuppetLayer = sync.OnceValues(func() ([]byte, error) {
	layer, err := buildLayer()
	if err != nil {
		return nil, err
	}
	// The tests of several packages get here at once.
	lock, err := os.Open(os.TempDir())
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return nil, err
	}
	defer syscall.Flock(int(lock.Fd()), syscall.LOCK_UN) //nolint:errcheck // closing releases it too
	sum := fmt.Sprintf("%x", sha256.Sum256(layer))
	if have, _ := docker(nil, "image", "inspect", "--format", "{{.Config.Labels.sum}}", Puppet); have != sum {
		_, err = docker(bytes.NewReader(layer),
			"import", "-c", `ENTRYPOINT ["/puppet"]`, "-c", "LABEL sum="+sum, "-", Puppet)
	}
	return layer, err
})

func buildLayer() ([]byte, error) {
	arch, err := architecture()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "puppet")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	const source = "github.com/gatehouse-ci/gatehouse/internal/testbed/cmd/puppet"
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s", "-o", dir, source)
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+arch)
	if out, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	program, err := os.ReadFile(filepath.Join(dir, "puppet"))
	if err != nil {
		return nil, err
	}
	var layer bytes.Buffer
	archive := tar.NewWriter(&layer)
	err = archive.WriteHeader(&tar.Header{Name: "puppet", Mode: 0o755, Size: int64(len(program))})
	_, writeErr := archive.Write(program)
	err = errors.Join(err, writeErr, archive.Close())
	return layer.Bytes(), err
}
