package selftest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// treeOf returns the product that a self-test asks for, less whatever would give an answer away.
// With asChange, its edits are uncommitted changes to the unedited product.
func (c *call) treeOf(want manifest.Product, asChange bool) (tree workspace.Tree, err error) {
	var answers []string
	for _, test := range c.m.SelfTests {
		answers = append(answers, test.Answers()...)
	}
	tree.Scope, tree.Without = "selftest", func(name string) bool {
		return slices.ContainsFunc(answers, func(answer string) bool { return workspace.Within(name, answer) })
	}
	if asChange {
		tree.Edits = append(tree.Edits, workspace.Commit)
	}
	for _, name := range want.Remove {
		tree.Edits = append(tree.Edits, func(_ context.Context, product *workspace.Copy) error {
			if _, err := product.Files.Lstat(name); err != nil {
				return fmt.Errorf("there is no %s to remove", name)
			}
			return product.Files.RemoveAll(name)
		})
	}
	for _, file := range want.Files {
		tree.Edits = append(tree.Edits, func(_ context.Context, product *workspace.Copy) error {
			return c.put(product, file)
		})
	}
	tree.From, err = c.source(want.Dir)
	return tree, err
}

// put writes a file or a folder that a self-test names.
func (c *call) put(product *workspace.Copy, f manifest.File) error {
	var extra fs.FileMode
	if f.Executable {
		extra = 0o111
	}
	if f.Src == "" {
		if info, err := product.Files.Stat(f.Name); err == nil {
			extra |= info.Mode().Perm() & 0o111 // a script stays one
		}
		return product.Files.Write(f.Name, strings.NewReader(f.Text), 0o644|extra)
	}
	src, err := c.source(f.Src)
	if err != nil {
		return err
	}
	names, err := c.site.Dir.Walk(src)
	for _, name := range names {
		below, _ := filepath.Rel(src, name)
		to := path.Join(f.Name, below)
		if err := product.Files.Add(to, c.site.Dir, name, extra); err != nil {
			return err
		}
		if digest, err := digestOf(product.Files, to); err == nil {
			c.rec.Sources[path.Join(f.Src, below)] = digest
		}
	}
	return err
}

// source returns the path in the root that a src comes to once its links are followed.
func (c *call) source(name string) (string, error) {
	resolved, err := filepath.EvalSymlinks(c.site.Dir.Path(name))
	return c.site.Dir.Name(resolved), err
}

func digestOf(tree workspace.Writer, name string) (string, error) {
	file, err := tree.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}
