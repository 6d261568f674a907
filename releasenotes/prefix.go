package releasenotes

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A tagPrefix is what precedes the version in a release's tag. A "v" may always follow it.
type tagPrefix string

// tag reads the name of a tag, which must have the prefix.
func (p tagPrefix) tag(name string) (parsedVersion, bool) {
	rest, ok := strings.CutPrefix(name, string(p))
	if !ok {
		return parsedVersion{}, false
	}
	return parseVersion(rest)
}

// word reads a version that a person wrote, with or without the prefix.
func (p tagPrefix) word(text string) (parsedVersion, bool) {
	if s, ok := p.tag(text); ok {
		return s, true
	}
	return parseVersion(text)
}

// setting parses a version in a Config. It returns the zero version for "", and an error for what is no version.
func (p tagPrefix) setting(text string) (version, error) {
	s, ok := p.word(text)
	if !ok && text != "" {
		return version{}, fmt.Errorf("%q is not a version such as 1.2.0", text)
	}
	return s.version, nil
}

var dottedNumber = regexp.MustCompile(`(?:\d+!)?\d+(?:\.\d+)+`)

// splitTag returns the prefix under which a tag would be a release. It never divides a number.
func splitTag(name string) (tagPrefix, parsedVersion, bool) {
	for _, span := range dottedNumber.FindAllStringIndex(name, -1) {
		if s, ok := parseVersion(name[span[0]:]); ok {
			return tagPrefix(name[:span[0]]), s, true
		}
	}
	return "", parsedVersion{}, false
}

// A prefixGuess is a prefix that other tags have.
type prefixGuess struct {
	prefix   tagPrefix
	example  string
	sections int // how many sections have a tag with it
	inPath   int // 1 if its component is a folder on the way to the page
}

// guessPrefix finds, among the prefixes of the tags, the one that fits the page best.
func guessPrefix(tags []string, pagePath string, sections map[version]*section) (prefixGuess, bool) {
	guesses := map[tagPrefix]prefixGuess{}
	for _, name := range tags {
		prefix, s, ok := splitTag(name)
		if !ok {
			continue
		}
		g := guesses[prefix]
		if sections[s.version] != nil {
			g.sections++
		}
		if sections[s.version] != nil || g.sections == 0 {
			g.prefix, g.example = prefix, name
		}
		if component := prefix.component(); component != "" && strings.Contains("/"+pagePath, "/"+component+"/") {
			g.inPath = 1
		}
		guesses[prefix] = g
	}
	if len(guesses) == 0 {
		return prefixGuess{}, false
	}
	return slices.MaxFunc(slices.Collect(maps.Values(guesses)), func(a, b prefixGuess) int {
		return cmp.Or(
			min(a.sections, a.inPath)-min(b.sections, b.inPath),
			a.sections-b.sections,
			a.inPath-b.inPath,
			cmp.Compare(a.prefix, b.prefix),
		)
	}), true
}

// setting returns the advice on tag_prefix that would make the example tag a release.
func (g prefixGuess) setting() string {
	if g.prefix == "" {
		return "remove tag_prefix"
	}
	return "set tag_prefix to " + string(g.prefix)
}

// component returns the name in a prefix: api for api/v, api-v and api@, and for @acme/api@.
func (p tagPrefix) component() string {
	name := string(p)
	if rest := strings.TrimSuffix(name, "v"); rest == "" || strings.ContainsAny(rest[len(rest)-1:], "/-_@") {
		name = rest
	}
	name = strings.TrimRight(name, "/-_@")
	if strings.HasPrefix(name, "@") {
		return path.Base(name)
	}
	return name
}

// componentFolder returns the folder of a monorepo that the releases are of, or "" if they are of the whole
// repository. A wrong guess would excuse real changes, so it takes three signs: other things are released
// from the repository too, the prefix names the folder, and the folder holds more than documentation.
func componentFolder(top, page string, prefix tagPrefix, otherTags []string) string {
	name := prefix.component()
	othersAreReleased := slices.ContainsFunc(otherTags, func(tag string) bool {
		other, _, ok := splitTag(tag)
		return ok && other.component() != name
	})
	if name == "" || !othersAreReleased {
		return ""
	}

	var candidates []string
	for dir := path.Dir(page); dir != "."; dir = path.Dir(dir) {
		if strings.HasSuffix("/"+dir, "/"+name) {
			candidates = append(candidates, dir)
		}
	}
	for _, dir := range append(candidates, name) {
		if holdsProduct(top, dir) {
			return dir
		}
	}
	return ""
}

func holdsProduct(top, dir string) bool {
	if parts := strings.Split(dir, "/"); slices.Contains(parts, "doc") || slices.Contains(parts, "docs") {
		return false
	}
	// A folder that cannot be read has no entries, and so narrows nothing.
	entries, _ := fs.ReadDir(os.DirFS(top), dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return !strings.EqualFold(path.Ext(e.Name()), ".md")
	})
}
