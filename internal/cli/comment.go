package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/internal/github"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

func (a *app) commentFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.commenting, "comment", false,
		"in a workflow, keep one comment on the pull request up to date, with GITHUB_TOKEN")
}

// commentOn sets the comment's subject, and is called before anything can fail. Each subject has its own comment.
// form is how it checks: by running a manifest, by a merge, or in an image with no manifest.
func (a *app) commentOn(o runOptions, form ...string) {
	a.commenting = a.commenting && !o.dryRun
	if a.commenting && a.comment.Token == "" {
		a.comment.Token = strings.TrimSpace(os.Getenv("GITHUB_TOKEN"))
	}
	selection := fmt.Sprint(slices.Sorted(slices.Values(o.gates)), o.args, o.shard, o.failed, o.onHost)
	a.comment.Dir = workspace.RealPath(".")
	if root, err := a.cleanRoot(); err == nil {
		a.comment.Dir = root
	}
	a.comment.Subject = append([]string{a.file, selection}, form...)
}

// takeToken reads the Action's input token, and removes it from the environment that steps inherit.
func (a *app) takeToken() {
	a.comment.Token = a.step.Input("token")
	_ = os.Unsetenv("INPUT_TOKEN")
}

// postComment calls post if a comment was asked for. An error is a warning, and does not change the verdict.
func (a *app) postComment(ctx context.Context, post func() error) {
	if !a.commenting || ctx.Err() != nil { // a cancelled run has no time, and is mostly superseded
		return
	}
	a.commenting = false
	if a.step == nil {
		a.console.Warn("No comment was written, since this is not a step of a GitHub workflow.")
		return
	}
	switch err := post(); {
	case err == nil:
		fmt.Fprintln(a.console, "The comment on the pull request is up to date.")
	case errors.Is(err, github.ErrNoPullRequest), errors.Is(err, github.ErrSuperseded):
		fmt.Fprintf(a.console, "No comment was written: %v.\n", err)
	default:
		a.step.Warn(textfmt.Sentence("no comment was written: " + err.Error()))
	}
}
