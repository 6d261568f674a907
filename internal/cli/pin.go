package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/lockfile"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

func (a *app) pinCommand() *cobra.Command {
	var update bool
	cmd := &cobra.Command{
		Use:   "pin",
		Short: "Pin every image tag to its digest, in gatehouse.lock",
		Example: "  gatehouse pin             pin new tags, and keep the others\n" +
			"  gatehouse pin --update    move every pin to what its tag means now",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := a.load(manifest.Options{IgnorePins: true})
			if err != nil {
				return err
			}
			changes, err := pipeline.Pin(cmd.Context(), m, update)
			if _, refused := errors.AsType[store.Refusal](err); refused {
				return err
			} else if err != nil {
				return failure{fmt.Errorf("%w\n%s is unchanged", err, lockfile.Name)}
			}
			for _, c := range changes {
				note := ""
				if c.Local {
					note = " (its layers: it exists only here)"
				}
				fmt.Fprintf(a.console, "%-7s  %s  %s%s\n", c.Change, c.Image, c.Pin, note)
				if c.Warning != "" {
					fmt.Fprintln(a.console, "warning:", c.Warning)
				}
			}
			lock := relative(".", filepath.Join(m.Root, lockfile.Name))
			fmt.Fprintf(a.console, "%s pins %s; commit it.\n", lock, textfmt.Count(len(m.Tags), "image"))
			return emit(a, struct {
				Images []pipeline.PinChange `json:"images"`
			}{changes})
		},
	}
	cmd.Flags().BoolVar(&update, "update", false, "move existing pins to what their tags mean now")
	return cmd
}
