package runner

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// Leftovers says what to remove besides the things of dead runs.
type Leftovers struct {
	Caches bool
	// Run is the id of a run whose things go even if it still lives.
	Run string
}

// Clean removes what dead runs of a project left in the engine.
func Clean(ctx context.Context, project string, also Leftovers) (container.Swept, error) {
	engine, id, err := open(ctx, project)
	if engine != nil {
		defer engine.Close()
	}
	if err != nil {
		return container.Swept{}, err
	}
	return sweep(ctx, engine, id, project, also)
}

func sweep(ctx context.Context, engine *container.Engine, id, project string, also Leftovers) (container.Swept, error) {
	return engine.Sweep(ctx, rootLabel, id, func(labels map[string]string) bool {
		scratch, ofRun := labels[scratchLabel]
		if !ofRun {
			return also.Caches && labels[cacheLabel] != ""
		}
		return store.RunOf(scratch) == also.Run || !store.Alive(filepath.Join(project, scratch))
	})
}

// RemoveFolders removes folders that a project's containers have written in, and returns those that are left.
// It reaches the engine only for what another user owns.
func RemoveFolders(ctx context.Context, project string, folders []string) (left []string) {
	if left = removeOwn(folders); len(left) == 0 {
		return nil
	}
	engine, id, err := open(ctx, project)
	if engine != nil {
		defer engine.Close()
	}
	if err != nil {
		return left
	}
	// No run has this scratch folder, so the next sweep takes the container if this process is killed.
	engine.Reclaim(ctx, left, map[string]string{rootLabel: id, scratchLabel: ".scratch-clean"})
	return removeOwn(left)
}

// removeOwn removes as much of some folders as this user may, and returns those that are not known to be gone.
func removeOwn(folders []string) (left []string) {
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		workspace.RemoveAll(folder)
		_, err := os.Lstat(folder)
		return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	})
}

// sweep removes what dead runs left, which may hold a port or a volume. If that will not go, the gate will say so.
func (s *Session) sweep(ctx context.Context) {
	_, _ = sweep(ctx, s.engine, s.id, s.Project, Leftovers{})
	if s.Scratch == "" {
		return
	}
	if left := removeOwn(store.Abandoned(filepath.Dir(s.Scratch))); len(left) > 0 {
		s.engine.Reclaim(ctx, left, s.labels())
		removeOwn(left)
	}
}
