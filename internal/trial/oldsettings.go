package trial

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A settingsTrial runs one gate on today's code and tests, with the base's command, inputs and settings files.
type settingsTrial struct {
	*Trials
	// gate is today's with what the base had, and today is the result of today's own.
	gate  gates.Gate
	today gates.Result
	files []change.File
	// changed names what differs, for messages.
	changed string
}

// oldSettings is due if the base had the gate, and its command, its inputs or a settings file that it sees changed.
func (t *Trials) oldSettings(g gates.Gate, old *gates.Gate, today gates.Result) trial {
	if old == nil || old.Optional || len(t.cellsBefore(g)) > 0 {
		return nil
	}
	st := settingsTrial{Trials: t, gate: g, today: today}
	var changed []string
	if was := commandAsBefore(old.Command, g.Command); !reflect.DeepEqual(was, g.Command) {
		// What it writes, and how that is read, go with a command.
		st.gate, st.gate.Command, changed = *old, was, append(changed, "command")
		st.gate.Name, st.gate.Cell, st.gate.Precondition, st.gate.Preamble = g.Name, g.Cell, g.Precondition, g.Preamble
	}
	st.gate.Inputs = old.Inputs
	if !slices.Equal(old.Inputs, g.Inputs) {
		changed = append(changed, "inputs")
	}
	for _, f := range t.Change.Files {
		if f.IsSettings() && !change.IsHook(f.Path) && t.sees(st.gate, f) {
			st.files, changed = append(st.files, f), append(changed, f.Path)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	st.changed = textfmt.List(changed, 3, ", ")
	return st.try
}

// commandAsBefore returns what the base ran, where today's command runs.
func commandAsBefore(old, now gates.Command) gates.Command {
	c, contained := now.(*command.Container)
	was, wasContained := old.(*command.Container)
	script, wasScript := old.(command.Shell)
	if !contained && !wasContained {
		return old
	}
	if !contained || !wasContained && (!wasScript || script.String() == c.String()) {
		return now
	}
	mixed := *c
	if wasContained {
		mixed.Entrypoint, mixed.Argv, mixed.Script = was.Entrypoint, was.Argv, was.Script
		mixed.Cwd, mixed.Env = was.Cwd, was.Env
	} else {
		mixed.Entrypoint, mixed.Argv, mixed.Script = nil, nil, string(script)
	}
	return &mixed
}

func (t *settingsTrial) try(ctx context.Context, outcome *record.Trial) error {
	defer t.announce(t.gate.Name, "the base's "+t.changed+" on the new code")()
	first, err := t.runOnce(ctx, "")
	if err != nil || first.HasNoParts() {
		return err
	}
	hidden, measured := t.hiddenFindings(first), t.coverageOf(first)
	if len(hidden) > 0 || t.differs(measured) {
		second, err := t.runOnce(ctx, ", again")
		if err != nil {
			return err
		}
		again := t.hiddenFindings(second)
		hidden = slices.DeleteFunc(hidden, func(f report.Finding) bool {
			isSame := func(g report.Finding) bool { return f.File == g.File && f.Line == g.Line }
			return !slices.ContainsFunc(again, isSame)
		})
		measured = report.JoinCoverage(measured, t.coverageOf(second))
	}
	outcome.Coverage = measured
	for _, f := range hidden {
		outcome.Weakened = append(outcome.Weakened, record.Weakening{
			Kind: record.SettingsRelaxed, Gate: t.gate.Name, File: f.File, Line: f.Line,
			Message: fmt.Sprintf("With the base's %s, it fails at %s:%d (%s). Fix that, and keep the check.",
				t.changed, f.File, f.Line, textfmt.Line(strings.TrimSpace(f.Rule+" "+f.Message), 200)),
		})
	}
	if len(hidden) == 0 && t.failed(first) {
		notCompared(outcome, "", "With the base's %s, the gate fails on the new code: %s.", t.changed, whyRed(first))
	}
	return nil
}

func whyRed(r result) string {
	if red := r.redTests(); len(red) > 0 {
		return red[0].ID + ": " + red[0].failure()
	}
	if r.Findings != nil && len(r.Findings.Items) > 0 && len(r.obstacles()) == 0 {
		f := r.Findings.Items[0]
		return textfmt.Line(fmt.Sprintf("%s:%d: %s", f.File, f.Line, strings.TrimSuffix(f.Message, ".")), 300)
	}
	return r.cause()
}

// readsOutput is true of a gate that names no findings. If it fails, they are sought in what it printed.
func (t *settingsTrial) readsOutput() bool {
	return len(t.gate.FindingsFrom) == 0 && t.gate.Split == nil && t.gate.FailOn == "" && t.today.Findings == nil
}

func (t *settingsTrial) failed(r result) bool {
	if t.readsOutput() && r.Complete {
		return r.RC == nil || *r.RC != 0 || len(r.redTests()) > 0
	}
	return r.Verdict != gates.Passed
}

func (t *settingsTrial) runOnce(ctx context.Context, again string) (result, error) {
	r := run{title: "the base's " + t.changed + " on the new code" + again, logOf: t.gate.Name, gate: t.gate}
	if t.readsOutput() {
		r.gate.FindingsFrom, r.gate.FailOn = []string{gates.Stdout}, gates.FailOnNever
	}
	r.Share, r.Change.Touches = t.Share, t.Change.Touches
	r.Change.OnBase = func(ctx context.Context, _ gates.Gate, of []report.Finding, log io.Writer) ([]bool, error) {
		plan, err := gates.NewPlan(t.planOf(r.gate))
		if err != nil {
			return nil, err
		}
		return t.OnBase(ctx, plan, t.gate.Name, of, log)
	}
	// The preamble gets today's settings, since they may say what to install. Those that are gone must be there
	// to be among the inputs, and those above the root are out of a later edit's reach.
	var early []change.File
	late := map[string]*string{}
	for _, f := range t.files {
		name, inside := change.Scope{Dir: t.Change.Dir}.Local(f.Path)
		switch {
		case !inside || f.Deleted:
			early = append(early, f)
		case f.Old == f.Path:
			text, _, err := git.Content(ctx, t.Change.Top, t.Change.Base, f.Old)
			if err != nil {
				return result{}, err
			}
			late[name] = &text
		default:
			late[name], early = nil, append(early, change.File{Old: f.Old, Deleted: true})
		}
	}
	r.edits = t.Change.PutBack(early)
	r.BeforeRunner = func(gate, root string) error {
		if gate != t.gate.Name {
			return nil
		}
		return replaceFiles(root, late)
	}
	return t.run(ctx, r)
}

// replaceFiles gives each file that a folder has its new text, or removes it if there is none.
func replaceFiles(root string, texts map[string]*string) error {
	files, err := workspace.NewWriter(root)
	if err != nil {
		return err
	}
	defer files.Close()
	for name, text := range texts {
		switch _, err = files.Lstat(name); {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case text == nil:
			err = files.Remove(name)
		default:
			err = files.Overwrite(name, *text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// mostHidden is how many findings of one gate are listed.
const mostHidden = 100

// hiddenFindings returns the findings of a linter, in changed files of code, that the gate fails on.
func (t *settingsTrial) hiddenFindings(r result) (hidden []report.Finding) {
	if r.Findings == nil || !t.failed(r) || len(r.redTests()) > 0 {
		return nil
	}
	for _, f := range r.Findings.All {
		counts := t.gate.FailOn.Forbids(f) && f.Placed && t.Scopes.IsCode(f.File) && t.Change.Touches(f.File, 0)
		if counts && !change.IsCompileError(f) && len(hidden) < mostHidden {
			hidden = append(hidden, f)
		}
	}
	return hidden
}

// coverageOf returns what the gate measures under the base's settings. That is no less than today for a file
// which they do not know, or where they run fewer tests, or if the run went wrong.
func (t *settingsTrial) coverageOf(r result) *report.LineCoverage {
	today := t.today.Coverage
	if today == nil || r.Coverage == nil || !r.isWhole() || len(r.redTests()) > 0 {
		return today
	}
	if r.Counts.Passed < t.today.Counts.Passed {
		return report.JoinCoverage(r.Coverage, today)
	}
	rest := *today
	rest.ByFile = maps.Clone(today.ByFile)
	maps.DeleteFunc(rest.ByFile, func(file string, _ report.Lines) bool { return r.Coverage.ByFile[file] != "" })
	return report.JoinCoverage(r.Coverage, &rest)
}

// differs reports whether some coverage says anything else of a changed file than today's does.
func (t *settingsTrial) differs(measured *report.LineCoverage) bool {
	return measured != nil && slices.ContainsFunc(t.Change.Files, func(f change.File) bool {
		return t.Scopes.IsCode(f.Path) && measured.ByFile[f.Path] != t.today.Coverage.ByFile[f.Path]
	})
}
