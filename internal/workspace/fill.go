package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// A Summed is a file, a link or a folder, with a digest of its mode and content.
type Summed struct {
	Name string
	Sum  [sha256.Size]byte
}

// Sum reads the named files where they are.
func (t Tree) Sum(ctx context.Context, names []string) ([]Summed, error) {
	return t.transfer(ctx, names, nil)
}

// Fill brings the named files into an empty copy. The sums are of the very bytes that were copied,
// so an edit of the original meanwhile cannot put them out of step with the copy.
func (c *Copy) Fill(ctx context.Context, names []string) ([]Summed, error) {
	made := map[string]bool{}
	for _, name := range names {
		if dir := path.Dir(name); !made[dir] {
			if err := c.mkdirAll(dir); err != nil {
				return nil, fmt.Errorf("%s cannot be copied (%w)", dir, Cause(err))
			}
			made[dir] = true
		}
	}
	uid, gid, err := Owner(c.Path)
	if err != nil {
		return nil, err
	}
	// All files get one time, so that a tool such as make does not depend on the order of copying.
	modified := unix.NsecToTimeval(time.Now().Add(-time.Second).UnixNano())
	return Tree{Root: c.From}.transfer(ctx, names, &destination{c, uid, gid, []unix.Timeval{modified, modified}})
}

// A destination is a copy whose folders are all made. They are real folders, so a file can be written by its plain path.
type destination struct {
	*Copy
	uid, gid int
	times    []unix.Timeval
}

// transfer sums files side by side, and copies them if there is a destination.
func (t Tree) transfer(ctx context.Context, names []string, to *destination) ([]Summed, error) {
	sums := make([]Summed, len(names))
	group, ctx := errgroup.WithContext(ctx)
	// Neighbours are in one folder, where the kernel makes one file at a time, so each worker takes a run of them.
	const batch = 64
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			w := worker{t, to, sha256.New(), make([]byte, 128<<10)}
			for first := int(taken.Add(batch)) - batch; first < len(names); first = int(taken.Add(batch)) - batch {
				for i := first; i < min(first+batch, len(names)) && ctx.Err() == nil; i++ {
					if err := w.one(names[i]); err != nil {
						return fmt.Errorf("%s cannot be copied (%w)", names[i], Cause(err))
					}
					sums[i] = Summed{names[i], [sha256.Size]byte(w.sum.Sum(nil))}
				}
			}
			return ctx.Err()
		})
	}
	return sums, group.Wait()
}

type worker struct {
	from   Tree
	to     *destination
	sum    hash.Hash
	buffer []byte
}

func (w worker) one(name string) error {
	w.sum.Reset()
	source, err := open(w.from.Path(name), unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK)
	if errors.Is(err, syscall.ELOOP) {
		return w.link(name)
	}
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		fmt.Fprint(w.sum, info.Mode().Type())
		return w.add(name)
	}
	fmt.Fprintln(w.sum, info.Mode().Perm())
	content := io.TeeReader(source, w.sum)
	if w.to == nil {
		return w.pour(io.Discard, content)
	}
	return w.write(name, content, info.Mode().Perm())
}

func (w worker) link(name string) error {
	target, err := w.from.linkTarget(name, name)
	fmt.Fprintln(w.sum, fs.ModeSymlink, target)
	if err != nil || w.to == nil {
		return err
	}
	return w.to.place(name, func(fresh string) error { return w.to.Files.Symlink(target, fresh) })
}

func (w worker) add(name string) error {
	if w.to == nil {
		return nil
	}
	return w.to.Add(name, name, 0)
}

func (w worker) write(name string, content io.Reader, mode fs.FileMode) error {
	full := w.to.Path + "/" + name
	file, err := open(full, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL)
	if err != nil {
		return err
	}
	if w.to.uid != os.Geteuid() {
		_ = file.Chown(w.to.uid, w.to.gid) // as Adopt does
	}
	return errors.Join(w.pour(file, content), file.Chmod(mode), file.Close(), unix.Utimes(full, w.to.times))
}

// pour copies through the worker's own buffer, which a writer's ReadFrom would not use.
func (w worker) pour(to io.Writer, content io.Reader) error {
	_, err := io.CopyBuffer(struct{ io.Writer }{to}, content, w.buffer)
	return err
}

// open is [os.OpenFile] without its attempt to poll the file, which costs more than reading a small one.
func open(name string, flags int) (*os.File, error) {
	fd, err := unix.Open(name, flags|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}
