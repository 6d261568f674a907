package runner

import (
	"crypto/rand"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// withoutLogins returns, by path, what to show in place of each of git's files that holds a login: in the project,
// and where root has a copy of it. The files are read anew each time, since a step on the host may have changed them.
func (s *Session) withoutLogins(root string) map[string]string {
	s.findingCheckouts.Do(func() { s.checkouts = git.Checkouts(s.Project, -1) })
	clean := map[string]string{}
	for _, f := range git.FindLogins(s.checkouts...) {
		clean[f.Path] = f.Clean
		if below, _ := filepath.Rel(s.Project, f.Path); filepath.IsLocal(below) && root != s.Project {
			if copied, ok := git.ReadLogins(filepath.Join(root, below)); ok {
				clean[copied.Path] = copied.Clean
			}
		}
	}
	return clean
}

// hideLogins covers each of git's files with a login, wherever a command's mounts show it, with one that has none.
func (in *containers) hideLogins(cmd *container.Command, step gates.Step) error {
	shown := slices.Clone(cmd.Mounts)
	for file, clean := range in.session.withoutLogins(in.rootOf(step)) {
		targets := targetsOf(file, shown)
		if len(targets) == 0 {
			continue
		}
		// The name is new for each step, so that an earlier one cannot have put a link in its place.
		cover := filepath.Join(filepath.Dir(step.Marker), "git-"+rand.Text())
		err := errors.Join(workspace.MkdirAll(filepath.Dir(cover)), workspace.WriteFile(cover, []byte(clean)))
		if err != nil {
			return fmt.Errorf("the login in %s could not be hidden: %w", file, err)
		}
		for _, target := range targets {
			cmd.Mounts = slices.DeleteFunc(cmd.Mounts, func(m container.Mount) bool { return m.Target == target })
			cmd.Mounts = append(cmd.Mounts, container.Mount{Source: cover, Target: target, ReadOnly: true})
		}
	}
	return nil
}

// targetsOf returns the paths at which a container with these mounts has a file.
func targetsOf(file string, mounts []container.Mount) (targets []string) {
	for _, m := range mounts {
		if m.Source == "" || !workspace.Within(file, m.Source) {
			continue
		}
		target := path.Join(m.Target, file[len(m.Source):])
		covered := slices.ContainsFunc(mounts, func(other container.Mount) bool {
			return len(other.Target) > len(m.Target) && workspace.Within(target, other.Target)
		})
		if !covered {
			targets = append(targets, target)
		}
	}
	return targets
}
