package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// repositoryRoot is where a container has a repository that lies outside the root, under the path that it has here.
// The root's path below it is a link to where the root is mounted, since a submodule finds its files by a relative
// path.
const repositoryRoot = "/.gatehouse-git"

// repository returns the project's repository if that lies outside it, and the engine can see it.
func (s *Session) repository(ctx context.Context) *git.External {
	s.findingRepository.Do(func() {
		if found := git.FindExternal(ctx, s.Project); found != nil {
			if _, err := s.engine.Source(found.Common); err == nil {
				s.external = found
			}
		}
	})
	return s.external
}

// mountRepository makes git work in a command that has a linked worktree or a submodule at workdir.
// GIT_DIR would do that too, and would send there every test that makes a repository of its own.
func (s *Session) mountRepository(ctx context.Context, cmd *container.Command, workdir, scratch string) error {
	hasProject := slices.ContainsFunc(cmd.Mounts, func(m container.Mount) bool {
		return m.Source == s.Project && m.Target == workdir
	})
	if !hasProject || s.repository(ctx) == nil {
		return nil
	}
	// The name is new for each step, so that an earlier one cannot have put a link in place of a file.
	mounts, err := repositoryMounts(s.external, s.Project, workdir, filepath.Join(scratch, "git-"+rand.Text()))
	if err != nil {
		return fmt.Errorf("the repository could not be mounted: %w", err)
	}
	cmd.Mounts = append(cmd.Mounts, slices.DeleteFunc(mounts, func(m container.Mount) bool {
		// What the manifest mounts in the root comes first.
		return slices.ContainsFunc(cmd.Mounts, func(other container.Mount) bool {
			return other.Target != workdir && workspace.Within(m.Target, other.Target)
		})
	})...)
	return nil
}

// repositoryMounts returns the mounts, and writes the files that they need into dir.
func repositoryMounts(repo *git.External, root, workdir, dir string) ([]container.Mount, error) {
	layout := filepath.Join(dir, "layout")
	err := errors.Join(
		workspace.MkdirAll(layout+repo.Common),
		workspace.MkdirAll(layout+filepath.Dir(root)),
		os.Symlink(workdir, layout+root),
	)
	mounts := []container.Mount{
		{Source: layout, Target: repositoryRoot, ReadOnly: true},
		{Source: repo.Common, Target: repositoryRoot + repo.Common},
	}
	cover := func(target, line string) {
		file := filepath.Join(dir, strconv.Itoa(len(mounts)))
		err = errors.Join(err, workspace.WriteFile(file, []byte(line+"\n")))
		mounts = append(mounts, container.Mount{Source: file, Target: target, ReadOnly: true})
	}
	cover(path.Join(workdir, ".git"), "gitdir: "+repositoryRoot+repo.Own)
	for _, name := range slices.Sorted(maps.Keys(repo.Submodules)) {
		cover(path.Join(workdir, name, ".git"), "gitdir: "+repositoryRoot+repo.Submodules[name])
	}
	if repo.Own != repo.Common {
		// git prunes the worktrees that it cannot find. It is told where this one is, and kept from the others.
		worktrees := filepath.Dir(repo.Own)
		mounts = append(mounts,
			container.Mount{Source: worktrees, Target: repositoryRoot + worktrees, ReadOnly: true},
			container.Mount{Source: repo.Own, Target: repositoryRoot + repo.Own})
		cover(path.Join(repositoryRoot, repo.Own, "gitdir"), path.Join(workdir, ".git"))
	}
	return mounts, err
}
