package selftest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A product is a copy of the root. It lies as deep below top as the root does in its repository,
// so a failure is located at the same path in both.
type product struct {
	*workspace.Copy
	top string
	m   *manifest.Manifest
	// sources gets the digest of each src that is read.
	sources map[string]string
}

func newProduct(place string, m *manifest.Manifest, sources map[string]string) (p *product, err error) {
	repository := git.Top(m.Root)
	below, _ := filepath.Rel(repository, m.Root)
	p = &product{top: filepath.Join(place, filepath.Base(repository)), m: m, sources: sources}
	p.Copy, err = workspace.NewCopy(m.Root, filepath.Join(p.top, below))
	return p, err
}

// make fills the copy and edits it, and returns its digest. A container sees the root alone,
// so the rest of the repository is copied only for the host. With asChange, the copy's commit is made before the edits.
func (p *product) make(ctx context.Context, want manifest.Product, forHost, asChange bool) (string, error) {
	if forHost && p.top != p.Path {
		if err := p.surround(ctx); err != nil {
			return "", err
		}
	}
	if err := p.fill(ctx, want.Dir); err != nil {
		return "", err
	}
	if asChange {
		if err := p.commit(ctx); err != nil {
			return "", err
		}
	}
	for _, name := range want.Remove {
		if _, err := p.Files.Lstat(name); err != nil {
			return "", fmt.Errorf("there is no %s to remove", name)
		}
		if err := p.Files.RemoveAll(name); err != nil {
			return "", err
		}
	}
	for _, file := range want.Files {
		if err := p.put(ctx, file); err != nil {
			return "", err
		}
	}
	digest, err := p.digest()
	// With no repository of its own, a step that calls git would find the real one above it.
	if err == nil && !asChange && git.Exists(p.m.Root) {
		err = p.commit(ctx)
	}
	return digest, err
}

func (p *product) commit(ctx context.Context) error {
	defer workspace.AdoptAll(p.top)
	return git.Create(ctx, p.top)
}

// surround copies what git tracks outside the root.
func (p *product) surround(ctx context.Context) error {
	repository, err := workspace.NewCopy(git.Top(p.From), p.top)
	if err != nil {
		return err
	}
	defer repository.Close()
	tracked, err := git.Tracked(ctx, repository.From)
	if err != nil {
		return err
	}
	root, _ := filepath.Rel(p.top, p.Path)
	names, err := workspace.ListAll(ctx, repository.From, ".", tracked, within(root), true)
	return errors.Join(err, repository.AddAll(ctx, ".", names))
}

// within returns a test for the paths at or below some others.
func within(folders ...string) func(name string) bool {
	return func(name string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
	}
}

// fill copies a folder of the root, less the reports and whatever would give an answer away.
func (p *product) fill(ctx context.Context, dir string) error {
	dir, err := p.source(dir)
	if err != nil {
		return err
	}
	withheld := []string{p.m.Plan.Spec().Reports}
	for _, test := range p.m.SelfTests {
		withheld = append(withheld, test.Answers()...)
	}
	names, err := workspace.List(ctx, p.From, dir, within(withheld...), git.Exists(p.From))
	return errors.Join(err, p.AddAll(ctx, dir, names))
}

// put writes a file or a folder that a self-test names.
func (p *product) put(ctx context.Context, f manifest.File) error {
	var extra fs.FileMode
	if f.Executable {
		extra = 0o111
	}
	if f.Src == "" {
		info, err := p.Files.Stat(f.Name)
		if err == nil {
			extra |= info.Mode().Perm() & 0o111 // a script stays one
		}
		return p.Write(f.Name, strings.NewReader(f.Text), 0o644|extra)
	}
	src, err := p.source(f.Src)
	if err != nil {
		return err
	}
	names, err := workspace.List(ctx, p.m.Root, src, within(p.m.Plan.Spec().Reports), false)
	for _, name := range names {
		below, _ := filepath.Rel(src, name)
		to := path.Join(f.Name, below)
		if err := p.Add(to, name, extra); err != nil {
			return err
		}
		if digest, err := digestOf(p.Files, to); err == nil {
			p.sources[path.Join(f.Src, below)] = digest
		}
	}
	return err
}

// source returns the path in the root that a src comes to once its links are followed.
func (p *product) source(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(filepath.Join(p.m.Root, name))
	if err != nil {
		return "", err
	}
	return filepath.Rel(p.m.Root, resolved)
}

// digest sums up the names and contents of the copy's files.
func (p *product) digest() (string, error) {
	sum := sha256.New()
	err := fs.WalkDir(p.Files.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		digest, err := digestOf(p.Files, name)
		fmt.Fprintf(sum, "%s %q\n", digest, name)
		return err
	})
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

func digestOf(tree *os.Root, name string) (string, error) {
	file, err := tree.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}
