package gates

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// An isolation is what a gate with inputs knows of them. Such a gate runs in a copy of its own.
type isolation struct {
	workspace.Inputs
	// copy is the copy's path, once it is made, and files are the sums of what went into it.
	copy  string
	files []workspace.Summed
	// onHost says which steps run on the host, and so in the root.
	onHost map[Role]bool
	reads  []string
	// dependsOn joins what the steps depend on. It is nil if any of that cannot be known.
	dependsOn map[string]string
}

// stepsInCopy is the way through a gate with inputs, after its precondition: resolve, reuse or else copy, and run.
func (r *gateRun) stepsInCopy(ctx context.Context) Result {
	g, rules := r.gate, r.rules()
	if a, ok := r.resolveAll(ctx); !ok {
		return r.conclude(rules, a)
	}
	in := &r.isolation
	var err error
	if in.Inputs, err = r.reader.Inputs(ctx, workspace.InputQuery{Patterns: g.Inputs, Whole: in.reads, Scratch: r.reader.Name(r.Scratch)}); err != nil {
		return judge(rules, inputsProblem(ctx, err))
	}
	if result, ok := r.reuseUncopied(ctx); ok {
		return result
	}
	if err := r.copyInputs(ctx); err != nil {
		return judge(rules, inputsProblem(ctx, err))
	}
	r.watchArtifacts()
	if !in.onHost[RolePreamble] {
		if a, ok := r.hook(ctx, RolePreamble, g.Preamble, nil); !ok {
			return r.conclude(rules, a)
		}
	}
	return r.runRunner(ctx)
}

func inputsProblem(ctx context.Context, err error) attempt {
	if ctx.Err() != nil {
		return attempt{tooLate: true}
	}
	return attempt{badInputs: err.Error()}
}

// resolveAll resolves every step that is still to come. A preamble on the host is run first, since it may make inputs and images.
func (r *gateRun) resolveAll(ctx context.Context) (attempt, bool) {
	g, in := r.gate, &r.isolation
	in.onHost, in.dependsOn = map[Role]bool{}, map[string]string{}
	steps := []Step{{Role: RolePreamble, Command: g.Preamble}, {Role: RoleDiscovery}, r.runnerStep("runner", g.Timeout)}
	if g.Split != nil {
		steps[1].Command = g.Split.Discover
	}
	for _, step := range steps {
		if step.Command == nil {
			continue
		}
		resolved, a := r.resolve(ctx, step)
		if resolved.blocked() {
			return a, false
		}
		in.onHost[step.Role], in.reads = resolved.OnHost, append(in.reads, resolved.Reads...)
		switch {
		case resolved.OnHost && step.Role == RoleDiscovery: // all that comes of it is the list of parts
		case resolved.DependsOn == nil:
			in.dependsOn = nil
		case in.dependsOn != nil:
			maps.Copy(in.dependsOn, resolved.DependsOn)
		}
		if resolved.OnHost && step.Role == RolePreamble {
			if a, ok := r.hook(ctx, RolePreamble, g.Preamble, nil); !ok {
				return a, false
			}
		}
	}
	return attempt{}, true
}

func (r *gateRun) copyInputs(ctx context.Context) error {
	in := &r.isolation
	to, err := workspace.NewCopy(r.reader.Root, filepath.Join(r.Scratch, "copy-"+r.gate.Name))
	if err != nil {
		return fmt.Errorf("they cannot be copied (%w)", workspace.Cause(err))
	}
	defer to.Close()
	in.copy = to.Path
	r.workIn(to.Path)
	if in.files, err = to.Fill(ctx, in.Names); err != nil || !r.gate.writesBelow(r.reader.Reports) {
		return err
	}
	return workspace.MkdirAll(r.work.Path(r.reader.Reports)) // in the root, a runner can count on it
}

// writesBelow reports whether the gate declares a report or an artifact inside a folder.
func (g Gate) writesBelow(folder string) bool {
	patterns, _ := workspace.SplitPatterns(slices.Concat(g.evidenceFrom(), g.Artifacts))
	return slices.ContainsFunc(patterns, func(pattern string) bool { return workspace.Within(pattern, folder) })
}

// workIn makes a folder the one in which the gate's files are sought. Failures are still placed in the repository.
func (r *gateRun) workIn(root string) {
	r.work.Tree = workspace.Tree{Root: root, Reports: r.reader.Reports}
	r.workWatcher = evidence.NewWatcher(r.work.Tree)
}

// unseenPartsWarnings names the files that would be parts of a split gate, if its inputs had them.
func (r *gateRun) unseenPartsWarnings() []string {
	if r.gate.Split == nil {
		return nil
	}
	unseen := slices.DeleteFunc(slices.Clone(r.Others), func(name string) bool { return !workspace.Selects(r.gate.Split.Files, name) })
	if len(unseen) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Not run, since inputs leaves out what split names: %s. Add that to inputs, or leave it out of split with a ! entry.",
		textfmt.List(unseen, 5, ", "))}
}

var notFound = regexp.MustCompile(`(?i)not found|no such|not exist|cannot|can't|could not|missing`)

// unseenWarnings names the files of the project that a red step speaks of, and could not see.
func (in *isolation) unseenWarnings(a attempt) []string {
	if in.copy == "" || in.onHost[a.role] {
		return nil
	}
	isFile := map[string]bool{}
	for _, name := range in.Others {
		isFile[name] = true
		for dir := path.Dir(name); !in.HasBelow(dir); dir = path.Dir(dir) {
			isFile[dir] = false
		}
	}
	texts := []io.Reader{a.log.lastStep()}
	for _, c := range a.found.Cases {
		for _, issue := range c.Issues {
			texts = append(texts, strings.NewReader("\n"+issue.Message))
		}
	}
	unseen := map[string]bool{}
	lines := bufio.NewScanner(io.MultiReader(texts...))
	for lines.Buffer(nil, 2*keptBytes); lines.Scan(); {
		for word := range strings.FieldsFuncSeq(lines.Text(), partsPaths) {
			word = strings.TrimRight(word, ".")
			below, _ := strings.CutPrefix(word, a.outcome.Mount+"/")
			for _, name := range []string{path.Join(a.outcome.Cwd, word), path.Clean(below)} {
				// A folder's name alone is often just a word.
				if file, known := isFile[name]; known && (file || strings.Contains(word, "/") || notFound.Match(lines.Bytes())) {
					unseen[name] = true
				}
			}
		}
	}
	if len(unseen) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Its output names %s, which the repository has and the gate cannot see; add to inputs what it reads.",
		textfmt.List(slices.Sorted(maps.Keys(unseen)), 5, ", "))}
}

func partsPaths(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+@", r)
}
