package workspace

import (
	"context"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// PutBack is the edit that writes files as a commit has them. keep picks them by their paths from the top.
func PutBack(commit string, keep func(name string) bool) Edit {
	return func(ctx context.Context, c *Copy) error {
		missing, err := git.Export(ctx, c.source.Root, commit, c.top, keep)
		c.Missing = append(c.Missing, missing...)
		return err
	}
}

// FromWorkingTree is the edit that writes a file as the working tree has it, in place of the one named old.
// Either name may be "". They start at the top, as does root, the project's folder today, which may have moved.
func FromWorkingTree(name, old, root string) Edit {
	return func(_ context.Context, c *Copy) error {
		top, err := NewWriter(c.top)
		if err != nil {
			return err
		}
		defer top.Close()
		if old != "" {
			err = top.RemoveAll(old)
		}
		to := name
		if Within(name, root) {
			to = path.Join(Dir{Root: c.top}.Name(c.Root), below(name, root))
		}
		if name == "" || err != nil {
			return err
		}
		return top.Add(to, c.source, name, 0)
	}
}

// Commit is the edit that makes a copy a repository with one commit. The edits after it are uncommitted changes.
func Commit(ctx context.Context, c *Copy) error { return git.Create(ctx, c.top) }

// Delete is the edit that removes files, by their paths from the top.
func Delete(names ...string) Edit {
	return func(_ context.Context, c *Copy) error {
		top, err := NewWriter(c.top)
		if err != nil {
			return err
		}
		defer top.Close()
		for _, name := range names {
			if err := top.RemoveAll(name); err != nil {
				return err
			}
			// To Python, even an empty folder is a package.
			for dir := path.Dir(name); path.Join(c.top, dir) != c.Root && top.Remove(dir) == nil; {
				dir = path.Dir(dir)
			}
		}
		return nil
	}
}

// Rewrite is the edit that gives a file, named from the top, the text that a function makes of its own.
func Rewrite(name string, edit func(ctx context.Context, text string) (string, error)) Edit {
	return func(ctx context.Context, c *Copy) error {
		top, err := NewWriter(c.top)
		if err != nil {
			return err
		}
		defer top.Close()
		content, err := top.ReadFile(name)
		if err != nil {
			return err
		}
		text, err := edit(ctx, string(content))
		if err != nil {
			return err
		}
		return top.Overwrite(name, text)
	}
}

var goConstraint = regexp.MustCompile(`(?m)^//go:build .*\n`)

// Break is the edit that makes files of the root no source in any language.
func Break(names []string) Edit {
	return func(_ context.Context, c *Copy) error {
		for _, name := range names {
			if info, err := c.Files.Lstat(name); err == nil && info.IsDir() { // a submodule
				continue
			}
			text, _ := c.Files.ReadFile(name)
			kept := string(goConstraint.Find(text)) // or a file that no build takes would break them all
			if err := c.Files.Overwrite(name, kept+")]} gatehouse broke this file on purpose\n"); err != nil {
				return err
			}
		}
		return nil
	}
}

// BreakAll is [Break] for the files that a function picks, by their paths from the root.
func BreakAll(picks func(name string) bool) Edit {
	return func(ctx context.Context, c *Copy) error {
		names, err := c.Walk(".")
		if err != nil {
			return err
		}
		return Break(slices.DeleteFunc(names, func(name string) bool { return !picks(name) }))(ctx, c)
	}
}

// Overwrite gives a file another text. It keeps its mode.
func (w Writer) Overwrite(name, text string) error {
	mode := fs.FileMode(0o644)
	if info, err := w.Lstat(name); err == nil {
		mode |= info.Mode().Perm()
	}
	return w.Write(name, strings.NewReader(text), mode)
}

// Touch is the edit that gives files of the root the present time, so that no build of them seems up to date.
func Touch(names []string) Edit {
	return func(_ context.Context, c *Copy) error {
		for _, name := range names {
			if err := c.Files.Chtimes(name, time.Time{}, time.Now()); err != nil {
				return err
			}
		}
		return nil
	}
}
