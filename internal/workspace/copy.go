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

	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
)

// A Summed is a file, a link or a folder, with a digest of its content.
type Summed struct {
	Name string
	// Mode has the permissions of a file, and the type of anything else.
	Mode fs.FileMode
	Sum  [sha256.Size]byte
	// Secret is true if it holds one that [Dir.Mask] knows.
	Secret bool
}

// Sum reads the named files where they are.
func (d Dir) Sum(ctx context.Context, names []string) ([]Summed, error) {
	return d.transfer(ctx, names, nil)
}

// CopyTo copies the named files into a new folder. The sums are of the very bytes that were copied,
// so an edit of the original meanwhile cannot put them out of step with the copy.
func (d Dir) CopyTo(ctx context.Context, folder string, names []string) ([]Summed, error) {
	return d.copyTo(ctx, folder, names, func(name string) string { return name })
}

func (d Dir) copyTo(ctx context.Context, folder string, names []string, rename func(string) string) ([]Summed, error) {
	writer, err := NewWriter(folder)
	if err != nil {
		return nil, fmt.Errorf("the copy cannot be made (%w)", Cause(err))
	}
	defer writer.Close()
	made := map[string]bool{}
	for _, name := range names {
		if dir := path.Dir(rename(name)); !made[dir] {
			if err := writer.mkdirAll(dir); err != nil {
				return nil, fmt.Errorf("%s cannot be copied (%w)", dir, Cause(err))
			}
			made[dir] = true
		}
	}
	uid, gid, err := Owner(folder)
	if err != nil {
		return nil, err
	}
	return d.transfer(ctx, names, &destination{writer, rename, uid, gid, copyTime()})
}

// A destination is a copy whose folders are all made.
// They are real folders, so a file can be written by its plain path.
type destination struct {
	Writer
	rename   func(string) string
	uid, gid int
	modified time.Time
}

// transfer sums files side by side, and copies them if there is a destination.
func (d Dir) transfer(ctx context.Context, names []string, to *destination) ([]Summed, error) {
	sums := make([]Summed, len(names))
	group, ctx := errgroup.WithContext(ctx)
	// Neighbours are in one folder, where the kernel makes one file at a time, so each worker takes a run of them.
	const batch = 64
	var claimed atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			w := worker{d, to, d.Mask.Hash(), make([]byte, 128<<10)}
			for first := int(claimed.Add(batch)) - batch; first < len(names); first = int(claimed.Add(batch)) - batch {
				for i := first; i < min(first+batch, len(names)) && ctx.Err() == nil; i++ {
					mode, err := w.transfer(names[i])
					if err != nil {
						return fmt.Errorf("%s cannot be copied (%w)", names[i], Cause(err))
					}
					sums[i] = Summed{names[i], mode, [sha256.Size]byte(w.sum.Sum(nil)), mask.FoundBy(w.sum)}
				}
			}
			return ctx.Err()
		})
	}
	return sums, group.Wait()
}

type worker struct {
	from   Dir
	to     *destination
	sum    hash.Hash
	buffer []byte
}

func (w worker) transfer(name string) (fs.FileMode, error) {
	w.sum.Reset()
	source, err := open(w.from.Path(name), unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK)
	if errors.Is(err, syscall.ELOOP) {
		target, err := w.from.linkTarget(name, name)
		fmt.Fprint(w.sum, target)
		return fs.ModeSymlink, errors.Join(err, w.add(name))
	}
	if err != nil {
		return 0, err
	}
	defer source.Close()
	info, err := source.Stat()
	switch {
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular():
		return info.Mode().Type(), w.add(name)
	}
	mode, content := info.Mode().Perm(), io.TeeReader(source, w.sum)
	if w.to == nil {
		return mode, w.copy(io.Discard, content)
	}
	return mode, w.write(name, content, mode)
}

// add copies a link or a folder.
func (w worker) add(name string) error {
	if w.to == nil {
		return nil
	}
	return w.to.Add(w.to.rename(name), w.from, name, 0)
}

func (w worker) write(name string, content io.Reader, mode fs.FileMode) error {
	full := w.to.Name() + "/" + w.to.rename(name)
	file, err := open(full, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL)
	if err != nil {
		return err
	}
	if w.to.uid != os.Geteuid() {
		_ = file.Chown(w.to.uid, w.to.gid) // as Adopt does
	}
	return errors.Join(w.copy(file, content), file.Chmod(mode), file.Close(), setTime(full, w.to.modified))
}

// copy goes through the worker's own buffer, which a writer's ReadFrom would not use.
func (w worker) copy(to io.Writer, content io.Reader) error {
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
