package workspace

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Twin returns an empty copy in a place of its own, which [Copy.Reset] makes the same as c.
// Its files keep the times that they are given, so the notes of its caches no longer hold once it is used.
func (c *Copy) Twin(place string) (_ *Copy, err error) {
	twin := &Copy{Dir: c.Dir, source: c.source, place: place}
	twin.top, twin.lender, twin.keepsTimes = filepath.Join(place, filepath.Base(c.top)), nil, true
	twin.Root = filepath.Join(twin.top, Dir{Root: c.top}.Name(c.Root))
	twin.Files, err = NewWriter(twin.Root)
	return twin, err
}

// Reset makes a twin the same as its original again, with ignored files, modes and times.
// It copies only the files that differ in those or in size, so an edit must give a file a new time.
func (c *Copy) Reset(ctx context.Context, original *Copy) error {
	top, err := NewWriter(c.top)
	if err != nil {
		return err
	}
	defer top.Close()
	return mirror(ctx, top, Dir{Root: original.top}, ".")
}

func mirror(ctx context.Context, to Writer, from Dir, folder string) error {
	wanted, err := os.ReadDir(from.Path(folder))
	if err != nil || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	_ = to.Chmod(folder, 0o755) // a test may have closed it
	present, err := fs.ReadDir(to.FS(), folder)
	if err != nil {
		return err
	}
	extra := map[string]fs.DirEntry{}
	for _, entry := range present {
		extra[entry.Name()] = entry
	}
	for _, entry := range wanted {
		if err := mirrorEntry(ctx, to, from, filepath.Join(folder, entry.Name()), extra[entry.Name()]); err != nil {
			return err
		}
		delete(extra, entry.Name())
	}
	for name := range extra {
		if err := to.removeClosed(filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
}

// mirrorEntry is given what the twin has under the name, or nil.
func mirrorEntry(ctx context.Context, to Writer, from Dir, name string, present fs.DirEntry) error {
	want, err := os.Lstat(from.Path(name))
	if err != nil {
		return err
	}
	if present != nil && (!present.IsDir() || !want.IsDir()) {
		has, err := present.Info()
		if err == nil && has.Mode() == want.Mode() && has.Size() == want.Size() && has.ModTime().Equal(want.ModTime()) {
			return nil
		}
		if err := to.removeClosed(name); err != nil {
			return err
		}
	}
	switch {
	case want.IsDir():
		return cmp.Or(to.mkdirAll(name), mirror(ctx, to, from, name))
	case want.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(from.Path(name))
		if err != nil {
			return err
		}
		return cmp.Or(to.Symlink(target, name), setTime(filepath.Join(to.Name(), name), want.ModTime()))
	case want.Mode().IsRegular():
		return cmp.Or(to.Add(name, from, name, 0), to.Chtimes(name, time.Time{}, want.ModTime()))
	}
	return nil
}

// removeClosed removes a file or a folder, even one that is read-only.
func (w Writer) removeClosed(name string) error {
	if w.RemoveAll(name) == nil {
		return nil
	}
	RemoveAll(filepath.Join(w.Name(), name))
	return w.RemoveAll(name)
}
