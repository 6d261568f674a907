package main

import (
	"bytes"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// TestRelease publishes the working tree to a registry, a file server and a git repository on this machine,
// and uses the release under act.
func TestRelease(t *testing.T) {
	job := testbed.Runner(t, "git")
	for _, program := range []string{"act", "crane", "curl"} {
		_, err := exec.LookPath(program)
		testbed.Need(t, "GATEHOUSE_REQUIRE_RUNNERS", err)
	}
	if runtime.GOOS != "linux" {
		testbed.Need(t, "GATEHOUSE_REQUIRE_RUNNERS", errors.New("a release is made on Linux"))
	}
	served := newFolder(t)
	files := httptest.NewServer(http.FileServer(http.Dir(served.path)))
	t.Cleanup(files.Close)
	host := startReleaseRegistry(t)
	goEnv := strings.Fields(served.run("go", "env", "GOCACHE", "GOMODCACHE"))

	scripts(t, "release", append(engineEnv(),
		"SOURCE="+testbed.Repository(t), "SERVED="+served.path, "FILES="+files.URL,
		"REGISTRY="+host, "BASE_IMAGE="+host+"/base:1", "JOB_IMAGE="+job,
		"GOARCH="+runtime.GOARCH, "GOCACHE="+goEnv[0], "GOMODCACHE="+goEnv[1], "GOPROXY=off",
		"ACT_DISABLE_VERSION_CHECK=1")...)
}

// startReleaseRegistry starts a registry that holds base:1 for two platforms. Like a new package on GitHub,
// the repository named private can be read only after logging in.
func startReleaseRegistry(t *testing.T) (host string) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	open := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if _, _, loggedIn := req.BasicAuth(); !loggedIn && strings.HasPrefix(req.URL.Path, "/v2/private/") {
			http.Error(w, `{"errors": [{"code": "UNAUTHORIZED"}]}`, http.StatusUnauthorized)
			return
		}
		open.ServeHTTP(w, req)
	}))
	t.Cleanup(server.Close)

	content, err := testbed.PuppetLayer()
	must(err)
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(content)), nil
	})
	must(err)
	var index v1.ImageIndex = empty.Index
	for _, arch := range []string{"amd64", "arm64"} {
		index, err = appendImage(index, arch, layer, v1.Config{})
		must(err)
	}
	host = server.Listener.Addr().String()
	base, err := name.ParseReference(host + "/base:1")
	must(err)
	must(remote.WriteIndex(base, index))
	return host
}
