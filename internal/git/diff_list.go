package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// An entry is a path at which the working tree may differ from the commit.
type entry struct {
	name string
	// oldName is its name in the commit, or "".
	oldName   string
	old, now  side
	untracked bool
	// wanted is true if its lines are asked for.
	wanted bool
	// settled is true once it is known that git need not compare its content.
	settled bool

	changed bool
	lines   []Range
	hunks   []Hunk
	// binary is true if git gave no lines for it, and whole if all its lines count.
	binary, whole bool
}

// A side is a file in the commit or in the working tree. Its mode is "" if it is not there,
// and its id is "" if git has not read the working file.
type side struct {
	mode, id string
	size     int64
}

const (
	fileMode = "100644"
	linkMode = "120000"
)

func newSide(mode, id string) side {
	switch {
	case strings.Trim(mode, "0") == "":
		return side{}
	case strings.Trim(id, "0") == "":
		return side{mode: mode}
	}
	return side{mode: mode, id: id}
}

func (s side) isFile() bool { return strings.HasPrefix(s.mode, "100") }

func (e *entry) added() bool   { return e.old.mode == "" }
func (e *entry) deleted() bool { return e.now.mode == "" }

func (c *comparison) add(e *entry) { c.entries, c.byName[e.name] = append(c.entries, e), e }

// listTracked goes by the index and the files' times, so it also lists files that were only touched.
func (c *comparison) listTracked(ctx context.Context) error {
	out, err := c.index.run(ctx, "",
		"diff-index", "--raw", "-z", "--no-renames", "--ignore-submodules=dirty", c.commit, "--")
	if err != nil {
		return err
	}
	for pair := range slices.Chunk(fields(out), 2) {
		about := strings.Fields(strings.TrimPrefix(pair[0], ":")) // two modes, two ids and a status
		if len(pair) != 2 || len(about) != 5 {
			return fmt.Errorf("git's list of changed files cannot be read at %q", pair[0])
		}
		e := &entry{name: pair[1], old: newSide(about[0], about[2]), now: newSide(about[1], about[3])}
		if !e.added() {
			e.oldName = e.name
		}
		c.add(e)
	}
	return nil
}

var unopenedFolder = regexp.MustCompile(`(?m)^warning: could not open directory '(.*)/': (.*)$`)

func (c *comparison) listUntracked(ctx context.Context) error {
	var out strings.Builder
	top := c.index.top
	warnings, err := stream(ctx, top, environment(top), "",
		[]string{"ls-files", "-z", "--others", "--exclude-standard"}, &out)
	if err != nil {
		return err
	}
	for _, m := range unopenedFolder.FindAllStringSubmatch(warnings, -1) {
		if c.Needs(m[1]) && !c.Skip(m[1]+"/*") {
			return fmt.Errorf("the folder %s cannot be read (%s); make it readable, or have git ignore it", m[1], m[2])
		}
	}
	for _, name := range fields(out.String()) {
		if strings.HasSuffix(name, "/") || c.Skip(name) { // a slash ends the name of another repository
			continue
		}
		if c.byName[name] == nil {
			c.add(&entry{name: name})
		}
		c.byName[name].now, c.byName[name].untracked = side{mode: fileMode}, true
	}
	slices.SortFunc(c.entries, func(a, b *entry) int { return strings.Compare(a.name, b.name) })
	return nil
}

// statFiles also makes sure that the wanted files can be read. git takes one that cannot for empty or deleted.
func (c *comparison) statFiles(context.Context) error {
	for _, e := range c.entries {
		info, err := os.Lstat(c.path(e))
		// A sparse checkout lacks files that the index has.
		if err != nil && !isAbsent(err) {
			return unreadable(e.name, err)
		}
		e.wanted = !e.deleted() && c.Lines(e.name)
		if err == nil && !e.deleted() {
			if e.now.size = info.Size(); e.untracked && info.Mode()&fs.ModeSymlink != 0 {
				e.now.mode = linkMode
			}
			if e.wanted && info.Mode().IsRegular() {
				file, err := os.Open(c.path(e))
				if err != nil {
					return unreadable(e.name, err)
				}
				file.Close()
			}
		}
		switch {
		case e.deleted():
			e.changed = true
		case e.added():
			e.changed, e.whole = true, true
		case e.old.mode[:3] != e.now.mode[:3]: // as when a file became a link
			e.changed, e.whole, e.settled = true, true, true
		}
	}
	return nil
}

// isAbsent is also true where a file or a link has taken the place of a folder on the way.
func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP)
}

func unreadable(name string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s cannot be read: %w", name, err)
}
