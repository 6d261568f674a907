package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/internal/github"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/runner"
	"github.com/gatehouse-ci/gatehouse/internal/selftest"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// An actionForm is one way to use the Action: the inputs that choose it, and the others that it takes.
type actionForm struct {
	chosenBy, takes []string
	run             func(*app, context.Context, inputs) error
}

// actionForms is tried in order. The last is chosen when no other is.
var actionForms = []actionForm{
	{
		chosenBy: []string{"image", "network", "run", "results-from"},
		takes:    []string{"dry-run", "locked", "baseline", "comment"},
		run:      (*app).actionSingle,
	},
	{
		chosenBy: []string{"merge"},
		takes:    []string{"manifest", "skip", "locked", "base", "baseline", "comment"},
		run:      (*app).actionMerge,
	},
	{
		chosenBy: []string{"selftest"},
		takes:    []string{"manifest", "locked"},
		run:      (*app).actionSelfTest,
	},
	{
		chosenBy: []string{"prove"},
		takes:    []string{"manifest", "gates", "jobs", "base", "locked"},
		run:      (*app).actionProve,
	},
	{
		takes: []string{
			"manifest", "gates", "skip", "cache-dir", "dry-run", "fail-fast", "jobs", "shard", "base", "baseline",
			"comment", "locked",
		},
		run: (*app).actionRun,
	},
}

// booleanInputs names the inputs that take only true or false.
var booleanInputs = []string{"comment", "dry-run", "fail-fast", "locked", "prove"}

// isDefault reports whether an input's value is the same as leaving it out.
func isDefault(name, value string) bool {
	switch {
	case value == "":
		return true
	case name == "jobs":
		return value == "1"
	case name == "selftest", slices.Contains(booleanInputs, name):
		return strings.EqualFold(value, "false")
	}
	return false
}

// inputs holds the inputs that are set to something other than their defaults.
type inputs map[string]string

func (a *app) actionCommand() *cobra.Command {
	var post bool
	cmd := &cobra.Command{
		Use:   "action",
		Short: "Be the GitHub Action: take inputs from INPUT_* variables",
		Long:  "action is the Action's entrypoint. Outside a workflow, it prints what it would have given the runner.",
		Example: `  gatehouse action
  env INPUT_GATES=unit INPUT_DRY-RUN=true gatehouse action`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if post {
				a.postStep(cmd.Context())
				return nil
			}
			return a.action(cmd.Context())
		},
	}
	cmd.Flags().BoolVar(&post, "post", false, "be the post step")
	_ = cmd.Flags().MarkHidden("post")
	return cmd
}

func (a *app) action(ctx context.Context) error {
	if workspace := os.Getenv("GITHUB_WORKSPACE"); workspace != "" {
		if err := os.Chdir(workspace); err != nil {
			return err
		}
	}
	a.takeToken() // it has a default, so it goes with every form
	in := inputs{}
	for _, name := range inputNames() {
		if value := a.step.Input(name); !isDefault(name, value) {
			in[name] = value
		}
	}
	form := actionForms[len(actionForms)-1]
	chosenBy := ""
	for _, f := range slices.Backward(actionForms) {
		if i := slices.IndexFunc(f.chosenBy, func(name string) bool { return in[name] != "" }); i >= 0 {
			form, chosenBy = f, f.chosenBy[i]
		}
	}
	for _, name := range inputNames() {
		if in[name] != "" && !slices.Contains(slices.Concat(form.chosenBy, form.takes), name) {
			return fmt.Errorf("the input %s does not go with the input %s", name, chosenBy)
		}
	}
	a.file = cmp.Or(in["manifest"], a.file)
	return form.run(a, ctx, in)
}

