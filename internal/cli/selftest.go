package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/selftest"
)

func (a *app) selfTestCommand() *cobra.Command {
	var req selftest.Request
	opts := manifest.Options{Fixtures: true}
	cmd := &cobra.Command{
		Use:   "selftest [ID...]",
		Short: "Break a copy of the product on purpose, and check that the gates notice",
		Example: `  gatehouse selftest
  gatehouse selftest a-broken-build-is-not-green
  gatehouse selftest --require-red    fail if any gate is never shown red`,
		ValidArgsFunction: a.completeFrom(func(m *manifest.Manifest) (ids []string) {
			for _, test := range m.SelfTests {
				ids = append(ids, test.ID)
			}
			return ids
		}),
		RunE: func(cmd *cobra.Command, ids []string) (err error) {
			if req.Manifest, err = a.load(opts); err != nil {
				return err
			}
			req.IDs = ids
			return a.selfTest(cmd.Context(), req)
		},
	}
	cmd.Flags().BoolVar(&req.RequireRed, "require-red", false,
		"fail if there is a gate that no self-test makes fail without a mock")
	cmd.Flags().BoolVar(&opts.Locked, "locked", false, "refuse every image that is not pinned")
	return cmd
}

func (a *app) selfTest(ctx context.Context, req selftest.Request) error {
	rec, err := selftest.Run(ctx, req, a.env())
	if err != nil {
		return err
	}
	m := req.Manifest
	a.code = *rec.ExitCode
	a.console.SelfTests(rec, relative(".", m.Path), relative(".", reportsOf(m)))
	if a.step != nil {
		a.step.PublishSelfTests(rec, inRepository(m.Path), relative(os.Getenv("GITHUB_WORKSPACE"), reportsOf(m)))
	}
	return emit(a, rec)
}
