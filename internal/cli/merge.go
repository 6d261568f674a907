package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
)

func (a *app) mergeCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "merge DIR...",
		Short: "Give the verdict on the whole manifest from the reports of shards, or of runs of named gates",
		Long: `Each DIR is a reports folder, or a folder with several below it. A shard that is missing,
repeated, unfinished, exploratory or from another commit, manifest, lock or partition is red.`,
		Example: "  gatehouse merge shard-1 shard-2 shard-3\n  gatehouse merge downloads",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			a.commentOn(o, "merge")
			m, err := a.load(manifest.Options{})
			if err != nil {
				return err
			}
			return a.merge(cmd.Context(), m, dirs, o)
		},
	}
	a.commentFlag(cmd)
	baseFlag(cmd, &o.base)
	a.skipFlag(cmd, &o.skip)
	cmd.Flags().StringVar(&o.baseline, "baseline", "", "an earlier `run.json` to compare with")
	return cmd
}

func (a *app) merge(ctx context.Context, m *manifest.Manifest, dirs []string, o runOptions) error {
	baseline, err := readBaseline(o.baseline)
	if err != nil {
		return err
	}
	req := pipeline.MergeRequest{Dirs: dirs, Skip: o.skip, Base: o.base, Baseline: baseline}
	rec, err := pipeline.Merge(ctx, m, req, a.env())
	if err != nil {
		return err
	}
	return a.deliver(ctx, rec, m)
}