func inputNames() []string {
	names := []string{"token"}
	for _, form := range actionForms {
		names = slices.Concat(names, form.chosenBy, form.takes)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// words reads names with spaces, commas or line breaks between.
func (in inputs) words(name string) []string {
	return strings.FieldsFunc(in[name], func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// lines reads paths, which may hold spaces.
func (in inputs) lines(name string) []string {
	var lines []string
	for line := range strings.Lines(in[name]) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (a *app) runOptionsOf(in inputs) (o runOptions, err error) {
	for _, name := range booleanInputs {
		if value := in[name]; value != "" && !strings.EqualFold(value, "true") {
			return o, fmt.Errorf("the input %s is %q; it takes true or false", name, value)
		}
	}
	o = runOptions{
		gates:    in.words("gates"),
		skip:     in.words("skip"),
		dryRun:   in["dry-run"] != "",
		failFast: in["fail-fast"] != "",
		locked:   in["locked"] != "",
		shard:    in["shard"],
		baseline: in["baseline"],
		base:     in["base"],
	}
	if o.jobs, err = strconv.Atoi(cmp.Or(in["jobs"], "1")); err != nil {
		return o, fmt.Errorf("the input jobs is %q; it takes a whole number", in["jobs"])
	}
	// Only the workspace is shared with the engine and with actions/cache.
	if o.cacheDir = in["cache-dir"]; o.cacheDir != "" {
		dir, _ := filepath.Abs(o.cacheDir)
		if !filepath.IsLocal(relative(".", dir)) || strings.HasPrefix(o.cacheDir, "~") {
			return o, fmt.Errorf("the input cache-dir is %q; name a folder inside the workspace, "+
				"by its path from there, such as .gatehouse-cache", o.cacheDir)
		}
	}
	// A workflow's first run has no baseline to restore.
	if _, err := os.Stat(o.baseline); o.baseline != "" && errors.Is(err, fs.ErrNotExist) {
		a.console.Warn(fmt.Sprintf("There is no baseline at %s, so nothing is compared.", o.baseline))
		o.baseline = ""
	}
	return o, nil
}

type manifestLoader func(manifest.Options) (*manifest.Manifest, error)

// actionManifest loads the manifest, and saves the root and the run's id for the post step to clean up.
func (a *app) actionManifest(in inputs, load manifestLoader) (*manifest.Manifest, runOptions, error) {
	o, err := a.runOptionsOf(in)
	if err != nil {
		return nil, o, err
	}
	a.commenting = in["comment"] != ""
	a.commentOn(o, strconv.FormatBool(in["merge"] != ""), in["image"], in["run"])
	m, err := load(manifest.Options{Locked: o.locked})
	if err == nil && !o.dryRun {
		a.step.Save("root", m.Root)
		a.step.Save("run", a.id)
	}
	return m, o, err
}

func (a *app) actionRun(ctx context.Context, in inputs) error {
	m, o, err := a.actionManifest(in, a.load)
	if err != nil {
		return err
	}
	return a.run(ctx, m, o)
}

func (a *app) actionSingle(ctx context.Context, in inputs) error {
	if in["run"] == "" {
		return errors.New("with no manifest, the inputs image, network and run are all required")
	}
	single := manifest.Single{
		Image:       in["image"],
		Network:     in["network"],
		Script:      in["run"],
		ResultsFrom: in.lines("results-from"),
	}
	m, o, err := a.actionManifest(in, func(opts manifest.Options) (*manifest.Manifest, error) {
		return a.afterLoad(manifest.FromSingle(workspace.RealPath("."), single, opts))
	})
	if err != nil {
		return err
	}
	return a.run(ctx, m, o)
}

func (a *app) actionMerge(ctx context.Context, in inputs) error {
	m, o, err := a.actionManifest(in, a.load)
	if err != nil {
		return err
	}
	var dirs []string
	for _, line := range in.lines("merge") {
		patterns := strings.Fields(line)
		if _, err := os.Stat(line); err == nil {
			patterns = []string{line}
		}
		for _, pattern := range patterns {
			matches, _ := filepath.Glob(pattern)
			if len(matches) == 0 {
				matches = []string{pattern} // for merge to call missing
			}
			dirs = append(dirs, matches...)
		}
	}
	return a.merge(ctx, m, dirs, o)
}

// actionSelfTest takes true for every self-test, or else what the command takes: ids, and --require-red.
func (a *app) actionSelfTest(ctx context.Context, in inputs) error {
	m, _, err := a.actionManifest(in, func(opts manifest.Options) (*manifest.Manifest, error) {
		opts.Fixtures = true
		return a.load(opts)
	})
	if err != nil {
		return err
	}
	req := selftest.Request{Manifest: m}
	for _, word := range in.words("selftest") {
		if word == "--require-red" {
			req.RequireRed = true
		} else if !strings.EqualFold(word, "true") {
			req.IDs = append(req.IDs, word)
		}
	}
	return a.selfTest(ctx, req)
}

// postStep removes what the main step left behind. The job has its verdict by now, so an error is only a warning.
func (a *app) postStep(ctx context.Context) {
	root := github.Saved("root")
	a.file = cmp.Or(a.step.Input("manifest"), a.file)
	if os.Getenv("ACT") == "true" && root == "" { // act gives no saved state to a container action
		root, _ = a.cleanRoot()
	}
	if root == "" {
		fmt.Fprintln(a.console, "Nothing was started, so there is nothing to sweep up.")
		return
	}
	if err := a.clean(ctx, root, runner.Leftovers{Run: github.Saved("run")}, store.Cache{}); err != nil {
		a.console.Warn(err.Error())
	}
}
