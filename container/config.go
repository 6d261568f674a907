package container

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"github.com/docker/cli/cli/config"
	"github.com/docker/cli/cli/config/configfile"
	"github.com/docker/docker/api/types/registry"
	"github.com/docker/docker/client"
	"github.com/opencontainers/go-digest"
)

// endpoint reads the Docker CLI's configuration, and says how to reach the engine that it selects.
func endpoint() (*configfile.ConfigFile, []client.Opt, error) {
	dir := cmp.Or(os.Getenv(config.EnvOverrideConfigDir), config.Dir())
	file, err := config.Load(dir)
	if err != nil {
		return nil, nil, fmt.Errorf("the Docker CLI's configuration is unreadable: %w", err)
	}
	options := []client.Opt{client.FromEnv}
	host := os.Getenv(client.EnvOverrideHost)
	if name := cmp.Or(os.Getenv("DOCKER_CONTEXT"), file.CurrentContext, "default"); host == "" && name != "default" {
		id := digest.FromString(name).Encoded()
		if host, err = contextHost(filepath.Join(dir, "contexts", "meta", id, "meta.json")); err != nil {
			return nil, nil, fmt.Errorf("the Docker context %q is unusable: %w", name, err)
		}
		options = append(options, client.WithHost(host))
		tls := filepath.Join(dir, "contexts", "tls", id, "docker")
		if _, err := os.Stat(tls); err == nil {
			options = append(options, client.WithTLSClientConfig(pathIfExists(tls, "ca.pem"), pathIfExists(tls, "cert.pem"), pathIfExists(tls, "key.pem")))
		}
	}
	if host == "" {
		options = append(options, client.WithHost("unix://"+firstSocket(usualSockets())))
	}
	if strings.HasPrefix(host, "ssh://") {
		return nil, nil, fmt.Errorf("the engine at %s is on another machine, where it cannot see these files", host)
	}
	return file, options, nil
}

// usualSockets lists where engines listen: Docker, then Podman for this user on Linux and on macOS, then Podman for root.
func usualSockets() []string {
	sockets := []string{"/var/run/docker.sock"}
	sockets = append(sockets, filepath.Join(cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprint("/run/user/", os.Getuid())), "podman", "podman.sock"))
	if runtime.GOOS == "darwin" { // where the temporary folder is the user's own
		sockets = append(sockets, filepath.Join(os.TempDir(), "podman", "podman-machine-default-api.sock"))
	}
	return append(sockets, "/run/podman/podman.sock")
}

// firstSocket returns the first path that is a socket. If none is, it returns the first, for the error to name.
func firstSocket(paths []string) string {
	return paths[max(0, slices.IndexFunc(paths, isSocket))]
}

func contextHost(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	var meta struct {
		Endpoints struct{ Docker struct{ Host string } }
	}
	err = json.Unmarshal(content, &meta)
	return meta.Endpoints.Docker.Host, err
}

// pathIfExists returns the path of a file, or "" if there is no such file.
func pathIfExists(dir, name string) string {
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return path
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
