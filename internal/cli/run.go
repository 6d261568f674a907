package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/internal/github"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/plan"
	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// runOptions is what run, exec and the Action have in common.
type runOptions struct {
	gates, args, skip         []string
	dryRun, onHost, locked    bool
	cacheDir                  string
	noReuse, failed, failFast bool
	jobs                      int
	shard, baseline, base     string
	timeout                   time.Duration
}

func (o *runOptions) commonFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVarP(&o.dryRun, "dry-run", "n", false,
		"check everything and print what would run; needs no engine, writes nothing")
	flags.BoolVar(&o.onHost, "on-host", false,
		"run container commands on this machine: exploratory, unpinned and not isolated")
	flags.BoolVar(&o.locked, "locked", false, "refuse every image that is not pinned")
	flags.StringVar(&o.baseline, "baseline", "", "an earlier `run.json` to compare with, and to balance shards by")
	flags.DurationVar(&o.timeout, "timeout", 0, "a deadline for the whole run, such as 30m")
}

func (a *app) runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run [GATE...] [-- ARGS]",
		Short: "Run the named gates, or all of them and the release notes",
		Example: `  gatehouse run
  gatehouse run unit release-notes
  gatehouse run 'unit-3.1*'              the cells of a matrix that fit
  gatehouse run --skip acceptance        all but that gate, and those that need it
  gatehouse run --failed                 what did not pass last time
  gatehouse run system -- -k checkout    an exploratory run, with arguments for the runner
  gatehouse run --jobs 4 --shard 2/3 --baseline main/run.json`,
		ValidArgsFunction: a.completeFrom(pipeline.Names),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.gates = args
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				o.gates, o.args = args[:dash], args[dash:]
			}
			a.commentOn(o)
			m, err := a.load(manifest.Options{Locked: o.locked})
			if err != nil {
				return err
			}
			return a.run(cmd.Context(), m, o)
		},
	}
	o.commonFlags(cmd)
	a.commentFlag(cmd)
	baseFlag(cmd, &o.base)
	a.skipFlag(cmd, &o.skip)
	cmd.Flags().BoolVar(&o.failed, "failed", false, "run only what did not pass in the last run")
	cmd.Flags().BoolVar(&o.failFast, "fail-fast", false, "start no gate once one is red")
	cmd.Flags().BoolVar(&o.noReuse, "no-reuse", false,
		"run gates with inputs even if they have passed on the same ones")
	cacheDirFlag(cmd, &o.cacheDir)
	cmd.Flags().IntVarP(&o.jobs, "jobs", "j", 1, "how many gates or parts run at once")
	cmd.Flags().StringVar(&o.shard, "shard", "", "run shard `I/N` of the gates and parts, for merge to put together")
	return cmd
}

func (a *app) skipFlag(cmd *cobra.Command, skip *[]string) {
	cmd.Flags().StringSliceVar(skip, "skip", nil, "leave out a `gate` and those that need it; may be repeated")
	_ = cmd.RegisterFlagCompletionFunc("skip", a.completeFrom(pipeline.Names))
}

func cacheDirFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "cache-dir", "",
		"the `folder` for stored passes, which then holds the gates' caches too")
	_ = cmd.MarkFlagDirname("cache-dir")
}

