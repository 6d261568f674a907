package evidence

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Reader reads the files of one tree. It is safe for concurrent use.
type Reader struct {
	workspace.Dir
	Mask  *mask.Mask
	Index *locate.Index
}

// NewReader returns a reader that masks the secrets, and places failures in the repository around the tree.
func NewReader(ctx context.Context, dir workspace.Dir, secrets []string) Reader {
	// The reports of a runner that was interrupted are still read, and their failures placed.
	// The reports folder holds the gates' copies, which would make every path fit twice.
	index := locate.New(context.WithoutCancel(ctx), git.Top(dir.Root), dir.Root, dir.FromTop(dir.Reports))
	return Reader{dir, mask.New(secrets), index}
}

// Read parses files side by side, whoever wrote them and whenever. Their names are from the root, or absolute.
func (r Reader) Read(names []string, from locate.Origin) []report.File {
	files := make([]report.File, len(names))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() error {
			files[i] = r.read(name, from)
			return nil
		})
	}
	_ = group.Wait()
	return files
}

func (r Reader) read(name string, from locate.Origin) report.File {
	content, err := r.Opener(name)()
	if err != nil {
		return unreadable(name, err)
	}
	defer content.Close()
	f := report.ReadMasked(name, content, r.Mask.Func())
	r.Index.File(&f, from)
	r.Index.Findings(&f, from)
	// Some runners put a file's whole path in an id, which would tell a copy's tests from the same ones elsewhere.
	for i := range f.Cases {
		f.Cases[i].ID = r.RealPaths(f.Cases[i].ID)
	}
	return f
}

func unreadable(name string, err error) report.File {
	return report.File{Path: name, Class: report.Malformed, Format: report.NoFormat, Problem: err.Error()}
}

// Masked returns a function that opens what open does, with the secrets masked.
func (r Reader) Masked(open func() (io.ReadCloser, error)) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) {
		file, err := open()
		if err != nil {
			return nil, err
		}
		return maskedFile{r.Mask.Reader(file), file}, nil
	}
}

// Opener returns a function that opens a file as it is. Its name is from the root, or absolute.
func (r Reader) Opener(name string) func() (io.ReadCloser, error) {
	if !filepath.IsAbs(name) {
		name = r.Path(name)
	}
	return func() (io.ReadCloser, error) { return os.Open(name) }
}

type maskedFile struct {
	io.ReadCloser
	file io.Closer
}

func (m maskedFile) Close() error { return errors.Join(m.ReadCloser.Close(), m.file.Close()) }

// List returns the files at or below a path that a person named. It passes over what is no file,
// and any link below the path that leads out of both the path and root.
func List(root, path string) (files []string, skipped []workspace.Skipped, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	start := path
	if info.IsDir() {
		start += string(filepath.Separator) // so that a link to a folder is entered
	}
	err = filepath.WalkDir(start, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		switch target, err := os.Stat(name); {
		case errors.Is(err, fs.ErrPermission):
			return err
		case name != path && entry.Type() == fs.ModeSymlink &&
			!workspace.Inside(root, name) && !workspace.Inside(path, name):
			skipped = append(skipped, workspace.Skipped{Path: name, Why: "is a link out of the root"})
		case err != nil || !target.Mode().IsRegular():
			skipped = append(skipped, workspace.Skipped{Path: name, Why: "is not a file"})
		default:
			files = append(files, name)
		}
		return nil
	})
	return files, skipped, err
}
