// Package lockfile reads and writes gatehouse.lock, which fixes what each image tag means.
package lockfile

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// Name is the file's name, beside the manifest.
const Name = "gatehouse.lock"

const (
	version  = 1
	maxBytes = 1 << 20
)

// A Lock maps the short form of each tag to its pin.
type Lock struct {
	Pins map[string]container.Pin
	// SHA256 is that of the file as it was read.
	SHA256 string
}

type document struct {
	Version int              `yaml:"version"`
	Images  map[string]entry `yaml:"images"`
}

type entry struct {
	Digest string `yaml:"digest"`
	Layers string `yaml:"layers"`
}

// Read returns the lock at path, or nil if there is none. It returns an error if the file cannot be read or parsed,
// and one that wraps [ErrNewer] if a later release wrote it.
func Read(path string) (*Lock, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, err
	}
	return parse(content)
}

// ErrNewer marks a lock that only a later release can read, and that must not be written over.
var ErrNewer = errors.New("update gatehouse")

func parse(content []byte) (*Lock, error) {
	var doc document
	err := yaml.Unmarshal(content, &doc)
	switch {
	case doc.Version > version:
		return nil, fmt.Errorf("is of version %d, and this release reads up to %d; %w", doc.Version, version, ErrNewer)
	case len(content) > maxBytes:
		return nil, broken("it is larger than 1 MiB")
	case bytes.Contains(content, []byte("\n<<<<<<<")):
		return nil, broken("it holds a merge conflict")
	case err != nil:
		return nil, broken(err.Error())
	case doc.Version < 1:
		return nil, broken("it has no version")
	}
	lock := &Lock{Pins: map[string]container.Pin{}, SHA256: fmt.Sprintf("%x", sha256.Sum256(content))}
	for name, e := range doc.Images {
		pin := container.Pin(e)
		ref, err := container.ParseReference(name)
		if err == nil {
			_, err = ref.At(pin)
		}
		if err != nil {
			return nil, broken(fmt.Sprintf("%s: %v", name, err))
		}
		lock.Pins[ref.String()] = pin
	}
	return lock, nil
}

func broken(why string) error {
	return fmt.Errorf("is unreadable (%s); fix it, or write a new one with gatehouse pin --update", why)
}

// Write replaces the lock at path. It is sorted, with two lines for each image, so that a change is easy to review.
func Write(path string, pins map[string]container.Pin) error {
	var text bytes.Buffer
	text.WriteString("# Written by gatehouse pin. Commit it, and move the pins with gatehouse pin --update.\n")
	fmt.Fprintf(&text, "version: %d\nimages:\n", version)
	for _, name := range slices.Sorted(maps.Keys(pins)) {
		if pin := pins[name]; pin.Layers != "" {
			fmt.Fprintf(&text, "  %q:\n    layers: %s\n", name, pin.Layers)
		} else {
			fmt.Fprintf(&text, "  %q:\n    digest: %s\n", name, pin.Digest)
		}
	}
	return workspace.WriteFile(path, text.Bytes())
}
