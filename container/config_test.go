package container

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	clicontext "github.com/docker/cli/cli/context"
	"github.com/docker/cli/cli/context/store"
)

// selectContext stores a Docker context, and makes it the one that Connect uses.
func selectContext(t *testing.T, host string, tlsData *clicontext.TLSData) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("DOCKER_CONFIG", dir)
	t.Setenv("DOCKER_CONTEXT", "chosen")
	t.Setenv("DOCKER_HOST", "")
	t.Setenv("DOCKER_CERT_PATH", "")
	contexts := store.New(filepath.Join(dir, "contexts"), store.NewConfig(nil))
	endpoints := map[string]any{"docker": clicontext.EndpointMetaBase{Host: host}}
	err := errors.Join(
		contexts.CreateOrUpdate(store.Metadata{Name: "chosen", Endpoints: endpoints}),
		contexts.ResetEndpointTLSMaterial("chosen", "docker", tlsData.ToStoreTLSData()),
	)
	if err != nil {
		t.Fatal(err)
	}
}

func TestContextWithTLS(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "{}")
	}))
	server.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	server.StartTLS()
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	cert := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	selectContext(t, "tcp://"+server.Listener.Addr().String(), &clicontext.TLSData{
		CA:   cert,
		Cert: cert,
		Key:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
	})
	engine, err := Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
}

func TestUnusableContextNamesTheCause(t *testing.T) {
	for host, want := range map[string]string{
		"":                    `the Docker context "chosen" is unusable: it names no Docker engine`,
		"ssh://me@other.test": "the engine at ssh://me@other.test is on another machine",
	} {
		selectContext(t, host, nil)
		if _, err := Connect(t.Context()); !errors.Is(err, ErrEngine) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", host, err, want)
		}
	}
	t.Setenv("DOCKER_CONTEXT", "absent")
	const want = `the Docker context "absent" is unusable: context not found`
	if _, err := Connect(t.Context()); !errors.Is(err, ErrEngine) || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