// completeFrom offers a shell the names that the manifest has, less those that are given already.
func (a *app) completeFrom(namesIn func(*manifest.Manifest) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, given []string, _ string) (names []string, _ cobra.ShellCompDirective) {
		if path, err := a.manifestPath(); err == nil {
			if m, err := manifest.Load(path, manifest.Options{IgnorePins: true}); err == nil {
				names = slices.DeleteFunc(namesIn(m), func(name string) bool { return slices.Contains(given, name) })
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

func (o runOptions) request(ctx context.Context, m *manifest.Manifest) (req pipeline.Request, err error) {
	req = pipeline.Request{
		Manifest: m, Gates: o.gates, Args: o.args, NoReuse: o.noReuse, Failed: o.failed, FailFast: o.failFast,
		OnHost: o.onHost, Jobs: o.jobs, Timeout: o.timeout, Base: o.base, Skip: o.skip,
	}
	switch {
	case o.jobs < 1:
		return req, errors.New("jobs must be 1 or more")
	case o.timeout < 0:
		return req, errors.New("the timeout must be above zero")
	case o.locked && o.onHost:
		return req, errors.New("--locked does not go with --on-host, where nothing is pinned")
	case o.shard != "":
		if req.Shard, err = shard.Parse(o.shard); err != nil {
			return req, err
		}
	}
	if req.Cache, err = store.CacheOf(ctx, m.Root, o.cacheDir); err != nil {
		return req, err
	}
	req.Baseline, err = readBaseline(o.baseline)
	return req, err
}

// readBaseline takes a record, or the folder that holds one.
func readBaseline(path string) (*record.Record, error) {
	if path == "" {
		return nil, nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, record.FileName(false))
	}
	baseline, err := record.Read(path)
	if err != nil {
		return nil, fmt.Errorf("the baseline %s %w", path, err)
	}
	return baseline, nil
}

func (a *app) run(ctx context.Context, m *manifest.Manifest, o runOptions) error {
	if o.failed {
		last, err := pipeline.LastRun(m)
		named := len(o.gates) > 0
		if err == nil {
			o.gates, err = pipeline.NotPassed(m, last, o.gates, o.base)
		}
		if err != nil {
			return err
		}
		if len(o.gates) == 0 {
			fmt.Fprintln(a.console, "No gate failed in the last run, so nothing was run.")
			if len(last.Skipped) > 0 {
				a.console.Warn("That run skipped " + textfmt.List(last.Skipped, 10, ", ") + ".")
			}
			return emit(a, last)
		}
		o.base = cmp.Or(o.base, last.BaseRef) // against another base, what was red could pass unfixed
		if !named {
			o.skip = append(o.skip, pipeline.StillDeclared(m, last.Skip)...)
		}
	}
	req, err := o.request(ctx, m)
	if err != nil {
		return err
	}
	selection, err := pipeline.Select(req)
	if err != nil {
		return err
	}
	if warning := m.LevelWarning(selection.Plan); warning != "" {
		a.console.Warn(warning)
	}
	if a.step != nil {
		matrix, _ := json.Marshal(selection.Matrix)
		a.step.Output("matrix", string(matrix))
	}
	if o.dryRun {
		return a.dryRun(ctx, selection)
	}
	env := a.env()
	if !a.inAction && m.Path != "" {
		env.NoEngine = "start one, or run without containers: " + a.onHostCommand(o)
	}
	stop := a.console.ShowProgress(len(selection.Plan.Spec().Gates))
	rec, err := pipeline.Run(ctx, selection, env)
	stop()
	if err != nil {
		return err
	}
	return a.deliver(ctx, rec, m)
}

func (a *app) env() pipeline.Env {
	return pipeline.Env{
		Console: a.console, ID: a.id, InAction: a.inAction,
		PullRequest: github.PullRequest(), Event: github.Event(), Repository: github.RepositoryURL,
	}
}

func (a *app) onHostCommand(o runOptions) string {
	words := []string{"gatehouse", "run", "--on-host"}
	if a.file != "" {
		words = append(words, "-f", a.file)
	}
	return "`" + textfmt.Quote(append(words, o.gates...)) + "`"
}

func (a *app) dryRun(ctx context.Context, s *pipeline.Selection) error {
	p, err := plan.Of(ctx, s)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.console, "%v\nThis was a dry run: nothing was run, and nothing was written.\n", p)
	if len(p.Matrix) == 0 {
		fmt.Fprintln(a.console, "There would be nothing to judge.")
		a.code = record.ExitNothing
	}
	if a.step != nil {
		a.step.Summarize(func(limit int) string {
			d := summary.NewDocument(limit)
			d.Add("## gatehouse: dry run\n\nNothing was run, so there is no verdict. This is the plan.\n\n")
			d.Add("%s", summary.Verbatim(p.String()))
			return d.End()
		})
	}
	return emit(a, p)
}

func reportsOf(m *manifest.Manifest) string { return filepath.Join(m.Root, m.Reports()) }

// deliver is the one way out for a record:
// to the terminal, the pull request, the workflow, standard output and the exit code.
func (a *app) deliver(ctx context.Context, rec *record.Record, m *manifest.Manifest) error {
	a.console.Summary(rec, relative(".", reportsOf(m)))
	a.postComment(ctx, func() error { return a.comment.Post(ctx, rec) })
	a.publish(rec, relative(os.Getenv("GITHUB_WORKSPACE"), reportsOf(m)))
	return emit(a, rec)
}

func (a *app) publish(rec *record.Record, reports string) {
	a.code = *rec.ExitCode
	if a.step != nil {
		a.step.Publish(rec, reports)
	}
}
