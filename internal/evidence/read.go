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
	workspace.Tree
	Mask  *mask.Mask
	Index *locate.Index
}

// NewReader returns a reader that masks the secrets, and places failures in the repository around the tree.
func NewReader(ctx context.Context, tree workspace.Tree, secrets []string) Reader {
	// The reports of a runner that was interrupted are still read, and their failures placed.
	return Reader{tree, mask.New(secrets), locate.New(context.WithoutCancel(ctx), git.Top(tree.Root), tree.Root)}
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
	content, err := r.open(name)
	if err != nil {
		return report.File{Path: name, Class: report.Malformed, Format: report.NoFormat, Problem: err.Error()}
	}
	defer content.Close()
	f := report.ReadMasked(name, content, r.Mask.Func())
	r.Index.File(&f, from)
	r.Index.Findings(&f, from)
	return f
}

func (r Reader) open(name string) (*os.File, error) {
	if !filepath.IsAbs(name) {
		name = r.Path(name)
	}
	return os.Open(name)
}

// Copy hands a file's masked name and content to keep, and returns what keep does.
func (r Reader) Copy(name string, keep func(name string, content io.Reader) string) (string, error) {
	content, err := r.OpenMasked(name)
	if err != nil {
		return "", err
	}
	defer content.Close()
	return keep(r.Mask.String(name), content), nil
}

// OpenMasked opens a file, whose content it gives with the secrets masked.
func (r Reader) OpenMasked(name string) (io.ReadCloser, error) {
	file, err := r.open(name)
	if err != nil {
		return nil, err
	}
	return maskedFile{r.Mask.Reader(file), file}, nil
}

type maskedFile struct {
	io.ReadCloser
	file *os.File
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
		case name != path && entry.Type() == fs.ModeSymlink && !workspace.Inside(root, name) && !workspace.Inside(path, name):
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
