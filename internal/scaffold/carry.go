package scaffold

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A LeftOut is a job of a workflow with checks that the gates do not replace.
type LeftOut struct {
	Workflow string `json:"workflow"`
	Job      string `json:"job"`
	// Parts is what is left of a job whose other work a gate does. It is empty if the whole job is left.
	Parts []string `json:"parts,omitempty"`
}

func (l LeftOut) String() string {
	text := l.Workflow + ": " + l.Job
	if len(l.Parts) > 0 {
		text += ", in part: " + strings.Join(l.Parts, ", ")
	}
	return text
}

var (
	// supportsCheck matches the actions and commands that only set up a check, or publish its results.
	supportsCheck = anyOf(
		`^actions/(?:checkout|cache|(?:up|down)load-artifact)\b`,
		`^\S*(?:/setup-|-setup@|toolchain@|-cache@|install-poetry@|install-action@|harden-runner@|alls-green@)`,
		`^\S*(?:paths-filter@|test-report\w*@|junit-report@|test-result-action@|/login-action@|slack|notify)`,
		`^(?:codecov|coveralls(?:app)?)\b|\bcoverage (?:xml|html|lcov|json|combine|erase)\b`,
		`^(?:#|(?:echo|printf|export|set|source|\.|exit|true|sleep|pwd|ls|cat|mkdir|cp|mv|rm|ln|touch|chmod|tar|unzip|`+
			`wget|for|fi|done|[{}]|corepack|nvm|apt|apt-get|apk|brew|choco|tee|head|tail|sed|awk|cut|tr|jq)(?: |$))`,
		`^rustup (?:[^r]|r[^u])`,
		`^\[\[? (?:[^$]|\$[^(])*$`,
		`^git (?:config|fetch|checkout|submodule|lfs)\b`,
		` (?:--version|version|env)$`,
		`\b(?:pip3?|pipx|pipenv|poetry|pdm|conda|uv(?: python| tool)?) (?:install|sync|venv|list|freeze|config)\b`,
		`-m venv\b`,
		`^(?:npm|pnpm|yarn)(?: (?:ci|i|install|config)\b| --frozen| --immutable|$)`,
		`^go (?:mod download|get|install)\b|^dotnet restore\b|^cargo (?:fetch|install)\b`,
		`\bflake8\b.*--exit-zero`,
	)
	// compiles matches a check that is part of running the tests.
	compiles = regexp.MustCompile(`^(?:(?:go|dotnet|cargo) build|cmake)\b`)
	// changesBuild matches a flag by which it compiles other code.
	changesBuild = regexp.MustCompile(` --?(?:tags|race|target|[\w-]*features)\b`)
	// delivery matches what publishes a product or tends the repository. Outside pull requests, the rest of such a job
	// is no check either, unless knownCheck matches it.
	delivery = anyOf(
		`^\S*(?:publish|deploy|release|pages|labeler|stale|lock-threads|fetch-metadata|first-interaction|assign|`+
			`auto-?merge|create-pull-request|auto-commit)\S*(?: |$)`,
		`\b(?:publish|gh-deploy|deploy|twine upload|semantic-release|goreleaser|docker push|git push)(?: |$)`,
		`^gh (?:release|pr|issue)\b`,
	)
	knownCheck = anyOf(
		`(?i)test|lint|check|verify|audit|codeql|fuzz|analy[sz]e|scan|\b(?:vet|mypy|flake8|tsc|clippy|tox|nox)\b`,
	)
	// taskRunner matches a command that may well run the tests, though it does not show what it runs.
	taskRunner = anyOf(
		`\b(?:tox|nox|hatch)\b`,
		`^(?:make|just|task|npm\S*|pnpm|yarn|run-[sp]|turbo|lerna|nx|\S+\.sh|\S*scripts?/\S+)\b`+
			`.*(?:tests?|\bcheck|\bci|\bcover\w*)\b`,
		`^\S*/(?:test|check)\S*$`,
		`^make$`,
	)
	skipsTests  = regexp.MustCompile(`-DskipTests|-Dmaven\.test\.skip|-x test\b|--no-run\b`)
	exactNumber = regexp.MustCompile(`^\d+(?:\.\d+){0,2}$`)
)

// anyOf returns a regular expression that matches wherever one of the patterns does.
func anyOf(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }

