package releasenotes

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// advice is the settings that would excuse whole kinds of finding. None applies by default, since each can
// hide a real omission: some bots write product code, and for some projects the docs are the product.
type advice struct {
	generated bool             // the page seems to be written by a tool, at each release
	docsOrCI  map[*change]bool // the changes that touch only docs, tests or CI, if they are many
	paths     []string         // the entries that would leave those out
	prefix    prefixGuess      // one that gives more sections a tag than the present one does
}

// manyChanges is how many changes a setting has to excuse before it is suggested.
const manyChanges = 3

var (
	// The first group is what an entry of paths would leave out.
	notProduct = regexp.MustCompile(`(?i)^(docs?|documentation|website|examples?|tests?|ci|\.[^/]+)/|` +
		`^(\.[^/]+|[^/]+\.(?:md|rst|adoc))$`)
	// The types of Conventional Commits that generators leave out.
	hiddenType = regexp.MustCompile(`^(build|chore|ci|docs|refactor|style|test)(?:\(.*\))?: `)
)

const generatorFiles = "{release-please-config.json,.release-please-manifest.json,cliff.toml," +
	".releaserc*,.versionrc*,.chglog}"

func (c *comparison) advise(audits []audit) advice {
	a := advice{generated: c.looksGenerated(), docsOrCI: map[*change]bool{}}
	guess, _ := guessPrefix(c.history.otherTags, c.at.page, c.page.byVersion())
	if tagged := c.page.documented(c.from) - len(c.untagged); guess.sections >= tagged {
		a.prefix = guess
	}
	for i, r := range c.releases {
		for _, d := range audits[i].unmet {
			if entries := c.exclusionsFor(d.change); r.checked && len(entries) > 0 {
				a.docsOrCI[d.change], a.paths = true, append(a.paths, entries...)
			}
		}
	}
	if len(a.docsOrCI) < manyChanges {
		a.docsOrCI = nil
	}
	slices.Sort(a.paths)
	a.paths = slices.Compact(a.paths)
	return a
}

// exclusionsFor returns the entries of paths that would excuse a change, if it touches only docs, tests or CI.
func (c *comparison) exclusionsFor(ch *change) []string {
	var entries []string
	for _, file := range ch.files {
		if !c.product.has(file.path) {
			continue
		}
		m := notProduct.FindStringSubmatch(strings.TrimPrefix(file.path, c.at.folder+"/"))
		if m == nil || !workspace.Within(file.path, c.at.folder) {
			return nil
		}
		name := m[1] + m[2]
		switch {
		case name[0] == '.' && name != ".github":
			name = ".*"
		case m[2] != "":
			name = "*" + path.Ext(name)
		}
		entries = append(entries, "'!"+name+"'")
	}
	return entries
}

// looksGenerated reports whether nobody adds entries between releases, and a tool seems to write them.
func (c *comparison) looksGenerated() bool {
	next := c.inPreparation()
	if next.version.numbered || next.fragments.folder != "" || next.section != nil && !next.section.empty() {
		return false
	}
	folder := os.DirFS(filepath.Join(c.at.repo.top, c.at.folder))
	if found, _ := doublestar.Glob(folder, generatorFiles); len(found) > 0 {
		return true
	}
	// Generators link to commits, and keep no section for what is to come.
	return next.section == nil && (len(c.page.sections[0].commits()) > 0 || len(next.possibleFindings()) >= manyChanges)
}

// about returns a remark that suggests the narrowest setting that would excuse a change, or "" if none would.
func (a advice) about(r *release, c *change) string {
	byBot := !slices.ContainsFunc(c.own, func(own *commit) bool { return !strings.Contains(own.author, "[bot]") })
	switch m := hiddenType.FindStringSubmatch(c.title); {
	case c.entry == entryLost:
		return ""
	case byBot:
		return "; if bots need no entries, set ignore: ['[bot]']"
	case a.docsOrCI[c]:
		return fmt.Sprintf("; if docs, tests and CI need no entries, set paths: [%s]", strings.Join(a.paths, ", "))
	case a.generated && r.tag == nil:
		return "; if the page is written at each release, set written: at-release"
	case m != nil:
		return fmt.Sprintf("; if such commits need no entries, set ignore: ['^%s']", m[1])
	}
	return ""
}
