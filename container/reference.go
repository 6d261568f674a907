package container

import (
	"fmt"
	"regexp"
	"runtime"

	"github.com/distribution/reference"
	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

// A Reference names an image: by tag, by digest, or by its id in the local engine.
type Reference struct {
	named reference.Named // nil for a bare id
	// pin is the digest or id. layers stands in for it where an image has never been in a registry.
	pin, layers digest.Digest
	tag         string
}

// ParseReference reads a reference as people write it, such as python:3.12. No tag means latest.
func ParseReference(text string) (Reference, error) {
	if id, err := digest.Parse(text); err == nil {
		return Reference{pin: id}, nil
	}
	named, err := reference.ParseNormalizedNamed(text)
	if err != nil {
		return Reference{}, fmt.Errorf("%q is no image reference (%w); write it like python:3.12", text, err)
	}
	r := Reference{named: reference.TrimNamed(named)}
	if pinned, ok := named.(reference.Digested); ok {
		r.pin = pinned.Digest()
	}
	if tagged, ok := reference.TagNameOnly(named).(reference.Tagged); ok {
		r.tag = tagged.Tag()
	}
	return r, nil
}

// String returns the short form that people write.
func (r Reference) String() string {
	if r.named == nil {
		return r.pin.String()
	}
	text := reference.FamiliarString(r.named)
	if r.tag != "" {
		text += ":" + r.tag
	}
	if r.pin != "" {
		text += "@" + r.pin.String()
	}
	return text
}

// Pinned reports whether the reference can only ever mean one image.
func (r Reference) Pinned() bool { return r.pin != "" || r.layers != "" }

// Floating reports whether the reference names no version at all: it is unpinned, and latest or untagged.
func (r Reference) Floating() bool { return !r.Pinned() && r.tag == "latest" }

// A Pin fixes what a tag means. It has one of the two.
type Pin struct {
	// Digest is the registry's, and covers all the image's platforms.
	Digest string
	// Layers is the chain id of the layers of an image that exists only locally.
	Layers string
}

// Pin returns what fixes the reference, which is zero if nothing does.
func (r Reference) Pin() Pin { return Pin{Digest: r.pin.String(), Layers: r.layers.String()} }

// At returns the reference, fixed by a pin.
func (r Reference) At(pin Pin) (Reference, error) {
	var err error
	if pin.Layers != "" {
		r.layers, err = digest.Parse(pin.Layers)
	} else {
		r.pin, err = digest.Parse(pin.Digest)
	}
	return r, err
}

// locator returns the full name for the engine's API: by id, by digest, or else by tag.
func (r Reference) locator() string {
	switch {
	case r.named == nil:
		return r.pin.String()
	case r.pin != "":
		return r.named.Name() + "@" + r.pin.String()
	default:
		return r.named.Name() + ":" + r.tag
	}
}

var platformForm = regexp.MustCompile(`^(linux)/([a-z0-9_]+)(?:/([a-z0-9.]+))?$`)

// A Platform is a system and a processor. The zero value is the engine's own.
type Platform struct{ spec *ocispec.Platform }

// ownPlatform is the engine's. It runs on this machine, so it has this program's processor.
var ownPlatform = Platform{&ocispec.Platform{OS: "linux", Architecture: runtime.GOARCH}}

// ParsePlatform reads a platform such as linux/amd64 or linux/arm/v7.
func ParsePlatform(text string) (Platform, error) {
	parts := platformForm.FindStringSubmatch(text)
	if parts == nil {
		return Platform{}, fmt.Errorf("%q is no platform; write it like linux/amd64 or linux/arm/v7", text)
	}
	spec := &ocispec.Platform{OS: parts[1], Architecture: parts[2], Variant: parts[3]}
	switch spec.Architecture {
	case "x86_64":
		spec.Architecture = "amd64"
	case "aarch64":
		spec.Architecture = "arm64"
	}
	return Platform{spec}, nil
}

func (p Platform) String() string {
	switch {
	case p.spec == nil:
		return ""
	case p.spec.Variant == "":
		return p.spec.OS + "/" + p.spec.Architecture
	default:
		return p.spec.OS + "/" + p.spec.Architecture + "/" + p.spec.Variant
	}
}

// fits reports whether an image of that architecture is for the platform. An empty variant matches any.
func (p Platform) fits(architecture, variant string) bool {
	if p.spec == nil {
		return true
	}
	return p.spec.Architecture == architecture && (p.spec.Variant == variant || p.spec.Variant == "" || variant == "")
}