// matchWorkflows sets each project's versions from the repository's workflows, and lists in d.LeftOut the checks
// that the gates do not replace.
func (d *Draft) matchWorkflows(repo *repository) {
	for _, j := range repo.jobs {
		checks := j.checks()
		if len(checks) == 0 {
			continue
		}
		if parts, replaced := d.matchJob(j, checks); !replaced || len(parts) > 0 {
			d.LeftOut = append(d.LeftOut, LeftOut{Workflow: j.workflow, Job: j.id, Parts: parts})
		}
	}
}

var quoted = regexp.MustCompile(`"[^"]*"|'[^']*'`)

// checksNothing reports whether each command of a pipeline only supports a check.
func (t task) checksNothing() bool {
	text := quoted.ReplaceAllStringFunc(t.text, strings.NewReplacer("|", "").Replace)
	return !slices.ContainsFunc(strings.Split(text, "|"), func(command string) bool {
		return command != "" && !supportsCheck.MatchString(strings.TrimSpace(command))
	})
}

func anyMatches(tasks []task, pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(tasks, func(t task) bool { return pattern.MatchString(t.text) })
}

// checks returns the tasks of a job that may be checks. For a job of changes, that is all that is not known to be
// something else.
func (j *job) checks() []task {
	if !j.runsOnChanges && !j.scheduled || anyMatches(j.tasks, usesGatehouse) {
		return nil
	}
	delivers := anyMatches(j.tasks, delivery) || delivery.MatchString(j.id)
	onlyKnown := !j.runsOnChanges || j.Environment.Kind != 0 || delivers && !j.runsOnPullRequests
	return slices.DeleteFunc(slices.Clone(j.tasks), func(t task) bool {
		return t.checksNothing() || (onlyKnown || delivery.MatchString(t.text)) && !knownCheck.MatchString(t.text)
	})
}

var usesGatehouse = regexp.MustCompile(`/gatehouse(?:/setup)?@`)

// matchJob reports whether a gate does any of a job's checks, and if so returns the parts that no gate does.
func (d *Draft) matchJob(j *job, checks []task) (parts []string, replaced bool) {
	left := j.unsupportedSetup()
	for _, t := range checks {
		done := compiles.MatchString(t.text) && len(t.variables) == 0 && !changesBuild.MatchString(t.text)
		for i := range d.Projects {
			p := &d.Projects[i]
			runs := p.kind.isRunBy(t)
			mayRun := p.RunsTests() && taskRunner.MatchString(t.text) && j.looksLikeTests(p.kind.language)
			if j.runsOnChanges && (runs || mayRun) && overlap(t.dir, path.Join(p.repo.root, p.Dir)) {
				left = slices.Concat(left, p.takeSettings(j, t), j.variablesOf(t))
				done, replaced = done || runs && p.doesAllOf(t), true
			}
		}
		if !done {
			left = append(left, "`"+textfmt.Line(t.String(), 60)+"`")
		}
	}
	for _, part := range left {
		if replaced && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return parts, replaced
}

// looksLikeTests reports whether the job sets up a language, and is named as a test or has a matrix.
func (j *job) looksLikeTests(l *language) bool {
	return len(j.versionsOf(l)) > 0 && (strings.Contains(j.id, "test") || j.Strategy.Matrix.Kind != 0)
}

// overlap reports whether one folder is, or holds, the other. One that an expression names may be any.
func overlap(a, b string) bool {
	return strings.Contains(a, "$") || workspace.Within(a, b) || workspace.Within(b, a)
}

// takeSettings takes from a job what the project's gate can use. It returns the versions that it cannot.
func (p *Project) takeSettings(j *job, t task) (left []string) {
	p.OnlyNewFindings = p.OnlyNewFindings || t.step.With["only-new-issues"] == "true"
	for _, s := range j.Steps {
		version := s.With["version"]
		if strings.HasPrefix(s.Uses, "pnpm/action-setup@") && exactNumber.MatchString(version) {
			p.workflowPnpm = version
		}
	}
	for _, version := range j.versionsOf(p.kind.image()) {
		switch tag := p.kind.image().tag(version); {
		case tag != "" && p.runsOn(tag):
			p.Versions = append(p.Versions, tag)
		case p.RunsTests():
			left = append(left, "version "+version)
		}
	}
	slices.SortFunc(p.Versions, compareVersions)
	p.Versions = slices.Compact(p.Versions)
	return left
}
