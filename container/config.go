package container

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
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
	if strings.HasPrefix(host, "ssh://") {
		return nil, nil, fmt.Errorf("the engine at %s is on another machine, where it cannot see these files", host)
	}
	return file, options, nil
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

// login finds the credentials for an image's registry, where the Docker CLI would find them.
func (e *Engine) login(name reference.Named) (registry.AuthConfig, error) {
	found, err := e.config.GetAuthConfig(reference.Domain(name))
	if err != nil {
		return registry.AuthConfig{}, fmt.Errorf("the login for %s could not be read: %w", reference.Domain(name), err)
	}
	return registry.AuthConfig{
		Username: found.Username, Password: found.Password, ServerAddress: found.ServerAddress,
		IdentityToken: found.IdentityToken, RegistryToken: found.RegistryToken,
	}, nil
}

func (e *Engine) encodedLogin(name reference.Named) (string, error) {
	login, err := e.login(name)
	if err != nil {
		return "", err
	}
	return registry.EncodeAuthConfig(login)
}
