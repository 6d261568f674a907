package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// An OutputSearch finds the files that a gate's steps write where its outputs are declared.
type OutputSearch struct {
	dir      Dir
	patterns []string
	before   map[string]File
}

// SearchOutputs notes what the patterns match already. That is no output unless it is written again or, in a gate's
// copy, is an input that git does not ignore.
func (d Dir) SearchOutputs(patterns []string, in Inputs) OutputSearch {
	s := OutputSearch{d, patterns, map[string]File{}}
	includes, _ := SplitPatterns(patterns)
	for _, pattern := range includes {
		_ = s.walk(pattern, func(name string, _ fs.FileMode) error { // Find meets the same error
			_, ignored := slices.BinarySearch(in.Ignored, name)
			if file := d.lstat(name); ignored || !in.Has(name) || IsPlaceholder(name) {
				s.before[name] = file
			}
			return nil
		})
	}
	return s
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
			switch {
			case file == s.before[name] && (kind.IsDir() || IsPlaceholder(name)):
				return nil
			case file == s.before[name]:
				made.Stale = append(made.Stale, name)
				return nil
			case kind&^(fs.ModeDir|fs.ModeSymlink) != 0:
				return fmt.Errorf("%s is a pipe, socket or device; leave it out with !%[1]s", name)
			case kind == fs.ModeSymlink:
				if err := s.dir.checkOutputLink(name, mount); err != nil {
					return err
				}
			}
			made.Names, bytes, matched = append(made.Names, name), bytes+file.Version.Size, matched || !kind.IsDir()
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

// Outputs is the files that a gate made, in a folder of the run's own.
type Outputs struct {
	Dir   Dir
	Files []Summed
}

func (o Outputs) names() []string {
	names := make([]string, len(o.Files))
	for i, f := range o.Files {
		names[i] = f.Name
	}
	return names
}

// Open returns the content of a file, the target of a link, or nothing for a folder.
func (o Outputs) Open(f Summed) (io.ReadCloser, error) {
	var text string
	var err error
	switch f.Mode.Type() {
	case 0:
		return os.Open(o.Dir.Path(f.Name))
	case fs.ModeSymlink:
		text, err = os.Readlink(o.Dir.Path(f.Name))
	}
	return io.NopCloser(strings.NewReader(text)), err
}

// Restore is the reverse of [Outputs.Open].
func (w Writer) Restore(name string, mode fs.FileMode, content io.Reader) error {
	switch mode.Type() {
	case fs.ModeDir:
		return w.mkdirAll(name)
	case fs.ModeSymlink:
		target, err := io.ReadAll(content)
		return errors.Join(err, w.replace(name, func(temp string) error { return w.Symlink(string(target), temp) }))
	}
	return w.Write(name, content, mode)
}

// Prune removes what it can of all else that is in the folder.
func (o Outputs) Prune() {
	kept := map[string]bool{".": true}
	for _, f := range o.Files {
		for name := f.Name; !kept[name]; name = path.Dir(name) {
			kept[name] = true
		}
	}
	_ = filepath.WalkDir(o.Dir.Root, func(full string, entry fs.DirEntry, err error) error {
		if err != nil || kept[o.Dir.Name(full)] {
			return nil
		}
		if RemoveAll(full); entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
}

// CopyTo copies the files into a folder. It fails if one is no longer what it was.
func (o Outputs) CopyTo(ctx context.Context, folder string) error {
	copied, err := o.Dir.CopyTo(ctx, folder, o.names())
	if err == nil && !slices.Equal(copied, o.Files) {
		return errors.New("another step has changed them in the reports folder")
	}
	return err
}
