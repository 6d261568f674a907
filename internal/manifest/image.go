package manifest

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/lockfile"
)

var buildKeys = []string{"context", "dockerfile", "args"}

func (l *loader) readLock(path string) {
	var err error
	if l.lock, err = lockfile.Read(path); err != nil {
		l.lockBroken = true
		l.errs = append(l.errs, Error{File: path, Line: 1, Column: 1, Message: err.Error()})
	}
	if l.lock != nil {
		l.m.LockSHA256 = l.lock.SHA256
	}
}

func (l *loader) platform(m mapping, c *command.Container) {
	v := m.get("platform")
	if text := v.text(); text != "" {
		var err error
		if c.Platform, err = container.ParsePlatform(text); err != nil {
			v.errorf("%v", err)
		}
	}
}

func (l *loader) image(m mapping, c *command.Container) {
	l.platform(m, c)
	if m.has("build") {
		m.refuse("image", "does not go with build; keep one of the two")
		l.build(m.get("build"), c)
		return
	}
	v := m.require("image", "name an image with its version, such as python:3.12, or build one")
	if c.ImageName = v.text(); c.ImageName == "" {
		return
	}
	ref, err := container.ParseReference(c.ImageName)
	if err != nil {
		v.errorf("%v", err)
		return
	}
	c.Image = ref
	switch pin, ok := l.pin(ref); {
	case ok:
		c.Image, _ = ref.At(pin) // the lock has been checked
	case ref.Pinned() || l.IgnorePins || l.lockBroken:
	case l.lock != nil:
		v.errorf("%s is not in %s; run gatehouse pin", ref, lockfile.Name)
	case ref.Floating():
		v.errorf("%q names no version, so what runs could change on any day; "+
			"give it a version tag or a digest, or run gatehouse pin", c.ImageName)
	default:
		l.notPinned(v, ref)
	}
}

// pin notes that a tag is in use, and returns what the lock has for it.
func (l *loader) pin(ref container.Reference) (container.Pin, bool) {
	if ref.Pinned() {
		return container.Pin{}, false
	}
	if !slices.Contains(l.m.Tags, ref) {
		l.m.Tags = append(l.m.Tags, ref)
	}
	if l.lock == nil {
		return container.Pin{}, false
	}
	pin, ok := l.lock.Pins[ref.String()]
	return pin, ok
}

func (l *loader) notPinned(v value, ref container.Reference) {
	if l.Locked {
		v.errorf("%s is not pinned, and --locked allows no such image; run gatehouse pin, or write its digest", ref)
	} else if !slices.Contains(l.unpinned, ref.String()) {
		l.unpinned = append(l.unpinned, ref.String())
	}
}

func (l *loader) build(v value, c *command.Container) {
	b := &container.Build{Pins: map[string]container.Pin{}}
	c.Build = b
	errsBefore := len(l.errs)
	var context, dockerfile string
	if v.is(yaml.ScalarNode) {
		context = v.local()
	} else {
		m := v.fields(buildKeys...)
		context, dockerfile = m.get("context").local(), m.get("dockerfile").local()
		b.Args = m.get("args").mapping().texts()
	}
	if len(l.errs) > errsBefore {
		return
	}
	context = cmp.Or(context, ".")
	b.Context = context
	// The reports change with every run, and would spoil the builder's cache.
	if reports, err := filepath.Rel(context, l.reports); err == nil && filepath.IsLocal(reports) {
		b.Exclude = []string{reports}
	}
	// The Dockerfile's path is tried from the root, like every other path, and then from the context, as Docker does.
	places := []string{path.Join(context, cmp.Or(dockerfile, "Dockerfile"))}
	if dockerfile != "" {
		places = slices.Insert(places, 0, dockerfile)
	}
	for _, place := range places {
		b.Dockerfile, c.ImageName = place, "built from "+place
		if bases, err := c.BuildIn(l.m.Root).Bases(); !errors.Is(err, fs.ErrNotExist) {
			l.pinBases(v, b, bases, err)
			return
		}
	}
	v.errorf("there is no %s to build from", places[0])
}

func (l *loader) pinBases(v value, b *container.Build, bases []container.Reference, err error) {
	if err != nil {
		v.errorf("%v", err)
	}
	for _, ref := range bases {
		if pin, ok := l.pin(ref); ok {
			b.Pins[ref.String()] = pin
		} else if !ref.Pinned() && !l.IgnorePins && !l.lockBroken {
			l.notPinned(v, ref)
		}
	}
}
