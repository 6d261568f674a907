package releasenotes

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"
)

// A version is what the spellings of one release share: 1.2, v1.2.0 and 1.2.0.0 are equal, and so are
// 1.2.0rc1 and 1.2.0-rc.1. Semver and PEP 440 are read into one order, since one project may use both.
// The zero version stands for Unreleased or for no version, and is below all others.
type version struct {
	numbered  bool
	epoch     uint64
	parts     [4]uint64
	pre       string // as semver writes it: -rc.1
	post, dev uint64 // one more than the number of .postN and .devN; 0 if there is none
}

func (v version) String() string {
	if !v.numbered {
		return ""
	}
	text := fmt.Sprintf("%d.%d.%d", v.parts[0], v.parts[1], v.parts[2])
	if v.epoch > 0 {
		text = fmt.Sprintf("%d!%s", v.epoch, text)
	}
	if v.parts[3] > 0 {
		text += fmt.Sprintf(".%d", v.parts[3])
	}
	text += v.pre
	if v.post > 0 {
		text += fmt.Sprintf(".post%d", v.post-1)
	}
	if v.dev > 0 {
		text += fmt.Sprintf(".dev%d", v.dev-1)
	}
	return text
}

func (v version) compare(w version) int {
	switch {
	case v == w:
		return 0
	case !v.numbered:
		return -1
	case !w.numbered:
		return 1
	}
	if order := cmp.Or(cmp.Compare(v.epoch, w.epoch), slices.Compare(v.parts[:], w.parts[:])); order != 0 {
		return order
	}
	// With no .devN, dev-1 wraps around to the highest number: a release follows its development releases.
	return cmp.Or(semver.Compare(v.stage(), w.stage()), cmp.Compare(v.post, w.post), cmp.Compare(v.dev-1, w.dev-1))
}

// stage returns a semver that orders the pre-releases of one version. 1.0.dev1 comes before them all.
func (v version) stage() string {
	if v.dev > 0 && v.pre == "" && v.post == 0 {
		return "v0.0.0-0"
	}
	return "v1.0.0" + v.pre
}

func (v version) below(w version) bool { return v.compare(w) < 0 }

// final reports whether v has no suffix: it is no pre-release, post-release or development release.
func (v version) final() bool { return v.pre == "" && v.post == 0 && v.dev == 0 }

// series returns 1.9.0 for every 1.9.x.
func (v version) series() version {
	return version{numbered: v.numbered, epoch: v.epoch, parts: [4]uint64{v.parts[0], v.parts[1]}}
}

// A shape is how a version is written, where that decides whether a tag or a heading is a release.
type shape int

const (
	full    shape = iota // 1.9.0 or 1.9.0.1
	twoPart              // 1.9, which stands for 1.9.0
	dated                // 2026-01-31 or 20260131, which stand for 2026.1.31
)

// A parsedVersion is a version as a tag or a heading has it.
type parsedVersion struct {
	version version
	text    string // without its prefix
	shape   shape
}

var (
	versionSyntax = regexp.MustCompile(`^[vV]?((?:(\d{1,18})!)?(\d{1,18}(?:\.\d{1,18}){1,3})` +
		`([^+\d][^+]*)?(?:\+[0-9A-Za-z.+-]+)?)$`)
	dateSyntax = regexp.MustCompile(`^[vV]?(((?:19|20)\d\d)-?(0[1-9]|1[0-2])-?([0-3]\d)(?:[.-](\d{1,9}))?)$`)
	// A single letter needs its number, since 1.1.1a comes after 1.1.1 in the projects that have it.
	pep440Suffix = regexp.MustCompile(`(?i)^` +
		`(?:[-_.]?(?:(alpha|beta|rc|preview|pre)[-_.]?(\d{0,18})|([abc])[-_.]?(\d{1,18})))?` +
		`(?:[-_.]?(post)[-_.]?(\d{0,18}))?(?:[-_.]?(dev)[-_.]?(\d{0,18}))?$`)
	stageNames = map[string]string{"a": "alpha", "b": "beta", "c": "rc"}
)

func parseVersion(text string) (parsedVersion, bool) {
	if m := dateSyntax.FindStringSubmatch(text); m != nil {
		v := version{numbered: true, parts: [4]uint64{number(m[2]), number(m[3]), number(m[4]), number(m[5])}}
		return parsedVersion{v, m[1], dated}, true
	}
	m := versionSyntax.FindStringSubmatch(text)
	if m == nil {
		return parsedVersion{}, false
	}
	s := parsedVersion{version: version{numbered: true, epoch: number(m[2])}, text: m[1]}
	parts := strings.Split(m[3], ".")
	for i, part := range parts {
		s.version.parts[i] = number(part)
	}
	if len(parts) == 2 {
		s.shape = twoPart
	}
	if !s.version.setSuffix(m[4]) {
		return parsedVersion{}, false
	}
	return s, true
}

// setSuffix reads what follows the numbers, by PEP 440 or else by semver, and reports whether it could.
func (v *version) setSuffix(suffix string) bool {
	m := pep440Suffix.FindStringSubmatch(suffix)
	if m == nil {
		v.pre = suffix
		return suffix[0] == '-' && semver.IsValid(v.stage())
	}
	if name := strings.ToLower(m[1] + m[3]); name != "" {
		v.pre = "-" + cmp.Or(stageNames[name], name)
	}
	if digits := m[2] + m[4]; digits != "" {
		v.pre += fmt.Sprintf(".%d", number(digits))
	}
	if m[5] != "" {
		v.post = number(m[6]) + 1
	}
	if m[7] != "" {
		v.dev = number(m[8]) + 1
	}
	return true
}

// number returns the value of digits that a pattern has matched, or 0 for "".
func number(digits string) uint64 {
	n, _ := strconv.ParseUint(digits, 10, 64)
	return n
}
