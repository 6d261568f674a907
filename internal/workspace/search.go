package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// A Version tells one version of one file from all others, wherever the file lies.
type Version struct {
	Device, Inode  uint64
	Size, Modified int64
}

// A File is a regular file of a tree.
type File struct {
	// Name is relative to the root.
	Name    string
	Version Version
	// Changed is when its metadata last changed.
	Changed int64
	// Mode holds its permissions.
	Mode fs.FileMode
}

// FileOf describes a file from what stat said of it.
func FileOf(name string, stat *unix.Stat_t) File {
	device := uint64(stat.Dev) //nolint:unconvert // it is an int32 on macOS
	version := Version{device, stat.Ino, stat.Size, stat.Mtim.Nano()}
	return File{name, version, stat.Ctim.Nano(), fs.FileMode(stat.Mode).Perm()}
}

// A Match is a file that a pattern found.
type Match struct {
	File
	// Folder is the folder that the pattern named, or "" if it named the file itself.
	Folder string
}

// Skipped is a path that was passed over, and why.
type Skipped struct{ Path, Why string }

// Found is what a search came upon.
type Found struct {
	Matches []Match
	// Skipped holds what is no file of the tree, and Unreadable what may be or hold a match.
	Skipped, Unreadable []Skipped
}

// A Query is one pattern to search for.
type Query struct {
	Pattern  string
	Excludes []string
	// Mount is where a container saw the root, if one may have made links in it.
	Mount string
}

// Find searches the tree. It enters each folder once, however many links lead there.
func (d Dir) Find(q Query) Found {
	s := &search{Dir: d, Query: q, entered: map[string]bool{}}
	start := Base(q.Pattern)
	if _, err := os.Lstat(d.Path(q.Pattern)); err == nil {
		start = q.Pattern // a name with a bracket in it, and no glob
	}
	for s.links = []link{{name: start}}; len(s.links) > 0; {
		next := s.links[0]
		s.links = s.links[1:]
		s.visit(next.name, next.folder, true)
	}
	return s.Found
}

type search struct {
	Dir
	Query
	Found
	entered map[string]bool
	// links wait until the end, so that a file is found by its own name if it has one in the search.
	links []link
}

type link struct{ name, folder string }

// visit looks at one path. It may be or cross a link if it is linked.
func (s *search) visit(name, folder string, linked bool) {
	excludes := func(pattern string) bool { return fits(pattern, name) || Within(name, pattern) }
	if name == s.Reports || name == s.Cache || path.Base(name) == ".git" || slices.ContainsFunc(s.Excludes, excludes) {
		return
	}
	wanted := folder != "" || fits(s.Pattern, name)
	if !wanted && !mayHoldMatch(s.Pattern, name) {
		return
	}
	full := s.Path(name)
	if linked && (wanted && s.redirect(full) || !s.mayFollow(name, full, wanted)) {
		return
	}
	var stat unix.Stat_t
	err := unix.Stat(full, &stat)
	switch kind := stat.Mode & unix.S_IFMT; {
	case err != nil:
		s.cannotRead(name, err)
	case kind == unix.S_IFDIR:
		if wanted && folder == "" {
			folder = name
		}
		s.enter(name, folder, full)
	case !wanted:
	case kind != unix.S_IFREG:
		s.Skipped = append(s.Skipped, Skipped{name, "is a pipe, socket or device, and not a file"})
	default:
		s.Matches = append(s.Matches, Match{FileOf(name, &stat), folder})
	}
}

// redirect follows a link that was made in a container, and names its target by the root's path in there.
func (s *search) redirect(full string) bool {
	text, _ := os.Readlink(full)
	target, inRoot := strings.CutPrefix(path.Clean(text), s.Mount+"/")
	if !inRoot || s.Mount == "" || s.Mount == s.Root || s.entered[full] || Within(target, s.Reports) {
		return false
	}
	if _, err := os.Lstat(s.Path(target)); err != nil {
		return false
	}
	s.entered[full] = true
	s.visit(target, path.Dir(target), true)
	return true
}

// mayFollow keeps a search inside the root, and out of the reports folder.
func (s *search) mayFollow(name, full string, wanted bool) bool {
	target, err := filepath.EvalSymlinks(full)
	if errors.Is(err, fs.ErrPermission) {
		s.cannotRead(name, err)
		return false
	}
	if err != nil {
		if _, missing := os.Lstat(full); missing == nil && wanted {
			s.Skipped = append(s.Skipped, Skipped{name, "is a link that leads nowhere"})
		}
		return false
	}
	inside := s.Name(target)
	if !filepath.IsLocal(inside) {
		if wanted || name == Base(s.Pattern) {
			s.Skipped = append(s.Skipped, Skipped{name, "is a link out of the root"})
		}
		return false
	}
	return !Within(inside, s.Reports) || Within(name, s.Reports)
}

func (s *search) enter(name, folder, full string) {
	if folder != "" { // elsewhere, the pattern's length bounds the search
		resolved := RealPath(full)
		if s.entered[resolved] {
			return
		}
		s.entered[resolved] = true
	}
	entries, err := os.ReadDir(full)
	if err != nil {
		s.cannotRead(name, err)
	}
	for _, entry := range entries {
		switch child := path.Join(name, entry.Name()); {
		case entry.Type().IsRegular() && folder == "" && !fits(s.Pattern, child):
		case entry.Type()&fs.ModeSymlink == 0:
			s.visit(child, folder, false)
		// A ** crosses no links, as in a shell: a package manager's tree has too many ways through.
		case folder != "" || !strings.Contains(s.Pattern, "**") || fits(s.Pattern, child):
			s.links = append(s.links, link{child, folder})
		}
	}
}

func (s *search) cannotRead(name string, err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		s.Unreadable = append(s.Unreadable, Skipped{name, Cause(err).Error()})
	}
}

// Cause drops the path from an error, which the sentence around it gives in a shorter form.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}
