package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// Inputs is the files of a tree that one gate may read.
type Inputs struct {
	// Names is sorted. It holds files and links, and folders that are to be there even if empty.
	Names []string
	// Others names the rest of the project's files.
	Others []string
}

// An InputQuery says what a gate declares.
type InputQuery struct {
	// Patterns are folders, files and globs. What git ignores is left out, unless an entry with no wildcard is itself ignored.
	Patterns []string
	// Whole names paths to take with all that they hold.
	Whole []string
	// Scratch is the run's own folder, which is never taken.
	Scratch string
}

// Inputs lists what a query takes. Its error says what is wrong in the user's terms.
func (t Tree) Inputs(ctx context.Context, q InputQuery) (Inputs, error) {
	l := inputLister{Tree: t, InputQuery: q}
	includes, excludes := SplitPatterns(q.Patterns)
	project, err := l.projectFiles(ctx, ".")
	if err != nil {
		return Inputs{}, err
	}
	ignored := l.ignored(ctx, includes)
	var in Inputs
	for _, pattern := range includes {
		candidates := project
		if slices.Contains(ignored, pattern) || l.ignoredFromWithin(ctx, pattern, project) {
			if candidates, err = l.walk(pattern); err != nil {
				return in, err
			}
		}
		found, err := l.matching(pattern, excludes, candidates)
		if err != nil {
			return in, err
		}
		in.Names = append(in.Names, found...)
	}
	for _, name := range q.Whole {
		if inRepository(name) {
			return in, fmt.Errorf("the mount %s would be empty, %s", name, noRepository)
		}
		found, err := l.walk(name)
		if err != nil {
			return in, err
		}
		in.Names = append(append(in.Names, name), found...)
	}
	slices.Sort(in.Names)
	in.Names = slices.Compact(in.Names)
	in.Others = slices.DeleteFunc(project, in.Has)
	return in, l.checkLinks(in)
}

// Has reports whether a name is among the inputs.
func (in Inputs) Has(name string) bool {
	_, found := slices.BinarySearch(in.Names, name)
	return found
}

// HasBelow reports whether a folder holds an input.
func (in Inputs) HasBelow(folder string) bool {
	i, _ := slices.BinarySearch(in.Names, folder+"/")
	return folder == "." || i < len(in.Names) && Within(in.Names[i], folder)
}

type inputLister struct {
	Tree
	InputQuery
	// links holds the links that were met, and uninitialised the submodules with no files.
	links, uninitialised []string
}

func (l *inputLister) withholds(name string) bool {
	return path.Base(name) == ".git" || l.Cache != "" && Within(name, l.Cache) || l.Scratch != "" && Within(name, l.Scratch)
}

// projectFiles lists the files below a folder that git does not ignore, those of submodules too. Without git, it lists all.
func (l *inputLister) projectFiles(ctx context.Context, dir string) (names []string, err error) {
	var listed []string
	if git.Exists(l.Path(dir)) {
		if listed, err = git.Files(ctx, l.Path(dir)); err != nil {
			return nil, err
		}
	}
	if len(listed) == 0 || listed[0] == "./" { // the root may lie in a folder that a repository around it ignores
		names, err = l.walk(dir)
		return slices.DeleteFunc(names, func(name string) bool { return Within(name, l.Reports) }), err
	}
	for _, entry := range listed {
		name := path.Join(dir, entry)
		if l.withholds(name) || Within(name, l.Reports) {
			continue
		}
		switch info, err := os.Lstat(l.Path(name)); {
		case err != nil && !errors.Is(err, fs.ErrPermission): // deleted, and not yet committed
		case err != nil || !info.IsDir():
			names = l.add(names, name, info)
		case git.Top(l.Path(name)) == l.Path(name):
			below, err := l.projectFiles(ctx, name)
			if err != nil {
				return nil, err
			}
			names = append(names, below...)
		case !slices.ContainsFunc(listed, func(other string) bool { return strings.HasPrefix(other, entry+"/") }):
			l.uninitialised = append(l.uninitialised, name)
		}
	}
	return names, nil
}

// add takes a file or a link, and leaves a pipe or a socket. What cannot be looked at is taken, for the copy to complain of.
func (l *inputLister) add(names []string, name string, info fs.FileInfo) []string {
	switch {
	case info == nil || info.Mode().IsRegular():
	case info.Mode().Type() == fs.ModeSymlink:
		l.links = append(l.links, name)
	default:
		return names
	}
	return append(names, name)
}

