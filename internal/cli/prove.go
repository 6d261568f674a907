package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
)

func (a *app) proveCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "prove [GATE...]",
		Short: "Check that the tests of a fix fail without it",
		Long: `prove runs the gates that count tests twice, in copies: as the tree is, and with the files
of change.code put back to the base. Your working tree, index and stash are left alone.

Exit codes: 0 proved, 1 unproved or red now, 3 inconclusive or no code changed.`,
		Example:           "  gatehouse prove\n  gatehouse prove unit --base HEAD~1",
		ValidArgsFunction: a.completeFrom(pipeline.Provable),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := a.load(manifest.Options{Locked: o.locked})
			if err != nil {
				return err
			}
			o.gates = args
			return a.prove(cmd.Context(), m, o)
		},
	}
	baseFlag(cmd, &o.base)
	cmd.Flags().IntVarP(&o.jobs, "jobs", "j", 1, "how many gates or parts run at once")
	cmd.Flags().BoolVar(&o.locked, "locked", false, "refuse every image that is not pinned")
	return cmd
}

func (a *app) prove(ctx context.Context, m *manifest.Manifest, o runOptions) error {
	req, err := o.request(ctx, m)
	if err != nil {
		return err
	}
	proveReq := pipeline.ProveRequest{Manifest: m, Gates: req.Gates, Base: req.Base, Jobs: req.Jobs}
	proof, err := pipeline.Prove(ctx, proveReq, a.env())
	if _, failed := errors.AsType[pipeline.ProveError](err); failed {
		return failure{err}
	} else if err != nil {
		return err
	}
	a.code = proof.Outcome.ExitCode()
	a.console.Proof(proof)
	if a.step != nil {
		a.step.PublishProof(proof, relative(os.Getenv("GITHUB_WORKSPACE"), reportsOf(m)))
	}
	return emit(a, proof)
}

func (a *app) actionProve(ctx context.Context, in inputs) error {
	m, o, err := a.actionManifest(in, a.load)
	if err != nil {
		return err
	}
	return a.prove(ctx, m, o)
}
