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
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Outputs is the files that a gate made, in a folder of the run's own. Its folders have their modes too.
type Outputs struct {
	Dir   Dir
	Files []Summed
	// stats says how each file stood when it was summed.
	stats []File
}

// ownersAccess is added to the mode of each folder, so that it can be filled and removed.
const ownersAccess = 0o700

// OutputsIn takes some files of d for outputs, where they are.
func OutputsIn(ctx context.Context, d Dir, names []string) (Outputs, error) {
	files, err := d.Sum(ctx, names)
	return newOutputs(d, d, files), err
}

// SetAside takes some files of d for outputs, and copies them to another folder.
func SetAside(ctx context.Context, d Dir, names []string, to Dir) (Outputs, error) {
	files, err := d.CopyTo(ctx, to.Root, names)
	return newOutputs(d, to, files), err
}

func newOutputs(madeIn, heldIn Dir, files []Summed) Outputs {
	o := Outputs{heldIn, files, make([]File, len(files))}
	for i, f := range files {
		if f.Mode.IsDir() {
			files[i].Mode |= madeIn.lstat(f.Name).Mode | ownersAccess
		} else {
			o.stats[i] = heldIn.lstat(f.Name)
		}
	}
	return o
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
		return errors.Join(w.mkdirAll(name), w.Chmod(name, mode.Perm()))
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
		RemoveAll(full)
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
}

// CopyTo copies the files into a folder. It fails if one is no longer what it was.
func (o Outputs) CopyTo(ctx context.Context, folder string) error {
	names := make([]string, len(o.Files))
	for i, f := range o.Files {
		names[i] = f.Name
	}
	copied, err := o.Dir.CopyTo(ctx, folder, names)
	for i := 0; i < len(copied) && err == nil; i++ {
		switch f := o.Files[i]; {
		case f.Mode.IsDir():
			err = os.Chmod(filepath.Join(folder, f.Name), f.Mode.Perm())
		case f != copied[i]:
			err = fmt.Errorf("another step has changed %s", f.Name)
		}
	}
	return err
}

// MoveTo leaves a folder as [Outputs.CopyTo] does, and may take the files from where they were.
// It copies those that cannot be moved, as from another file system, or that may have changed.
func (o Outputs) MoveTo(ctx context.Context, folder string) error {
	writer, err := NewWriter(folder)
	if err != nil {
		return err
	}
	defer writer.Close()
	uid, gid, err := Owner(folder)
	rest, made, modified := Outputs{Dir: o.Dir}, map[string]bool{}, copyTime()
	for i := 0; i < len(o.Files) && err == nil; i++ {
		f := o.Files[i]
		if dir := path.Dir(f.Name); !made[dir] {
			made[dir], err = true, writer.mkdirAll(dir)
		}
		from, to := o.Dir.Path(f.Name), filepath.Join(folder, f.Name)
		var stat unix.Stat_t
		movable := err == nil && f.Mode.IsRegular() && unix.Lstat(from, &stat) == nil &&
			FileOf(f.Name, &stat) == o.stats[i] && stat.Nlink == 1 && int(stat.Uid) == uid && int(stat.Gid) == gid
		if movable && unix.Rename(from, to) == nil {
			err = setTime(to, modified)
		} else {
			rest.Files = append(rest.Files, f)
		}
	}
	if err != nil {
		return err
	}
	return rest.CopyTo(ctx, folder)
}

// copyTime is the one time that all files of a copy get, so that a tool such as make does not depend on their order.
func copyTime() time.Time { return time.Now().Add(-time.Second) }