// walk lists all files at or below a path.
func (l *inputLister) walk(top string) (names []string, _ error) {
	err := filepath.WalkDir(l.Path(top), func(full string, entry fs.DirEntry, err error) error {
		switch name := l.Name(full); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return fmt.Errorf("%s cannot be read (%w)", name, Cause(err))
		case l.withholds(name) || name == l.Reports && name != top:
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			info, _ := entry.Info()
			names = l.add(names, name, info)
		}
		return nil
	})
	return names, err
}

// ignored returns the entries with no wildcard that name what is otherwise left out.
func (l *inputLister) ignored(ctx context.Context, includes []string) (ignored []string) {
	var existing []string
	for _, name := range includes {
		_, err := os.Lstat(l.Path(name))
		switch dir := l.Path(path.Dir(name)); {
		case err != nil || name == "." || RealPath(dir) != dir:
		case Within(name, l.Reports):
			ignored = append(ignored, name)
		default:
			existing = append(existing, name)
		}
	}
	if len(existing) == 0 || !git.Exists(l.Root) {
		return ignored
	}
	return append(ignored, git.Ignored(ctx, l.Root, existing)...)
}

// ignoredFromWithin reports whether an entry names a folder in which git ignores a file of any name,
// as by a rule such as dist/*, or by the .gitignore that a virtual environment holds.
func (l *inputLister) ignoredFromWithin(ctx context.Context, name string, project []string) bool {
	if slices.ContainsFunc(project, func(file string) bool { return Within(file, name) }) || RealPath(l.Path(name)) != l.Path(name) {
		return false
	}
	return len(git.Ignored(ctx, l.Root, []string{path.Join(name, "any-name")})) > 0
}

// matching returns the candidates that one entry takes. There must be some.
func (l *inputLister) matching(pattern string, excludes, candidates []string) (found []string, _ error) {
	excluded := func(name string) bool {
		return slices.ContainsFunc(excludes, func(x string) bool { return Covers(x, name) })
	}
	for _, module := range l.uninitialised {
		if (Covers(pattern, module) || mayHoldMatch(pattern, module)) && !excluded(module) {
			return nil, fmt.Errorf("the submodule %s is not initialised; run git submodule update --init, or leave it out with !%[1]s", module)
		}
	}
	for _, name := range candidates {
		if Covers(pattern, name) && !excluded(name) {
			found = append(found, name)
		}
	}
	if len(found) == 0 && inRepository(pattern) {
		return nil, fmt.Errorf("%s matches no file, %s", pattern, noRepository)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%s matches no file; fix the entry or, if git ignores the files, name their folder with no wildcard", pattern)
	}
	return found, nil
}

const noRepository = "since a copy never has .git; a gate that needs git cannot have inputs"

func inRepository(name string) bool { return slices.Contains(strings.Split(name, "/"), ".git") }

// checkLinks refuses a link that leads to something which the copy would lack. One that leads nowhere does so in the copy too.
func (l *inputLister) checkLinks(in Inputs) error {
	for _, name := range l.links {
		if !in.Has(name) {
			continue
		}
		target, err := l.linkTarget(name, name)
		if err != nil {
			return fmt.Errorf("%s cannot be read (%w)", name, Cause(err))
		}
		if filepath.IsAbs(target) || !filepath.IsLocal(path.Join(path.Dir(name), target)) {
			return fmt.Errorf("%s is a link to %s, outside the root; leave it out with !%[1]s", name, target)
		}
		if end := RealPath(l.Path(name)); end != "" && !in.Has(l.Name(end)) && !in.HasBelow(l.Name(end)) {
			return fmt.Errorf("%s is a link to %s, which is not among them; add that, or leave the link out with !%[1]s", name, l.Name(end))
		}
	}
	return nil
}

// linkTarget reads a link that is to lie at to in a copy. If it names a place in the root by the root's own path, it is made relative.
func (t Tree) linkTarget(name, to string) (string, error) {
	target, err := os.Readlink(t.Path(name))
	if below, inRoot := strings.CutPrefix(target+"/", t.Root+"/"); inRoot {
		return filepath.Rel(path.Dir(to), path.Clean(below))
	}
	return target, err
}
