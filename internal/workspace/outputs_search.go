package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// An OutputSearch finds the files that a gate's steps write where its outputs are declared.
type OutputSearch struct {
	dir      Dir
	patterns []string
	inputs   Inputs
	before   map[string]File
}

// SearchOutputs returns a search that takes all that the patterns match. inputs are those of the gate's copy.
func (d Dir) SearchOutputs(patterns []string, inputs Inputs) OutputSearch {
	return OutputSearch{d, patterns, inputs, map[string]File{}}
}

// OnlyNew notes what the patterns match already. That is no output unless it is written again, or is an input
// that git does not ignore.
func (s OutputSearch) OnlyNew() {
	includes, _ := SplitPatterns(s.patterns)
	for _, pattern := range includes {
		_ = s.walk(pattern, func(name string, _ fs.FileMode) error { // Find meets the same error
			s.before[name] = s.dir.lstat(name)
			return nil
		})
	}
}

// IsPlaceholder reports whether a file is there only so that git has its folder.
func IsPlaceholder(name string) bool {
	return slices.Contains([]string{".gitkeep", ".keep", ".gitignore"}, path.Base(name))
}

// Made is what an [OutputSearch] found.
type Made struct {
	// Names is sorted. It holds files, links and folders.
	Names []string
	// Unmatched lists the entries that match no new file or link, and Stale the files that are not new.
	Unmatched, Stale []string
}

// Find returns the outputs. mount is where a container saw the root. The error is in the user's terms.
func (s OutputSearch) Find(mount string) (made Made, _ error) {
	includes, _ := SplitPatterns(s.patterns)
	var bytes int64
	for _, pattern := range includes {
		matched := false
		err := s.walk(pattern, func(name string, kind fs.FileMode) error {
			file := s.dir.lstat(name)
			old := file == s.before[name]
			switch {
			case old && (kind.IsDir() || IsPlaceholder(name)):
				return nil
			case old && (!s.inputs.Has(name) || s.inputs.IsIgnored(name)):
				made.Stale = append(made.Stale, name)
				return nil
			case kind&^(fs.ModeDir|fs.ModeSymlink) != 0:
				return fmt.Errorf("%s is a pipe, socket or device; leave it out with !%[1]s", name)
			case kind == fs.ModeSymlink:
				if err := s.dir.checkOutputLink(name, mount); err != nil {
					return err
				}
			}
			made.Names, bytes = append(made.Names, name), bytes+file.Version.Size
			matched = matched || !old && !kind.IsDir()
			if len(made.Names) > mostInputs || bytes > mostInputBytes { // they are to be another gate's inputs
				return fmt.Errorf("with %s, they are past the limit of %d files or %d GiB; "+
					"name fewer, or leave some out with a ! entry", name, mostInputs, mostInputBytes>>30)
			}
			return nil
		})
		if err != nil {
			return Made{}, err
		}
		if !matched {
			made.Unmatched = append(made.Unmatched, pattern)
		}
	}
	slices.Sort(made.Names)
	slices.Sort(made.Stale)
	made.Names, made.Stale = slices.Compact(made.Names), slices.Compact(made.Stale)
	return made, nil
}

// walk visits all that one entry matches. It follows no link.
func (s OutputSearch) walk(pattern string, visit func(name string, kind fs.FileMode) error) error {
	start := Base(pattern)
	if !s.dir.lacks(pattern) {
		start = pattern // a name with a bracket in it, and no glob
	}
	if folder := s.dir.Path(path.Dir(start)); !s.dir.lacks(start) && RealPath(folder) != folder {
		return fmt.Errorf("%s lies behind a link; name the place that the link leads to", start)
	}
	_, excludes := SplitPatterns(s.patterns)
	return filepath.WalkDir(s.dir.Path(start), func(full string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(full, s.dir.Root+"/")
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return fmt.Errorf("%s cannot be read (%w)", name, Cause(err))
		case full == s.dir.Root:
			return nil
		}
		leftOut := name == s.dir.Reports || name == s.dir.Cache || path.Base(name) == ".git" ||
			slices.ContainsFunc(excludes, func(exclude string) bool { return Covers(exclude, name) })
		switch {
		case !leftOut && Covers(pattern, name):
			return visit(name, entry.Type())
		case entry.IsDir() && (leftOut || !mayHoldMatch(pattern, name)):
			return fs.SkipDir
		}
		return nil
	})
}

func (d Dir) checkOutputLink(name, mount string) error {
	target, err := d.linkTarget(name, name)
	if err != nil {
		return fmt.Errorf("%s cannot be read (%w)", name, Cause(err))
	}
	inside := mount != "" && Within(path.Clean(target), mount)
	if !filepath.IsAbs(target) {
		end := RealPath(d.Path(name))
		inside = filepath.IsLocal(path.Join(path.Dir(name), target)) && (end == "" || Inside(d.Root, end))
	}
	if !inside {
		return fmt.Errorf("%s is a link to %s, outside the root; "+
			"have the gate write a file in its place, or leave it out with !%[1]s", name, target)
	}
	return nil
}
