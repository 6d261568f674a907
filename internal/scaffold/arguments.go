package scaffold

import (
	"regexp"
	"strings"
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
var plainArguments = regexp.MustCompile(`^(?: (?:[\w./*,=@:+-]|"[\w./*,{}()|!+ -]+"|'[\w./*,{}()|!+ -]+')+)*$`)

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

// Arguments returns what the project gives its tool, with a space before it. If that names no files,
// they are followed by those of fallback.
func (p Project) Arguments(fallback string) string {
	args, _ := p.kind.arguments(p.Command)
	for word := range strings.FieldsSeq(args) {
		if word = strings.Trim(word, `"'`); strings.ContainsAny(word, "*{") && word[0] != '-' || p.holds(word) {
			return args
		}
	}
	return strings.TrimRight(args+" "+fallback, " ")
}
