package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Top returns the top of the repository that dir lies in, or dir itself if there is none.
func Top(dir string) string {
	for top := dir; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return top
		}
		if top == filepath.Dir(top) {
			return dir
		}
	}
}

// locate returns the absolute path of a part of the repository, which flags of rev-parse name.
func locate(ctx context.Context, top string, flags ...string) (string, error) {
	out, err := Run(ctx, top, append([]string{"rev-parse"}, flags...)...)
	return pathFrom(top, strings.TrimSuffix(out, "\n")), err
}

func pathFrom(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// Commit returns the id of HEAD, or "" if there is none.
func Commit(ctx context.Context, dir string) string {
	out, _ := Run(ctx, dir, "rev-parse", "--verify", "--quiet", "HEAD")
	return strings.TrimSpace(out)
}

// Dirty reports whether a tracked file of the repository differs from HEAD, apart from those in one folder below dir.
// If git cannot tell, it is true: nothing is then known to be the commit's.
func Dirty(ctx context.Context, dir, except string) bool {
	edited, err := hasEdits(ctx, dir, ":/", ":(exclude,literal)"+except)
	return edited || err != nil && ctx.Err() == nil
}

// hasEdits looks again at what git calls modified, since that includes a file that holds what its LFS pointer names,
// and a submodule with such a file.
func hasEdits(ctx context.Context, dir string, pathspecs ...string) (bool, error) {
	status := []string{"status", "--porcelain=v2", "-z", "--untracked-files=no", "--no-renames", "--"}
	out, err := Run(ctx, dir, append(status, pathspecs...)...)
	if err != nil {
		return false, err
	}
	top := Top(dir)
	var modified []version
	for _, line := range fields(out) {
		// Its kind, status and state as a submodule, the modes in HEAD, index and tree, two ids, and its name.
		switch f := strings.SplitN(line, " ", 9); {
		case f[0] == "#":
		case len(f) < 9 || f[1] != ".M" || f[4] != f[5]:
			return true, nil
		case f[2] == "N...":
			modified = append(modified, version{f[8], f[7]})
		case f[2] != "S.M.":
			return true, nil
		default:
			if edited, err := hasEdits(ctx, filepath.Join(top, f[8])); edited || err != nil {
				return edited, err
			}
		}
	}
	pointers, err := findPointers(ctx, top, modified)
	if err != nil {
		return false, err
	}
	for _, v := range modified {
		p, ok := pointers[v]
		if !ok {
			return true, nil
		}
		if same, err := p.standsFor(filepath.Join(top, v.name)); !same {
			return err == nil, err
		}
	}
	return false, nil
}

// Exists reports whether dir lies in a repository.
func Exists(dir string) bool {
	_, err := os.Lstat(filepath.Join(Top(dir), ".git"))
	return err == nil
}

// Tracked names what git tracks below dir. A submodule is one name.
func Tracked(ctx context.Context, dir string) ([]string, error) { return list(ctx, dir, "--cached") }

// Files is Tracked, with what git would track if it were added.
func Files(ctx context.Context, dir string) ([]string, error) {
	return list(ctx, dir, "--cached", "--others", "--exclude-standard")
}

// Untracked names the files at or below a path of dir that git does not track, whether or not it ignores them.
func Untracked(ctx context.Context, dir, path string) ([]string, error) {
	return list(ctx, dir, "--others", "--", ":(literal)"+path)
}

// IgnoredBelow names those of [Untracked] that git ignores.
func IgnoredBelow(ctx context.Context, dir, path string) ([]string, error) {
	return list(ctx, dir, "--others", "--ignored", "--exclude-standard", "--", ":(literal)"+path)
}

func list(ctx context.Context, dir string, flags ...string) ([]string, error) {
	out, err := Run(ctx, dir, append([]string{"ls-files", "-z"}, flags...)...)
	names := fields(out)
	slices.Sort(names)
	return slices.Compact(names), err
}

// Ignored returns those of some paths below dir that git's rules ignore, whether or not they are tracked.
func Ignored(ctx context.Context, dir string, names []string) ([]string, error) {
	input := "./" + strings.Join(names, "\x00./")
	out, err := RunWithInput(ctx, dir, input, "check-ignore", "--no-index", "--stdin", "-z")
	if FoundNothing(err) {
		return nil, nil
	}
	ignored := fields(out)
	for i, name := range ignored {
		ignored[i] = strings.TrimPrefix(name, "./")
	}
	return ignored, err
}

// Create makes dir a repository with one commit, which holds all that is in it.
// The user's settings are left out, since they may name hooks, filters or another repository.
func Create(ctx context.Context, dir string) error {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	env = append(env, "HOME="+os.DevNull, "XDG_CONFIG_HOME="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=gatehouse", "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=gatehouse", "GIT_COMMITTER_EMAIL=")
	for _, args := range [][]string{
		{"init", "--template="},
		{"config", "gc.auto", "0"},
		{"add", "--all", "--force"},
		{"commit", "--allow-empty", "--message=A copy made by gatehouse"},
	} {
		if _, err := run(ctx, dir, env, "", args); err != nil {
			return err
		}
	}
	return nil
}
