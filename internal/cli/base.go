package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// baseFlag adds --base, for which a shell is offered the branches and tags.
func baseFlag(cmd *cobra.Command, base *string) {
	cmd.Flags().StringVar(base, "base", "",
		"take the change from where HEAD left this `REF` (default: the event's base, or origin's default branch)")
	_ = cmd.RegisterFlagCompletionFunc("base", completeRefs)
}

func completeRefs(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	refs, _ := git.Run(cmd.Context(), workspace.RealPath("."),
		"for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes", "refs/tags")
	return strings.Fields(refs), cobra.ShellCompDirectiveNoFileComp
}
