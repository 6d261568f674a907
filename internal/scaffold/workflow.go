package scaffold

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// A Workflow runs one manifest on GitHub. Its paths are from the top of the repository.
type Workflow struct {
	Top               string
	Manifest, Reports string
	// Release is the tag of the gatehouse that it is to use, or "" for main.
	Release string
	// Branch is filled in by File.
	Branch string
}

// Name tells the workflows of a repository's manifests apart.
func (w Workflow) Name() string {
	return strings.TrimSuffix("gatehouse-"+slug(path.Dir(w.Manifest)), "-")
}

// HasSubmodules reports whether the checkout needs them.
func (w Workflow) HasSubmodules() bool { return w.find(".gitmodules", `(?m)^(\[submodule)`) }

// UsesLFS reports whether the checkout needs files from Git LFS.
func (w Workflow) UsesLFS() bool { return w.find(".gitattributes", `(?m)^[^#\n]*(filter=lfs)`) }

func (w Workflow) find(name, pattern string) bool {
	return (&folder{Dir: ".", root: os.DirFS(w.Top), files: []string{name}}).Find(name, pattern) != ""
}

// defaultBranch returns the branch that pull requests are merged into, as far as the checkout tells.
func (w Workflow) defaultBranch(ctx context.Context) string {
	remote, _ := git.Run(ctx, w.Top, "symbolic-ref", "--short", "refs/remotes/origin/HEAD")
	if branch, ok := strings.CutPrefix(strings.TrimSpace(remote), "origin/"); ok {
		return branch
	}
	current, _ := git.Run(ctx, w.Top, "symbolic-ref", "--short", "HEAD")
	if branch := strings.TrimSpace(current); slices.Contains([]string{"master", "trunk", "develop"}, branch) {
		return branch
	}
	return "main"
}

// File drafts the workflow. If it is there with YAML's other extension, that is its path.
func (w Workflow) File(ctx context.Context) (File, error) {
	stem := filepath.Join(w.Top, ".github", "workflows", w.Name())
	f := File{Path: stem + ".yml"}
	if _, err := os.Lstat(stem + ".yaml"); err == nil {
		f.Path = stem + ".yaml"
	}
	var err error
	w.Branch = w.defaultBranch(ctx)
	f.content, err = render("workflow.yml", w)
	return f, err
}
