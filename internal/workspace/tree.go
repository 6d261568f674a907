package workspace

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// A Tree is a version of a project for gates to run on: the working tree or a commit, plus edits.
// The working tree is what git tracks or would add, as it is now.
type Tree struct {
	// Scope names the caches that its gates use, apart from those of real runs.
	Scope string
	// Commit, if set, gives the files in place of the working tree. Folder is then where that commit has the project.
	Commit, Folder string
	// From, if set, is a folder of the working tree's root that takes the root's place.
	From string
	// Without, if set, picks the files of the working tree to leave out, by their paths from the root.
	Without func(name string) bool
	// Whole asks for the rest of the repository too. A container sees the root alone, and a step on the host does not.
	Whole bool
	// Borrows gives its gates the ignored files of the working tree that they name.
	Borrows bool
	// TodaysImages has its gates' images built from the working tree.
	TodaysImages bool
	Edits        []Edit
}

// An Edit changes a copy.
type Edit func(context.Context, *Copy) error

// A Copy is a tree on disk. Its root lies as deep in it as the project does in the repository,
// so that a failure is placed at the same path in both.
type Copy struct {
	Dir
	// Files is the way to edit it.
	Files Writer
	// Missing lists what a commit has, and the clone could not give.
	Missing []git.Missing

	source Dir
	place  string
}

// Lay writes a tree of the project in d into an empty folder, which goes with the copy or on an error.
func (d Dir) Lay(ctx context.Context, t Tree, place string) (_ *Copy, err error) {
	top := cmp.Or(d.top, git.Top(d.Root))
	folder := cmp.Or(t.Folder, Dir{Root: top}.Name(d.Root))
	c := &Copy{source: Dir{Root: top, Reports: path.Join(folder, d.Reports)}, place: place}
	// Some tools name things after the project's folder.
	c.top, c.realTop = filepath.Join(place, filepath.Base(top)), cmp.Or(d.realTop, top)
	// What comes of a broken copy stays in that copy's scope.
	c.Scope = Scope{cmp.Or(d.Scope.Name, t.Scope), d.Scope.Notes, d.Scope.LastUser}
	c.Root, c.Reports = filepath.Join(c.top, folder), d.Reports
	if t.TodaysImages {
		c.imagesFrom = d.BuildRoot()
	}
	if t.Borrows && git.Exists(c.realTop) {
		c.lender = &lender{root: d.Root}
	}
	defer func() {
		if err != nil {
			c.Remove()
		}
	}()
	if c.Files, err = NewWriter(c.Root); err != nil {
		return nil, err
	}
	fill := func(ctx context.Context, c *Copy) error { return c.copyWorkingTree(ctx, t, folder) }
	if t.Commit != "" {
		fill = PutBack(t.Commit, func(name string) bool { return t.Whole || Within(name, folder) })
	}
	for _, edit := range append([]Edit{fill}, t.Edits...) {
		if err := edit(ctx, c); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// copyWorkingTree works with paths from the top of the repository, where the root is folder.
func (c *Copy) copyWorkingTree(ctx context.Context, t Tree, folder string) error {
	l, from := lister{Dir: c.source}, path.Join(folder, t.From)
	tops := []string{from}
	if t.Whole && folder != "." {
		// A project may only lie in a repository and be no part of it, as in a home folder under git.
		if tracked, err := git.Tracked(ctx, c.source.Path(folder)); err != nil {
			return err
		} else if len(tracked) > 0 {
			tops = append(tops, ".")
		}
	}
	var names []string
	for _, top := range tops {
		listed, err := l.projectFiles(ctx, top)
		if err != nil {
			return err
		}
		names = slices.Concat(names, listed, l.uninitialised, l.empty)
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return Within(name, folder) && (!Within(name, from) || t.Without != nil && t.Without(below(name, folder)))
	})
	_, err := c.source.copyTo(ctx, c.top, names, func(name string) string {
		if Within(name, from) {
			return path.Join(folder, below(name, from))
		}
		return name
	})
	return err
}

// below returns the path of a name from a folder that it lies in.
func below(name, folder string) string { return path.Clean(strings.TrimPrefix(name+"/", folder+"/")) }

// Prepare readies a copy for gates, and leaves the user's own folder alone. done is as for [Dir.SetTimes].
func (d Dir) Prepare(ctx context.Context, use Use) (done func(), err error) {
	if !d.IsCopy() {
		return func() {}, nil
	}
	if d.keepsTimes {
		for _, cache := range use.Caches {
			d.Scope.Forget(cache)
		}
		return func() {}, nil
	}
	defer AdoptAll(d.top)
	var files []Summed
	if len(use.Caches) > 0 {
		if files, err = d.SumAll(ctx); err != nil {
			return nil, err
		}
	}
	done, err = d.SetTimes(ctx, d.Root, files, use)
	// With no repository of its own, a step that calls git would find the real one above it.
	if err == nil && git.Exists(d.realTop) && (Dir{Root: d.top}).lacks(".git") {
		err = git.Create(ctx, d.top)
	}
	return done, err
}

// SumAll reads every file in the root.
func (d Dir) SumAll(ctx context.Context) ([]Summed, error) {
	names, err := d.Walk(".")
	if err != nil {
		return nil, err
	}
	return d.Sum(ctx, names)
}

// Remove removes the copy from the disk.
func (c *Copy) Remove() {
	if c.Files.Root != nil {
		_ = c.Files.Close()
	}
	RemoveAll(c.place)
}
