package container

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"github.com/docker/cli/cli/config"
	"github.com/docker/cli/cli/config/configfile"
	clicontext "github.com/docker/cli/cli/context"
	"github.com/docker/cli/cli/context/store"
	"github.com/docker/docker/api/types/registry"
	"github.com/docker/docker/client"
)

// loadConfig returns the Docker CLI's configuration, and the client options for the engine that it selects.
func loadConfig() (*configfile.ConfigFile, []client.Opt, error) {
	dir := cmp.Or(os.Getenv(config.EnvOverrideConfigDir), config.Dir())
	file, err := config.Load(dir)
	if err != nil {
		return nil, nil, fmt.Errorf("the Docker CLI's configuration is unreadable: %w", err)
	}
	options := []client.Opt{client.FromEnv}
	host := os.Getenv(client.EnvOverrideHost)
	name := cmp.Or(os.Getenv("DOCKER_CONTEXT"), file.CurrentContext, "default")
	switch {
	case host != "":
	case name == "default":
		options = append(options, client.WithHost("unix://"+firstSocket(defaultSockets())))
	default:
		var selected []client.Opt
		if host, selected, err = loadContext(filepath.Join(dir, "contexts"), name); err != nil {
			return nil, nil, fmt.Errorf("the Docker context %q is unusable: %w", name, err)
		}
		options = append(options, selected...)
	}
	if strings.HasPrefix(host, "ssh://") {
		return nil, nil, fmt.Errorf("the engine at %s is on another machine, where it cannot see these files", host)
	}
	return file, options, nil
}

// loadContext returns the address of a Docker context's engine, and the client options for it and its TLS files.
// The CLI's package context/docker does the same, but for another Docker client than this package uses.
func loadContext(dir, name string) (host string, options []client.Opt, err error) {
	const endpointName = "docker"
	endpointType := store.EndpointTypeGetter(endpointName, func() any { return new(clicontext.EndpointMetaBase) })
	contexts := store.New(dir, store.NewConfig(nil, endpointType))
	metadata, err := contexts.GetMetadata(name)
	if err != nil {
		return "", nil, cmp.Or(errors.Unwrap(err), err) // the outer error only repeats the name
	}
	endpoint, _ := metadata.Endpoints[endpointName].(clicontext.EndpointMetaBase)
	if endpoint.Host == "" {
		return "", nil, errors.New("it names no Docker engine")
	}
	tlsFiles, err := contexts.ListTLSFiles(name)
	if err != nil {
		return "", nil, err
	}
	options = []client.Opt{client.WithHost(endpoint.Host)}
	if files, ok := tlsFiles[endpointName]; ok {
		paths := map[string]string{}
		for _, file := range files {
			paths[file] = filepath.Join(contexts.GetStorageInfo(name).TLSPath, endpointName, file)
		}
		options = append(options, client.WithTLSClientConfig(paths["ca.pem"], paths["cert.pem"], paths["key.pem"]))
	}
	return endpoint.Host, options, nil
}

// defaultSockets returns the default sockets in order: Docker's, this user's Podman on Linux and macOS, root's Podman.
func defaultSockets() []string {
	runtimeDir := cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprint("/run/user/", os.Getuid()))
	sockets := []string{"/var/run/docker.sock", filepath.Join(runtimeDir, "podman", "podman.sock")}
	if runtime.GOOS == "darwin" { // where the temporary folder is the user's own
		sockets = append(sockets, filepath.Join(os.TempDir(), "podman", "podman-machine-default-api.sock"))
	}
	return append(sockets, "/run/podman/podman.sock")
}

// firstSocket returns the first path that is a socket. If none is, it returns the first, for the error to name.
func firstSocket(paths []string) string {
	return paths[max(0, slices.IndexFunc(paths, isSocket))]
}

// login finds the credentials for a registry, where the Docker CLI would find them.
func (e *Engine) login(host string) (registry.AuthConfig, error) {
	found, err := e.config.GetAuthConfig(host)
	if err != nil {
		return registry.AuthConfig{}, fmt.Errorf("the login for %s could not be read: %w", host, err)
	}
	return registry.AuthConfig{
		Username: found.Username, Password: found.Password, ServerAddress: found.ServerAddress,
		IdentityToken: found.IdentityToken, RegistryToken: found.RegistryToken,
	}, nil
}

func (e *Engine) encodedLogin(name reference.Named) (string, error) {
	login, err := e.login(reference.Domain(name))
	if err != nil {
		return "", err
	}
	return registry.EncodeAuthConfig(login)
}

func (e *Engine) buildKitLogin(host string) (user, secret string, err error) {
	if host == "registry-1.docker.io" {
		host = "docker.io"
	}
	login, err := e.login(host)
	if login.IdentityToken != "" {
		return "", login.IdentityToken, err
	}
	return login.Username, login.Password, err
}
