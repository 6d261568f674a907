package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/runner"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

func (a *app) cleanCommand() *cobra.Command {
	var also runner.Leftovers
	var cacheDir string
	cmd := &cobra.Command{
		Use:     "clean",
		Short:   "Remove the containers, networks, volumes and copies that killed runs of this project left",
		Example: "  gatehouse clean\n  gatehouse clean --caches",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			root, err := a.cleanRoot()
			if err != nil {
				return err
			}
			if cacheDir != "" && !also.Caches {
				return errors.New("--cache-dir has no effect without --caches")
			}
			cache, err := store.CacheOf(cmd.Context(), root, cacheDir)
			if err != nil {
				return err
			}
			return a.clean(cmd.Context(), root, also, cache)
		},
	}
	cmd.Flags().BoolVar(&also.Caches, "caches", false, "remove this root's caches and stored passes too")
	cacheDirFlag(cmd, &cacheDir)
	return cmd
}

// cleanRoot finds the root without reading the manifest, which may be broken. With none, it is where exec runs.
func (a *app) cleanRoot() (string, error) {
	path, err := a.manifestPath()
	if errors.Is(err, manifest.ErrNotFound) {
		return workspace.RealPath("."), nil
	}
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		path = filepath.Dir(path)
	}
	return workspace.RealPath(path), nil
}

// cleanReports returns the root's reports folder. With no manifest that loads, it is the default one.
func (a *app) cleanReports(root string) string {
	if path, err := a.manifestPath(); err == nil {
		m, err := manifest.Load(path, manifest.Options{IgnorePins: true})
		if err == nil {
			return reportsOf(m)
		}
		a.console.Warn("The manifest does not load, so copies are looked for only in " + manifest.DefaultReports + ".")
	}
	return filepath.Join(root, manifest.DefaultReports)
}

func (a *app) clean(ctx context.Context, root string, also runner.Leftovers, cache store.Cache) error {
	// The containers go first, since they may still be writing in a copy or a cache.
	swept, err := runner.Clean(ctx, root, also)
	folders, passes := store.Abandoned(a.cleanReports(root)), 0
	if also.Caches && cache.Dir != "" {
		folders, passes = append(folders, cache.Folders()...), cache.Passes().Clear()
	}
	if left := runner.RemoveFolders(ctx, root, folders); len(left) > 0 {
		err = errors.Join(err, fmt.Errorf("some files could not be removed; as their owner or as root, remove %s",
			textfmt.Quote(left)))
	} else if also.Caches {
		fmt.Fprintf(a.console, "Removed the stored passes of this root (%d).\n", passes)
	}
	if err != nil {
		return failure{err}
	}
	fmt.Fprintf(a.console, "Removed %s, %s and %s.\n",
		textfmt.Count(swept.Containers, "container"), textfmt.Count(swept.Networks, "network"),
		textfmt.Count(swept.Volumes, "volume"))
	return emit(a, map[string]int{
		"containers": swept.Containers, "networks": swept.Networks, "volumes": swept.Volumes, "passes": passes,
	})
}
