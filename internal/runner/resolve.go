package runner

import (
	"context"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
)

// resolve gets the images of a step and of its services, and lists what they depend on.
func (in *containers) resolve(ctx context.Context, step gates.Step, c *command.Container) gates.Resolution {
	r := gates.Resolution{Outcome: gates.Outcome{ImageName: c.ImageName, Network: c.Network, Mount: c.Workdir, Cwd: c.Cwd}}
	if _, err := in.session.connect(ctx); err != nil {
		return gates.Resolution{Outcome: withFailure(ctx, r.Outcome, err)}
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	r.DependsOn = map[string]string{"the platform": runtime.GOOS + "/" + runtime.GOARCH}
	var err error
	if r.Image, err = in.resolveCommand(ctx, &r, "the "+string(step.Role), c, step.Stderr); err != nil {
		return gates.Resolution{Outcome: withFailure(ctx, r.Outcome, err)}
	}
	if c.Network == command.ServicesNetwork {
		for _, s := range in.services {
			if _, err := in.resolveCommand(ctx, &r, "the service "+s.Name, s.Command, step.Stderr); err != nil {
				return gates.Resolution{Outcome: withFailure(ctx, r.Outcome, fmt.Errorf("for the service %s, %w", s.Name, err))}
			}
		}
		definition, _ := json.Marshal(in.services)
		r.DependsOn["the definition of its services"] = string(definition)
	}
	if step.Role == gates.RoleRunner && !c.Closed() {
		r.DependsOn = nil
	}
	return r
}

// resolveCommand adds what one command depends on, and returns its image's digest.
func (in *containers) resolveCommand(ctx context.Context, r *gates.Resolution, whose string, c *command.Container, progress io.Writer) (string, error) {
	image, err := in.image(ctx, c, progress)
	if err != nil {
		return image.Digest(), err
	}
	r.DependsOn["the image of "+whose] = image.Digest() + " " + c.Platform.String()
	for _, name := range slices.Concat(c.PassEnv, c.Secrets) {
		r.DependsOn["the variable "+name] = in.session.fingerprint(name)
	}
	for _, m := range c.Mounts {
		// One that is missing may yet be made by a hook. If not, its step says so.
		if source, err := mountSource(in.root, m); err == nil {
			r.Reads = append(r.Reads, source)
			r.DependsOn["the source of the mount "+m.Source] = source
		}
	}
	return image.Digest(), nil
}

// fingerprint stands for a variable's value in a key. Keys are stored where others may read them,
// so it is slow to compute, against guessing a secret.
func (s *Session) fingerprint(variable string) string {
	value, set := os.LookupEnv(variable)
	if !set {
		return "unset"
	}
	if known, ok := s.fingerprints.Load(variable); ok {
		return known.(string)
	}
	key, _ := pbkdf2.Key(sha256.New, value, []byte("gatehouse reuse key of "+variable), 50_000, sha256.Size)
	s.fingerprints.Store(variable, hex.EncodeToString(key))
	return hex.EncodeToString(key)
}
