package scaffold

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A gate's inputs are the whole root, less what it is known not to read. So a file that is added later is among them.

const prose = "*.{md,markdown,rst,adoc}"

// docFolders hold text for people, and the settings of GitHub.
var docFolders = []string{".github", ".changeset", "changelog.d", "newsfragments", "doc", "docs"}

func (d *Draft) chooseInputs() {
	for i := range d.Projects {
		p := &d.Projects[i]
		read := p.namesRead()
		// A link must not lead to what is left out, and keeping that may keep more links.
		for known := -1; known < len(read); {
			known, p.Inputs = len(read), p.inputs(d.Projects, read)
			for link, target := range p.repo.links {
				if workspace.Selects(p.Inputs, link) && !workspace.Selects(p.Inputs, target) {
					read.addPaths(target)
				}
			}
		}
		p.Placeholders = p.placeholders()
	}
}

// inputs returns the root, with an exclusion for all that is not the project's to read.
func (p Project) inputs(all []Project, read names) []string {
	unread := []string{literal(p.repo.manifest)}
	if p.finds() == everyFile {
		unread = append(unread, ".github/workflows/gatehouse*")
	} else {
		for _, f := range slices.Compact([]*folder{p.Top(), p.folder}) {
			unread = slices.Concat(unread, p.unreadFolders(f, read), unreadProse(f, read))
		}
	}
	for _, other := range all {
		if glob := other.Glob("."); p.isApartFrom(other.folder, read) && !slices.Contains(unread, glob) {
			unread = append(unread, glob)
		}
	}
	if p.kind.language == node && p.NodeTop().Has(".pnp.*") { // the gate installs with another linker
		unread = append(unread, p.NodeTop().Glob(".pnp.*"))
	}
	for _, link := range slices.Sorted(maps.Keys(p.repo.links)) {
		if !filepath.IsLocal(p.repo.links[link]) {
			unread = append(unread, literal(link))
		}
	}
	inputs := []string{"."}
	for _, glob := range unread {
		inputs = append(inputs, "!"+glob)
	}
	return inputs
}

// isApartFrom reports whether a folder lies beside the project's, is not named by it, and has nothing in its language.
func (p Project) isApartFrom(f *folder, read names) bool {
	l := p.kind.language
	return !overlap(p.Dir, f.Dir) && !read[path.Base(f.Dir)] &&
		!slices.ContainsFunc([]string{l.sources, l.buildFiles, l.packaging}, f.hasBelow)
}

// finds returns a glob for the files that the gate's tool picks up by itself, in any folder.
func (p Project) finds() string {
	switch {
	case p.kind.template == "eslint" && p.Find("package.json", `eslint(?:/|-plugin-)(markdown|mdx)"`) != "":
		return everyFile
	case p.kind.language == python && strings.Contains(p.pathsInPythonSettings(), "--doctest-modules"):
		return python.sources
	}
	return cmp.Or(p.kind.finds, p.kind.language.sources)
}

// unreadFolders returns globs for the docs in a folder. Where those hold what the tool finds, it is only their prose.
func (p Project) unreadFolders(f *folder, read names) (globs []string) {
	for _, name := range docFolders {
		switch {
		case read[name] || read[anyProse] && f.child(name) != nil || workspace.Within(p.Dir, f.Path(name)):
		case f.holdsAnywhere(name, p.finds()) || f.holdsAnywhere(name, p.kind.language.buildFiles):
			globs = append(globs, f.Glob(name+"/**/"+prose))
		case f.holds(name) || name == ".github" && f.parent == nil && p.repo.root == ".": // init is about to make it
			globs = append(globs, f.Glob(name))
		case name == "docs" && f.parent == nil && !read[anyProse]: // one that is added may hold code too
			globs = append(globs, f.Glob(name+"/**/"+prose))
		}
	}
	return globs
}

// unreadProse returns a glob for all the prose in a folder or, if some is read, the names of the rest.
func unreadProse(f *folder, read names) (globs []string) {
	all := f.Files(prose)
	switch {
	case read[anyProse]:
		return nil
	case !slices.ContainsFunc(all, func(name string) bool { return read[name] }):
		return []string{f.Glob(prose)}
	}
	for _, name := range all {
		if !read[name] {
			globs = append(globs, f.Glob(literal(name)))
		}
	}
	return globs
}

// names is a set of the names of files and folders.
type names map[string]bool

// anyProse is among the names where prose is searched for by a glob.
const anyProse = prose

var (
	address = regexp.MustCompile(`\w+://\S+`)
	element = regexp.MustCompile(`[\pL\pN_.*-]+`)
	// quotedPath matches a string with no space in it, or what Go embeds.
	quotedPath  = regexp.MustCompile(`"[^"\s]+"|'[^'\s]+'|//go:embed .*|[(=,] ?\x60[^\x60\s]+\x60`)
	commentLine = regexp.MustCompile(`(?m)^\s*(?://[^g]|#\s|\*\s).*`)
)

// addPaths adds each element of the paths in a text.
func (n names) addPaths(text string) {
	for _, name := range element.FindAllString(address.ReplaceAllString(text, ""), -1) {
		if n[name] = true; strings.HasPrefix(name, "*") && doublestar.MatchUnvalidated(prose, name) {
			n[anyProse] = true
		}
	}
}

// notRun matches the scripts of other tools, which name what no gate reads.
const notRun = "{setup.py,noxfile.py,tasks.py,conf.py,eslint.config.*,.eslintrc.*,prettier.config.*}"

// namesRead returns those that the project's source and build files have. That is more than they read.
func (p Project) namesRead() names {
	read, l := names{}, p.kind.language
	if p.kind.role != runsTests && l != golang && p.kind.role != checksTypes { // it runs nothing of the project's
		return read
	}
	read.addPaths(p.Command())
	for _, f := range p.all() {
		if slices.Contains(docFolders, path.Base(f.Dir)) && f != p.folder {
			continue
		}
		for _, name := range f.Files(l.sources) {
			if !doublestar.MatchUnvalidated(notRun, name) && p.kind.role != checksTypes {
				code := commentLine.ReplaceAllString(f.read(name), "")
				read.addPaths(strings.Join(quotedPath.FindAllString(code, -1), " "))
			}
		}
		for _, name := range f.Files(l.buildFiles) {
			read.addPaths(commentLine.ReplaceAllString(f.read(name), ""))
		}
		if l == python {
			read.addPaths(f.pathsInPythonSettings())
		}
	}
	return read
}

// placeholders returns the prose that the inputs leave out, and that a Python package takes its description from.
func (p Project) placeholders() (paths []string) {
	named := names{}
	for _, f := range p.all() {
		for _, name := range f.Files(pythonPackaging) {
			named.addPaths(f.read(name))
		}
	}
	for _, f := range slices.Compact([]*folder{p.Top(), p.folder}) {
		for _, name := range f.Files(prose) {
			if file := f.Path(name); named[name] && !workspace.Selects(p.Inputs, file) {
				fromProject, _ := filepath.Rel(p.Dir, file)
				paths = append(paths, fromProject)
			}
		}
	}
	return paths
}
