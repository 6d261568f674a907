package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

func (a *app) execCommand() *cobra.Command {
	var single manifest.Single
	o := runOptions{jobs: 1}
	cmd := &cobra.Command{
		Use:   "exec --image I --network N [--results-from P] -- ARGV",
		Short: "Run one gate in this folder, with no manifest",
		Example: "  gatehouse exec --image python:3.12 --network none --results-from out " +
			"-- python -m pytest --junitxml=out/junit.xml",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case a.file != "":
				return errors.New("exec takes no manifest; use run for one")
			case len(args) == 0 || cmd.ArgsLenAtDash() > 0:
				return errors.New("exec takes the command to run after --, and nothing but flags before it")
			}
			single.Argv = args
			a.commentOn(o, single.Image, textfmt.Quote(args))
			opts := manifest.Options{Locked: o.locked}
			m, err := a.afterLoad(manifest.FromSingle(workspace.RealPath("."), single, opts))
			if err != nil {
				return err
			}
			return a.run(cmd.Context(), m, o)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&single.Image, "image", "", "the image, with a version tag or a digest (required)")
	flags.StringVar(&single.Network, "network", "", "none, job, bridge, host or an existing network's name (required)")
	flags.StringArrayVar(&single.ResultsFrom, "results-from", nil,
		"a folder, file or glob where the command writes reports; may be repeated")
	flags.StringVar(&single.MinTests, "min-tests", "", "the `number` of tests that must run; 0 lets all be skipped")
	o.commonFlags(cmd)
	a.commentFlag(cmd)
	return cmd
}
