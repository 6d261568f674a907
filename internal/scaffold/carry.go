package scaffold

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A LeftOut is a job of a workflow that the gates do not replace.
type LeftOut struct {
	Workflow string `json:"workflow"`
	Job      string `json:"job"`
	// Parts is what is left of a job whose other work a gate does. It is empty if the whole job is left.
	Parts []string `json:"parts,omitempty"`
}

func (l LeftOut) String() string {
	text := l.Workflow + ": " + l.Job
	if len(l.Parts) > 0 {
		text += ", in part: " + textfmt.List(l.Parts, 5, ", ")
	}
	return text
}

var (
	// preparation matches the actions and commands that only set up a check or publish its results, as a gate does too.
	preparation = anyOf(
		`^actions/(?:checkout|cache|upload-artifact)\b`,
		`^\S*(?:/setup-|-setup@|toolchain@|-cache@|install-poetry@)`,
		`^(?:codecov|coverallsapp)/`,
		`^(?:#|(?:echo|export|set|mkdir|source|\.|ls|cat|if|then|else|fi|corepack|rustup)(?: |$))`,
		` (?:--version|version|env)$`,
		`\b(?:pip3?|pipx|poetry|pdm|uv(?: python| tool)?) (?:install|sync|venv)\b`,
		`-m venv\b`,
		`^(?:npm|pnpm|yarn)(?: (?:ci|i|install)\b| --frozen|$)`,
		`^go (?:mod download|get|build|install)\b`,
		`^dotnet (?:restore|build)\b`,
		`^cargo (?:fetch|build)\b`,
		`^cmake\b`,
		`^chmod \+x`,
	)
	// taskRunner matches a command that may well run the tests, though it does not show what it runs.
	taskRunner = anyOf(
		`\b(?:tox|nox|hatch)\b`,
		`^(?:make|just|task|npm|pnpm|yarn|\S+\.sh|\S*scripts?/\S+)\b.*(?:tests?|\bcheck|\bci|\bcover\w*)\b`,
		`^\S*/(?:test|check)\S*$`,
		`^make$`,
	)
	scriptCall  = regexp.MustCompile(`^(?:npm|pnpm|yarn)(?: run)? ([\w:-]+)$`)
	skipsTests  = regexp.MustCompile(`-DskipTests|-Dmaven\.test\.skip|-x test\b|--no-run\b`)
	exactNumber = regexp.MustCompile(`^\d+(?:\.\d+){0,2}$`)
)

// anyOf returns a regular expression that matches wherever one of the patterns does.
func anyOf(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }

// matchWorkflows sets each project's versions from the repository's workflows, and lists in d.LeftOut the jobs
// that the gates do not replace.
func (d *Draft) matchWorkflows(root string) {
	top := git.Top(root)
	jobs, notes := readJobs(top)
	d.Notes = append(d.Notes, notes...)
	below, err := filepath.Rel(top, root)
	if err != nil {
		below = "."
	}
	for _, j := range jobs {
		if slices.ContainsFunc(j.Steps, func(s step) bool {
			return strings.Contains(s.Uses, "/gatehouse@") || strings.Contains(s.Uses, "/gatehouse/setup@")
		}) {
			continue
		}
		if parts, replaced := d.matchJob(j, filepath.ToSlash(below)); !replaced || len(parts) > 0 {
			d.LeftOut = append(d.LeftOut, LeftOut{Workflow: j.workflow, Job: j.id, Parts: parts})
		}
	}
}

// matchJob reports whether a gate does any of a job's work, and if so returns the parts that no gate does.
// root is the manifest's folder in the repository.
func (d *Draft) matchJob(j *job, root string) (left []string, replaced bool) {
	for _, t := range j.tasks() {
		if !j.runsOnChanges || preparation.MatchString(t.text) {
			continue
		}
		done := false
		for i := range d.Projects {
			p := &d.Projects[i]
			does := p.does(t)
			mayDo := !p.kind.linter && taskRunner.MatchString(t.text) && j.looksLikeTests(p.kind.language)
			if (does || mayDo) && overlap(t.dir, path.Join(root, p.Dir)) {
				left = append(left, p.takeSettings(j, t)...)
				done, replaced = done || does, true
			}
		}
		if !done {
			left = append(left, "`"+textfmt.Line(t.text, 60)+"`")
		}
	}
	if !replaced {
		return nil, false
	}
	var parts []string
	for _, part := range append(j.unsupportedSetup(), left...) {
		if !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return parts, true
}

// looksLikeTests reports whether the job sets up a language, and is named as a test or has a matrix.
func (j *job) looksLikeTests(l *language) bool {
	return len(j.versionsOf(l)) > 0 && (strings.Contains(j.id, "test") || j.Strategy.Matrix.Kind != 0)
}

// does reports whether the project's gate does what a task does.
func (p *Project) does(t task) bool {
	text := t.text
	if m := scriptCall.FindStringSubmatch(text); m != nil && p.kind.linter {
		if text = p.packageFile().Scripts[m[1]]; strings.Contains(text, "&&") { // it does more
			return false
		}
	}
	return p.kind.step.MatchString(text) && !skipsTests.MatchString(text)
}

// overlap reports whether one folder is, or holds, the other. One that an expression names may be any.
func overlap(a, b string) bool {
	if a == "." || b == "." || strings.Contains(a, "$") {
		return true
	}
	return strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
}

// takeSettings takes from a job what the project's gate can use. It returns the versions that it cannot.
func (p *Project) takeSettings(j *job, t task) (left []string) {
	p.OnlyNewFindings = p.OnlyNewFindings || t.with["only-new-issues"] == "true"
	for _, s := range j.Steps {
		version := s.With["version"]
		if strings.HasPrefix(s.Uses, "pnpm/action-setup@") && exactNumber.MatchString(version) {
			p.workflowPnpm = version
		}
	}
	for _, version := range j.versionsOf(p.kind.language) {
		switch tag := p.kind.language.tag(version); {
		case tag != "" && p.runsOn(tag):
			p.Versions = append(p.Versions, tag)
		case !p.kind.linter:
			left = append(left, "version "+version)
		}
	}
	slices.SortFunc(p.Versions, compareVersions)
	p.Versions = slices.Compact(p.Versions)
	return left
}
