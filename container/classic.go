package container

import (
	"archive/tar"
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/build"
	"github.com/docker/docker/api/types/registry"
	"github.com/moby/buildkit/frontend/dockerfile/command"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
)

// sentDockerfile is the name of the Dockerfile in the archive of the context.
const sentDockerfile = ".gatehouse.Dockerfile"

// buildClassic builds through POST /build, which Docker answers with its classic builder, and Podman with Buildah.
func (e *Engine) buildClassic(ctx context.Context, b Build, file *dockerfile, progress io.Writer) (string, error) {
	if err := e.checkSupported(file); err != nil {
		return "", err
	}
	options := build.ImageBuildOptions{
		Dockerfile: sentDockerfile, Platform: b.Platform.String(), Remove: true, ForceRemove: true,
		BuildArgs: e.buildArgs(b), AuthConfigs: map[string]registry.AuthConfig{},
	}
	for _, base := range file.bases {
		if pin, ok := b.Pins[base.ref.String()]; ok {
			if err := e.pinByID(ctx, file, base, pin, progress); err != nil {
				return "", err
			}
		} else if base.ref.named != nil {
			host := reference.Domain(base.ref.named)
			login, err := e.login(host)
			if err != nil {
				return "", err
			}
			options.AuthConfigs[cmp.Or(login.ServerAddress, host)] = login
		}
	}
	if !e.isPodman() {
		file.declare(b.platformArgs())
	}

	sent, sending := io.Pipe()
	defer sent.Close()
	go func() {
		archive := tar.NewWriter(sending)
		// This .dockerignore replaces the context's. The builder drops a Dockerfile that it names, and itself.
		sending.CloseWithError(cmp.Or(
			b.packContext(archive, "."),
			packFile(archive, sentDockerfile, file.String()),
			packFile(archive, ".dockerignore", ".dockerignore\n"+sentDockerfile+"\n"),
			archive.Close()))
	}()
	response, err := e.api.ImageBuild(ctx, sent, options)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	return printProgress(response.Body, progress)
}

// pinByID pulls a pinned base, and makes the Dockerfile name it by its id.
func (e *Engine) pinByID(ctx context.Context, file *dockerfile, b base, pin Pin, progress io.Writer) error {
	ref, err := b.ref.At(pin)
	if err != nil {
		return err
	}
	image, err := e.Pull(ctx, ref, b.platform, progress)
	if err != nil {
		return err
	}
	return file.replace(b, image.inspected.ID)
}

// checkSupported returns an error for a Dockerfile that the classic builder or Buildah would misread.
func (e *Engine) checkSupported(file *dockerfile) error {
	feature, line := file.buildKitFeature()
	switch {
	case e.isPodman():
		return e.checkHeredocsOnPodman(file)
	case feature == "":
		return nil
	}
	advice := "use Docker 23 or later, or do without it"
	if e.prefersBuildKit {
		advice = "unset DOCKER_BUILDKIT"
	}
	return atLine(line, fmt.Errorf("%s needs BuildKit, and this build uses the classic builder; %s", feature, advice))
}

var (
	// standardSyntax matches the names of the Dockerfile language itself, as opposed to another front end.
	standardSyntax = regexp.MustCompile(`(^|/)docker/dockerfile(-upstream)?([:@]|$)`)
	gitURL         = regexp.MustCompile(`^(git@|git://|ssh://|https?://.*\.git(#.*)?$)`)
)

// buildKitFeature names the first thing in the Dockerfile that only BuildKit understands, or returns "".
// The classic builder refuses some of these, but builds a wrong image from others: it skips a heredoc's commands.
func (d *dockerfile) buildKitFeature() (name string, line int) {
	if syntax, _, at, ok := parser.DetectSyntax(d.content); ok && !standardSyntax.MatchString(syntax) {
		return "the syntax " + syntax, at[0].Start.Line
	}
	for _, instruction := range d.instructions {
		if len(instruction.Heredocs) > 0 {
			return fmt.Sprintf("a heredoc (<<%s)", instruction.Heredocs[0].Name), instruction.StartLine
		}
		if name := buildKitOption(triggered(instruction)); name != "" {
			return name, instruction.StartLine
		}
	}
	return "", 0
}

func buildKitOption(node *parser.Node) string {
	switch keyword(node) {
	case command.Run, command.Copy, command.Add:
		for _, flag := range node.Flags {
			if name, _, _ := strings.Cut(flag, "="); name != "--from" && name != "--chown" {
				return strings.ToUpper(node.Value) + " " + name
			}
		}
	}
	for _, source := range words(node) {
		if keyword(node) == command.Add && gitURL.MatchString(source) {
			return "ADD of a git repository"
		}
	}
	return ""
}

// declare puts an ARG before the first instruction for each of the arguments that the Dockerfile mentions.
// The classic builder would leave them empty.
func (d *dockerfile) declare(args variables) {
	first := d.instructions[0]
	for _, name := range args.Keys() {
		if strings.Contains(string(d.content), name) {
			d.edited[first] = fmt.Sprintf("ARG %s=%q\n%s", name, args[name], cmp.Or(d.edited[first], first.Original))
		}
	}
}
