package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A LoginFile is a file of git's settings that holds a token or a password, as actions/checkout leaves one.
type LoginFile struct {
	// Path is absolute, and free of links.
	Path string
	// Clean is its content without the logins.
	Clean string
	// Secrets has the values that are long enough to mask.
	Secrets []string
	// Unreadable is true if it only may hold one. Clean is then empty.
	Unreadable bool
}

// maxSettingsBytes keeps an include of some huge file from being read.
const maxSettingsBytes = 16 << 20

// Checkouts returns the top of the repository that dir lies in, and of each one at most depth folders below dir.
// A negative depth is no limit.
func Checkouts(dir string, depth int) []string {
	return appendCheckouts([]string{Top(dir)}, dir, depth)
}

func appendCheckouts(found []string, dir string, depth int) []string {
	folder, err := os.Open(dir)
	if err != nil {
		return found
	}
	entries, _ := folder.ReadDir(-1)
	_ = folder.Close()
	for _, entry := range entries {
		if entry.Name() == ".git" && dir != found[0] {
			found = append(found, dir)
		} else if entry.Name() != ".git" && entry.IsDir() && depth != 0 {
			found = appendCheckouts(found, filepath.Join(dir, entry.Name()), depth-1)
		}
	}
	return found
}

// FindLogins returns the files with a login among the settings of some checkouts, of their submodules and worktrees,
// and among the files that those include or store credentials in. It does not need the git program.
func FindLogins(checkouts ...string) []LoginFile {
	s := loginSearch{seen: map[string]bool{}}
	for _, checkout := range checkouts {
		s.checkout = checkout
		s.repository(filepath.Join(checkout, ".git"))
		s.repository(follow(filepath.Join(checkout, ".git"), "gitdir: "))
	}
	return s.found
}

// ReadLogins is [FindLogins] for one file alone. It reports whether that holds a login.
func ReadLogins(name string) (LoginFile, bool) {
	s := loginSearch{seen: map[string]bool{}}
	if s.read(name); len(s.found) == 0 {
		return LoginFile{}, false
	}
	return s.found[0], true
}

// HoldsToken reports whether a program that runs in dir can read a login in the settings of its repository.
func HoldsToken(dir string) bool {
	return slices.ContainsFunc(FindLogins(Top(dir)), func(f LoginFile) bool { return !f.Unreadable })
}

type loginSearch struct {
	checkout string
	seen     map[string]bool
	found    []LoginFile
}

// visit returns the real path of a name, and what is there. It returns nil if there is nothing, or it was seen before.
func (s *loginSearch) visit(name string) (string, fs.FileInfo) {
	resolved, err := filepath.EvalSymlinks(name)
	if name == "" || err != nil || s.seen[resolved] {
		return "", nil
	}
	s.seen[resolved] = true
	info, _ := os.Stat(resolved)
	return resolved, info
}

func (s *loginSearch) repository(dir string) {
	dir, info := s.visit(dir)
	if info == nil || !info.IsDir() {
		return
	}
	s.file(filepath.Join(dir, "config"))
	s.file(filepath.Join(dir, "config.worktree"))
	s.repository(follow(filepath.Join(dir, "commondir"), ""))
	s.repositoriesIn(filepath.Join(dir, "worktrees"))
	s.repositoriesIn(filepath.Join(dir, "modules"))
}

// repositoriesIn searches at any depth, since the name of a submodule may have slashes.
func (s *loginSearch) repositoriesIn(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		below := filepath.Join(dir, entry.Name())
		if head, err := os.Lstat(filepath.Join(below, "HEAD")); err == nil && !head.IsDir() {
			s.repository(below)
		} else if entry.IsDir() {
			s.repositoriesIn(below)
		}
	}
}

// file reads a file and those that it names. An include counts whatever its condition, since anyone can open the file.
func (s *loginSearch) file(name string) {
	parsed := s.read(name)
	for _, included := range parsed.includes {
		s.file(namedFile(filepath.Dir(name), included))
	}
	for _, store := range parsed.stores {
		s.read(namedFile(s.checkout, store))
	}
}

func (s *loginSearch) read(name string) (parsed settings) {
	resolved, info := s.visit(name)
	if info == nil || !info.Mode().IsRegular() || info.Size() > maxSettingsBytes {
		return parsed
	}
	content, err := os.ReadFile(resolved)
	if parsed = parseSettings(string(content)); parsed.clean != string(content) {
		s.found = append(s.found, LoginFile{Path: resolved, Clean: parsed.clean, Secrets: parsed.secrets})
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.found = append(s.found, LoginFile{Path: resolved, Unreadable: true})
	}
	return parsed
}

// namedFile returns the file that a setting names.
func namedFile(dir, name string) string {
	if below, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(os.Getenv("HOME"), below)
	}
	return pathFrom(dir, name)
}
