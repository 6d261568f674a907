package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
)

// describe says how a step would run, with the services that it would start.
func (in *containers) describe(role gates.Role, c *command.Container) (d gates.Description) {
	mounts := slices.Clone(c.Mounts)
	for _, s := range in.servicesOf(c) {
		mounts = append(mounts, s.Command.Mounts...)
	}
	for _, m := range mounts {
		d.Mounts = append(d.Mounts, m.Source)
		// One that is missing may yet be made by a hook. If not, its step says so.
		if source, err := mountSource(in.dir.Root, m); err == nil {
			d.Reads = append(d.Reads, source)
		}
	}
	for _, cache := range c.Caches {
		d.Caches = append(d.Caches, cache.Volume)
	}
	if role == gates.RoleRunner && !c.Closed() {
		d.NotReusable = "its runner is on the network " + c.Network + ", and not on none or services"
	}
	if c.InPlaceOf != nil {
		d.NotReusable = "it is a shell"
	}
	return d
}

// servicesOf returns the services that a command can reach.
func (in *containers) servicesOf(c *command.Container) []command.Service {
	if c.Network != command.ServicesNetwork {
		return nil
	}
	return in.services
}

// fetch gets the images of a step and of its services, and lists what they depend on.
func (in *containers) fetch(
	ctx context.Context, step gates.Step, c *command.Container,
) (_ gates.Outcome, dependsOn map[string]string) {
	o := gates.Outcome{ImageName: c.ImageName, Network: c.Network, Mount: c.Workdir, Cwd: c.Cwd}
	engine, err := in.session.connect(ctx)
	if err != nil {
		return withFailure(ctx, o, err), nil
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	dependsOn = map[string]string{"the platform": runtime.GOOS + "/" + runtime.GOARCH}
	if o.Image, err = in.fetchCommand(ctx, dependsOn, "the "+string(step.Role), c, step); err != nil {
		return withFailure(ctx, o, err), nil
	}
	if c.User == "" { // any other is in the gate's definition
		if dependsOn["the user that it runs as"], err = engine.Owner(in.dir.Root); err != nil {
			return withFailure(ctx, o, err), nil
		}
	}
	for _, s := range in.servicesOf(c) {
		if _, err := in.fetchCommand(ctx, dependsOn, "the service "+s.Name, s.Command, step); err != nil {
			return withFailure(ctx, o, fmt.Errorf("for the service %s, %w", s.Name, err)), nil
		}
		definition, _ := json.Marshal(in.services)
		dependsOn["the definition of its services"] = string(definition)
	}
	return o, dependsOn
}

// fetchCommand adds what one command depends on, and returns its image's digest.
func (in *containers) fetchCommand(
	ctx context.Context, dependsOn map[string]string, whose string, c *command.Container, step gates.Step,
) (string, error) {
	image, err := in.image(ctx, c, step.Stderr)
	if err != nil {
		return image.Digest(), err
	}
	dependsOn["the image of "+whose] = image.Digest() + " " + c.Platform.String()
	for _, name := range slices.Concat(c.PassEnv, c.Secrets) {
		dependsOn[gates.OnVariable+name] = in.session.fingerprint(step, name)
	}
	for _, m := range c.Mounts {
		dependsOn[gates.OnMount+m.Source], _ = mountSource(in.dir.Root, m)
	}
	return image.Digest(), nil
}

// fingerprint stands for a variable's value in a key. Keys are stored where others may read them,
// so it is slow to compute, against guessing a secret.
func (s *Session) fingerprint(step gates.Step, variable string) string {
	value, set := lookupEnv(step, variable)
	if !set {
		return "unset"
	}
	if variable == command.BaseVariable { // it is no secret, and may differ from tree to tree
		return value
	}
	if known, ok := s.fingerprints.Load(variable); ok {
		return known.(string)
	}
	digest := mask.Slow(value, "gatehouse reuse key of "+variable)
	s.fingerprints.Store(variable, digest)
	return digest
}
