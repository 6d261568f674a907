package scaffold

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A call says how to take a tool's arguments from a command of the project's.
type call struct {
	// program matches the command up to its arguments.
	program *regexp.Regexp
	// own matches the flags that decide what is printed or written, which are the gate's to give.
	own *regexp.Regexp
}

// callOf takes patterns for a program, for its own flags, and for those of them that have a value.
func callOf(program, flags, flagsWithValue string) *call {
	return &call{
		program: regexp.MustCompile(`(?:^|[ /])(?:` + program + `)(?: |$)`),
		own:     regexp.MustCompile(` (?:` + flags + `|(?:` + flagsWithValue + `)[= ]\S+)( |$)`),
	}
}

// plainArguments matches those that hold nothing for a shell to act on but globs and quotes.
var plainArguments = regexp.MustCompile(
	`^(?: (?:[\w./*,=@:+[\]-]|"[\w./*,=:{}()|!+[\] -]+"|'[\w./*,=:{}()|!+[\] -]+')+)*$`)

// arguments returns those of a command as text for a shell, if they are plain.
func (t *toolchain) arguments(command string) (args string, plain bool) {
	if t.call == nil {
		return "", false
	}
	at := t.call.program.FindStringIndex(command)
	if at == nil {
		return "", false
	}
	args = strings.TrimRight(" "+command[at[1]:], " ")
	for t.call.own.MatchString(args) {
		args = t.call.own.ReplaceAllString(args, "$1")
	}
	if !plainArguments.MatchString(args) {
		return "", false
	}
	return args, true
}

// takesPath matches an option whose value may look like a file to check.
var takesPath = regexp.MustCompile(
	`^(?:-[cr]|--[\w-]*(?:config|path|file|dir|exclude|ignore|pattern|skip|glob|require|plugin|src))$`)

// Arguments returns what the project gives its tool, with a space before it. If that names no files,
// they are followed by those of fallback.
func (p Project) Arguments(fallback string) string {
	args, _ := p.kind.arguments(p.command.text)
	previous := ""
	for word := range strings.FieldsSeq(args) {
		word = strings.Trim(word, `"'`)
		if !takesPath.MatchString(previous) && (strings.ContainsAny(word, "*{") && word[0] != '-' || p.holds(word)) {
			return args
		}
		previous = word
	}
	return strings.TrimRight(args+" "+fallback, " ")
}

// Variables returns the assignments of the project's command that its gate makes too, as text for a shell.
// Node's scripts are where projects keep those that their tools need.
func (p Project) Variables() string {
	if text := strings.Join(p.command.variables, " "); p.kind.language == node && plainArguments.MatchString(" "+text) {
		return text
	}
	return ""
}

var (
	flag = regexp.MustCompile(` --?[A-Za-z]\S*`)
	// harmlessFlag matches one that changes what is printed or measured, how fast, or in which environment.
	harmlessFlag = regexp.MustCompile(`^ (?:-(?:[vqxs]+|r[aAfEsxXpPN]+|I?m|[BCSVUcdjlnow]|j\d+|n\w+)|--?(?:` +
		`verbos\w+|quiet|silent|info|stacktrace|(?:no-)?colou?r|show[\w-]*|tb|durations|json|junit[\w-]*|format|` +
		`(?:output|report|log)[\w.-]*|cov[\w.-]*|source|branch|parallel[\w-]*|count|shuffle|timeout|maxfail|bail|` +
		`ci|run|all|check|diff|(?:no-)?fix|exit-non-zero-on-fix|force-exclude|runInBand|maxWorkers|watch\w*=false|` +
		`batch-mode|no-(?:transfer-progress|build|restore|daemon|sync|cache)|continue|configuration|` +
		`build(?:-config)?|test-dir|file|workspaces?|frozen|locked|offline|with|group|extra|python))(?:=|$)`)
)

// hasOnlyHarmlessFlags reports whether a command checks no more than the same one without its flags.
func hasOnlyHarmlessFlags(command string) bool {
	return !slices.ContainsFunc(flag.FindAllString(command, -1), func(f string) bool {
		return !harmlessFlag.MatchString(f)
	})
}

// doesAllOf reports whether the gate checks all that a command of its toolchain does.
func (p Project) doesAllOf(command task) bool {
	switch {
	case p.kind.more != nil && p.kind.more.MatchString(command.text),
		strings.Join(command.variables, " ") != p.Variables():
		return false
	case p.kind.call == nil:
		return hasOnlyHarmlessFlags(command.text)
	}
	args, plain := p.kind.arguments(command.text)
	own, _ := p.kind.arguments(p.command.text)
	return plain && args == own
}

// differences returns notes on how the gate differs from the project's scripts and hooks.
// What a workflow runs is listed with its job.
func (p Project) differences() (notes []string) {
	commands := p.packageFile().script("test", "lint")
	for _, h := range p.repo.hooks {
		if p.parent != nil || !p.kind.isRunBy(h.command()) {
			continue
		}
		if commands = append(commands, h.command()); h.Files+h.Exclude != "" {
			notes = append(notes, fmt.Sprintf(
				"The gate %s checks more files than pre-commit's hook %s; leave them out of its inputs.", p.Gate, h.ID))
		}
	}
	for _, command := range commands {
		isListed := func(j *job) bool {
			return slices.ContainsFunc(j.tasks, func(t task) bool { return t.String() == command.String() })
		}
		if p.kind.isRunBy(command) && !p.doesAllOf(command) && !slices.ContainsFunc(p.repo.jobs, isListed) {
			notes = append(notes, fmt.Sprintf(
				"The gate %s may not do all of `%s`; compare their commands.",
				p.Gate, textfmt.Line(command.String(), 80)))
		}
	}
	return notes
}
