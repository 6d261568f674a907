package container

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/build"
	"github.com/docker/docker/api/types/registry"
	"github.com/moby/patternmatcher"
	"github.com/moby/patternmatcher/ignorefile"
)

const (
	buildTimeout = time.Hour
	// sentDockerfile is the name under which the Dockerfile travels with the context.
	sentDockerfile = ".gatehouse.Dockerfile"
)

// A Build is an image to make from a folder, with the engine's classic builder and its cache.
type Build struct {
	Context string
	// Dockerfile is a path on this machine. The default is Dockerfile in the context.
	Dockerfile string
	Args       map[string]string
	Platform   Platform
	// Exclude adds to the patterns in the context's .dockerignore.
	Exclude []string
	// Pins fixes the images that [Build.Bases] lists, by their String.
	Pins map[string]Pin
}

func (b Build) dockerfile() string {
	return cmp.Or(b.Dockerfile, filepath.Join(b.Context, "Dockerfile"))
}

// Build makes an image.
func (e *Engine) Build(ctx context.Context, b Build, progress io.Writer) (Image, error) {
	ctx, cancel := context.WithTimeout(ctx, buildTimeout)
	defer cancel()
	id, err := e.build(ctx, b, progress)
	if err != nil {
		return Image{}, fail(ErrImage, fmt.Errorf("the image could not be built: %w", trimPrefix(err)))
	}
	built, err := e.api.ImageInspect(ctx, id)
	if err != nil {
		return Image{}, fail(ErrImage, fmt.Errorf("the image that was built is gone: %w", trimPrefix(err)))
	}
	return Image{inspected: built, platform: b.Platform}, nil
}

func (e *Engine) build(ctx context.Context, b Build, progress io.Writer) (id string, err error) {
	file, err := b.parse()
	if err != nil {
		return "", err
	}
	if feature, line := file.buildKitFeature(); feature != "" {
		return "", atLine(line, fmt.Errorf("%s needs BuildKit, and gatehouse uses the classic builder; do without it, or run docker build first and name the result as image", feature))
	}
	options := build.ImageBuildOptions{
		Dockerfile: sentDockerfile, Platform: b.Platform.String(), Remove: true, ForceRemove: true,
		BuildArgs: map[string]*string{}, AuthConfigs: map[string]registry.AuthConfig{},
	}
	for name, value := range b.Args {
		options.BuildArgs[name] = &value
	}
	for _, base := range file.bases {
		if pin, ok := b.Pins[base.ref.String()]; ok {
			image, err := e.pullAt(ctx, base.ref, pin, base.platform, progress)
			if err == nil {
				err = file.replace(base, image.inspected.ID)
			}
			if err != nil {
				return "", err
			}
		} else if base.ref.named != nil {
			login, err := e.login(base.ref.named)
			if err != nil {
				return "", err
			}
			options.AuthConfigs[cmp.Or(login.ServerAddress, reference.Domain(base.ref.named))] = login
		}
	}
	file.declare(b.platformArgs())

	sent, sending := io.Pipe()
	defer sent.Close()
	go func() { sending.CloseWithError(b.pack(sending, file.String())) }()
	response, err := e.api.ImageBuild(ctx, sent, options)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	return printProgress(response.Body, progress)
}

func (e *Engine) pullAt(ctx context.Context, ref Reference, pin Pin, platform Platform, progress io.Writer) (Image, error) {
	ref, err := ref.At(pin)
	if err != nil {
		return Image{}, err
	}
	return e.Pull(ctx, ref, platform, progress)
}

// pack writes the context as the archive that the builder wants.
func (b Build) pack(w io.Writer, dockerfile string) error {
	ignored, err := b.ignored()
	if err != nil {
		return err
	}
	folder, err := filepath.EvalSymlinks(b.Context)
	if err != nil {
		return err
	}
	archive := tar.NewWriter(w)
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(folder, path)
		if skip, _ := ignored.MatchesOrParentMatches(name); skip && name != "." {
			if entry.IsDir() && (err != nil || !ignored.Exclusions()) {
				return filepath.SkipDir
			}
			return nil
		}
		if err != nil || name == "." || name == ".dockerignore" {
			return err
		}
		return packEntry(archive, path, name, entry)
	})
	// The builder drops from the context a Dockerfile that .dockerignore names, and that file with it.
	return errors.Join(err,
		packFile(archive, sentDockerfile, dockerfile),
		packFile(archive, ".dockerignore", ".dockerignore\n"+sentDockerfile+"\n"),
		archive.Close())
}

// ignored reads the Dockerfile's own ignore file, or else the context's.
func (b Build) ignored() (*patternmatcher.PatternMatcher, error) {
	file, err := os.Open(b.dockerfile() + ".dockerignore")
	if errors.Is(err, fs.ErrNotExist) {
		file, err = os.Open(filepath.Join(b.Context, ".dockerignore"))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return patternmatcher.New(b.Exclude)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	patterns, err := ignorefile.ReadAll(file)
	if err != nil {
		return nil, err
	}
	return patternmatcher.New(append(patterns, b.Exclude...))
}

func packEntry(archive *tar.Writer, path, name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil || entry.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
		return err
	}
	target, _ := os.Readlink(path)
	header, err := tar.FileInfoHeader(info, target)
	if err != nil {
		return err
	}
	header.Name, header.Uid, header.Gid, header.Uname, header.Gname = name, 0, 0, "", ""
	if err := archive.WriteHeader(header); err != nil || !info.Mode().IsRegular() {
		return err
	}
	content, err := os.Open(path)
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(archive, content)
	return err
}

func packFile(archive *tar.Writer, name, content string) error {
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))}); err != nil {
		return err
	}
	_, err := io.WriteString(archive, content)
	return err
}
