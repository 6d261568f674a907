package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// An External is a repository that lies outside its checkout, as that of a linked worktree or a submodule does.
// Its paths are absolute, and free of links.
type External struct {
	// Common holds the objects and refs. Own holds the checkout's HEAD and index; for a submodule it is Common.
	Common, Own string
	// Submodules has the repository of each submodule in the checkout, by its path there. All lie below Own.
	Submodules map[string]string
}

// FindExternal returns the repository of a checkout whose .git is a file, or nil.
// Whatever runs in the checkout can write that file, so it counts only if the repository points back.
func FindExternal(ctx context.Context, checkout string) *External {
	own := follow(filepath.Join(checkout, ".git"), "gitdir: ")
	if own == "" || within(own, checkout) {
		return nil
	}
	e := &External{Common: own, Own: own, Submodules: map[string]string{}}
	worktrees := filepath.Dir(own)
	if filepath.Base(worktrees) == "worktrees" &&
		follow(filepath.Join(own, "gitdir"), "") == filepath.Join(checkout, ".git") {
		e.Common = filepath.Dir(worktrees)
	} else if top, _ := Run(ctx, own, "--git-dir=.", "rev-parse", "--show-toplevel"); top != checkout+"\n" {
		return nil
	}
	e.findSubmodules(ctx, checkout, ".")
	return e
}

func (e *External) findSubmodules(ctx context.Context, checkout, parent string) {
	settings := filepath.Join(checkout, parent, ".gitmodules")
	if _, err := os.Stat(settings); err != nil {
		return
	}
	out, _ := Run(ctx, checkout, "config", "--null", "--file", settings, "--get-regexp", `^submodule\..*\.path$`)
	for setting := range strings.SplitSeq(out, "\x00") {
		_, name, _ := strings.Cut(setting, "\n")
		name = filepath.Join(parent, name)
		file := filepath.Join(checkout, name, ".git")
		resolved, _ := filepath.EvalSymlinks(file)
		if resolved != file || name == "." || !filepath.IsLocal(name) || e.Submodules[name] != "" {
			continue
		}
		if repository := follow(file, "gitdir: "); within(repository, e.Own) {
			e.Submodules[name] = repository
			e.findSubmodules(ctx, checkout, name)
		}
	}
}

// follow returns the real path that a file names after a prefix, or "".
func follow(file, prefix string) string {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := os.ReadFile(file)
	target, ok := strings.CutPrefix(strings.TrimRight(string(content), "\r\n"), prefix)
	if !ok || target == "" {
		return ""
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	target, _ = filepath.EvalSymlinks(target)
	return target
}

func within(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }
