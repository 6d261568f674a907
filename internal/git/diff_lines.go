package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// readPatch has git compare the entries that are not settled.
func (c *comparison) readPatch(ctx context.Context) error {
	var removals, additions []string
	open := false
	for _, e := range c.entries {
		open = open || !e.settled && !e.deleted()
		switch {
		case e.settled && !e.untracked && !e.deleted():
			removals = append(removals, fmt.Sprintf("0 %s\t%s", c.commit, e.name))
		case !e.settled && e.now.id == "" && (e.now.isFile() || e.now.mode == linkMode):
			// An entry with no times is read from the working tree, so any id will do.
			additions = append(additions, fmt.Sprintf("%s %s\t%s", e.now.mode, cmp.Or(e.old.id, c.commit), e.name))
		}
	}
	if !open {
		return nil
	}
	slices.Reverse(removals) // git moves all the entries after one that it removes
	// git has checked the other files once, and need not do so again as it writes the index or reads it.
	err := errors.Join(c.index.trustTimes(), c.index.update(ctx, append(removals, additions...)), c.index.trustTimes())
	if err != nil {
		return err
	}
	return c.patch(ctx, []string{"--"}, func(e *entry, p filePatch) {
		if from := c.byName[p.from]; from != nil && from.deleted() {
			e.renameFrom(from)
		}
		e.changed, e.binary, e.lines, e.hunks = true, p.binary, p.lines, p.hunks
	})
}

// patch calls found with the part of git's patch for each entry that is not settled or deleted.
func (c *comparison) patch(ctx context.Context, args []string, found func(*entry, filePatch)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	open := func(name string) *entry {
		if e := c.byName[name]; e != nil && !e.settled && !e.deleted() {
			return e
		}
		return nil
	}
	w := &patchWriter{
		wants: func(name string) bool { e := open(name); return e != nil && e.wanted },
		spend: c.spend,
		stop:  cancel,
		found: func(p filePatch) {
			if e := open(p.name); e != nil {
				found(e, p)
			}
		},
	}
	err := c.index.stream(ctx, "", w, append([]string{
		"diff-index", "--patch", "--unified=0", "--inter-hunk-context=0", "--find-renames", "-l10000",
		"--irreversible-delete", "--ignore-cr-at-eol", "--ignore-submodules=dirty", c.commit,
	}, args...)...)
	w.flush()
	return cmp.Or(w.err, err)
}

// readHiddenText asks again for the lines of text that git called binary, for its size, a stray NUL or an attribute
// such as -diff. Of any other binary file, all the lines count.
func (c *comparison) readHiddenText(ctx context.Context) error {
	var hidden []*entry
	for _, e := range c.entries {
		if !e.wanted || !e.binary || e.whole {
			continue
		}
		text, err := c.isText(e)
		if err != nil {
			return err
		}
		if e.whole = !text; text {
			hidden = append(hidden, e)
		}
	}
	for some := range slices.Chunk(hidden, 500) { // a command line has its limit
		args := []string{"--text", "--"}
		for _, e := range some {
			args = append(args, ":(literal)"+e.name, ":(literal)"+e.oldName)
		}
		err := c.patch(ctx, args, func(e *entry, p filePatch) { e.lines, e.hunks = p.lines, p.hunks })
		if err != nil {
			return err
		}
	}
	return nil
}

// isText reports whether a working file is small enough to compare by line, and starts with no NUL or as UTF-8.
func (c *comparison) isText(e *entry) (bool, error) {
	if !e.now.isFile() || e.now.size > maxText {
		return false, nil
	}
	file, err := os.Open(c.path(e))
	if isAbsent(err) {
		return false, nil
	} else if err != nil {
		return false, unreadable(e.name, err)
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 8000))
	if err != nil {
		return false, unreadable(e.name, err)
	}
	// The last character may be cut.
	valid := strings.ToValidUTF8(string(start), "")
	isUTF8 := len(start)-len(valid) < 4 && strings.HasPrefix(string(start), valid)
	return isUTF8 || !slices.Contains(start, 0), nil
}

// countWholeFiles gives all their lines to the wanted files that are new, or cannot be compared by line.
func (c *comparison) countWholeFiles(ctx context.Context) error {
	buffer := make([]byte, 64<<10)
	for _, e := range c.entries {
		if !e.wanted || !e.whole {
			continue
		}
		e.hunks = nil
		if !e.now.isFile() {
			e.lines = []Range{{1, 1}} // the target of a link, or the commit of a submodule
			continue
		}
		if err := c.spendOnSource(e); err != nil {
			return err
		}
		n, err := countLines(ctx, c.path(e), buffer)
		switch {
		case isAbsent(err) && len(e.lines) > 0: // a sparse checkout lacks it, and git gave its lines
		case isAbsent(err) && !c.Source(e.name): // no linter can have seen it
		case err != nil:
			return unreadable(e.name, err)
		case n > 0:
			e.lines = []Range{{1, n}}
		}
	}
	return nil
}

// spendOnSource counts a file of source that was not in the patch.
func (c *comparison) spendOnSource(e *entry) error {
	if len(e.lines) > 0 || !c.Source(e.name) {
		return nil
	}
	if text, err := c.isText(e); !text {
		return err
	}
	return c.spend(e.name, e.now.size)
}

func countLines(ctx context.Context, name string, buffer []byte) (lines int, _ error) {
	file, err := os.Open(name)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	last := byte('\n')
	for err == nil {
		var n int
		if n, err = file.Read(buffer); n > 0 {
			lines, last = lines+bytes.Count(buffer[:n], []byte{'\n'}), buffer[n-1]
		}
		err = cmp.Or(ctx.Err(), err)
	}
	if !errors.Is(err, io.EOF) {
		return 0, err
	}
	if last != '\n' {
		lines++
	}
	return lines, nil
}
