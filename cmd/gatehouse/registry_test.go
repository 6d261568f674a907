package main

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// A testRegistry is a real registry on loopback that wants a password, and can be made to fail.
type testRegistry struct {
	http.Handler
	host    string
	outages atomic.Int64 // how many more requests for a manifest fail
	corrupt atomic.Bool  // blobs are not what their digests say
}

func (r *testRegistry) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	switch user, password, _ := req.BasicAuth(); {
	case user != "tester" || password != "right":
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		const body = `{"errors": [{"code": "UNAUTHORIZED", "message": "authentication required"}]}`
		http.Error(w, body, http.StatusUnauthorized)
	case strings.Contains(req.URL.Path, "/manifests/") && r.outages.Add(-1) >= 0:
		http.Error(w, "try later", http.StatusServiceUnavailable)
	case strings.Contains(req.URL.Path, "/blobs/") && r.corrupt.Load():
		_, _ = io.WriteString(w, "other bytes")
	default:
		r.Handler.ServeHTTP(w, req)
	}
}

// registryCommand returns the script command for one script's registry:
//
//	registry start              sets REGISTRY to its address
//	registry push TAG RELEASE   pushes an index of two platforms, whose images have $RELEASE; sets DIGEST
//	registry outages N
//	registry corrupt
func registryCommand(ts *testscript.TestScript, _ bool, args []string) {
	r := ts.Value(registryKey{}).(*testRegistry)
	switch args[0] {
	case "start":
		r.Handler = registry.New(registry.Logger(log.New(io.Discard, "", 0)))
		server := httptest.NewServer(r)
		ts.Defer(server.Close)
		r.host = server.Listener.Addr().String()
		ts.Setenv("REGISTRY", r.host)
	case "push":
		r.push(ts, args[1], args[2])
	case "outages":
		n, _ := strconv.ParseInt(args[1], 10, 64)
		r.outages.Store(n)
	case "corrupt":
		r.corrupt.Store(true)
	}
}

type registryKey struct{}

func (r *testRegistry) push(ts *testscript.TestScript, tag, release string) {
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		content, err := testbed.PuppetLayer()
		return io.NopCloser(bytes.NewReader(content)), err
	}, tarball.WithCompressedCaching)
	ts.Check(err)
	index := mutate.IndexMediaType(empty.Index, types.DockerManifestList)
	for _, arch := range []string{"s390x", runtime.GOARCH} {
		index, err = appendImage(index, arch, layer, v1.Config{
			Entrypoint: []string{"/puppet"},
			Env:        []string{"RELEASE=" + release, "ARCH=" + arch, "FROM=" + r.host},
		})
		ts.Check(err)
	}
	ref, err := name.ParseReference(r.host + "/" + tag)
	ts.Check(err)
	ts.Check(remote.WriteIndex(ref, index, remote.WithAuth(&authn.Basic{Username: "tester", Password: "right"})))
	digest, err := index.Digest()
	ts.Check(err)
	ts.Setenv("DIGEST", digest.String())
}

// appendImage returns the index with one more Linux image, of one layer.
func appendImage(index v1.ImageIndex, arch string, layer v1.Layer, config v1.Config) (v1.ImageIndex, error) {
	file := &v1.ConfigFile{OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"}, Config: config}
	image, err := mutate.ConfigFile(empty.Image, file)
	if err != nil {
		return nil, err
	}
	if image, err = mutate.AppendLayers(image, layer); err != nil {
		return nil, err
	}
	descriptor := v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: arch}}
	return mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: descriptor}), nil
}
