package scaffold

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A task is an action that a job uses, or one command of a script.
type task struct {
	text string
	// variables are the assignments before it that may change what it does.
	variables []string
	// dir is where it runs, from the top of the repository.
	dir string
	// step is the workflow's, if it comes from one.
	step step
}

func (t task) String() string { return strings.Join(append(slices.Clip(t.variables), t.text), " ") }

// readTasks returns what the job does. A script of package.json gives way to its commands.
func (j *job) readTasks(top fs.FS) (tasks []task) {
	if j.Uses != "" {
		return []task{{text: j.Uses, dir: "."}}
	}
	for _, s := range j.Steps {
		if s.Uses != "" {
			tasks = append(tasks, task{text: s.command(), dir: path.Clean(s.With["working-directory"]), step: s})
		}
		dir := path.Clean(cmp.Or(s.Dir, j.Defaults.Run.Dir))
		for _, command := range splitCommands(s.Run) {
			if to, ok := strings.CutPrefix(command.text, "cd "); ok {
				dir = path.Join(dir, strings.Trim(to, `"'`))
				continue
			}
			for _, t := range (&folder{Dir: dir, root: top}).packageFile().expand(command, nil) {
				t.dir, t.step = dir, s
				tasks = append(tasks, t)
			}
		}
	}
	return tasks
}

// command returns what an action runs, if that is known, or else its name.
func (s step) command() string {
	switch {
	case strings.Contains(s.Uses, "/ruff-action@"):
		return "ruff " + cmp.Or(s.With["args"], "check")
	case strings.HasPrefix(s.Uses, "psf/black@"):
		return "black " + cmp.Or(s.With["options"], "--check") + " " + cmp.Or(s.With["src"], ".")
	}
	return s.Uses
}

const assignment = `\w+=(?:"[^"(]*"|'[^']*'|[^\s(]*)`

var (
	comment    = regexp.MustCompile(`(?m)(?:^|\s)#.*`)
	commandEnd = regexp.MustCompile(`\n|&&|;`)
	// commandStart matches what may stand before a command: the shell's keywords, and variables.
	commandStart = regexp.MustCompile(`^(?:(?:if|then|elif|else|do|!|sudo|time|cross-env|` + assignment + `)(?: +|$))+`)
	variable     = regexp.MustCompile(assignment)
	// harmlessVariable matches one that changes only what is printed, measured or installed.
	harmlessVariable = regexp.MustCompile(
		`^(?:CI|\w*COLOU?RS?|PYTHONUNBUFFERED|GO111MODULE|` +
			`(?:COVERAGE|CODECOV|PIP|UV|DOTNET)_\w+|\w+_VERSION|G\w*_TOKEN)(?:=|$)`)
)

// splitCommands returns the commands of a shell script, each on one line.
func splitCommands(script string) (commands []task) {
	script = strings.ReplaceAll(comment.ReplaceAllString(script, ""), "\\\n", " ")
	for _, text := range commandEnd.Split(script, -1) {
		text = strings.Join(strings.Fields(text), " ")
		if start := commandStart.FindString(text); start != text {
			variables := slices.DeleteFunc(variable.FindAllString(start, -1), harmlessVariable.MatchString)
			commands = append(commands, task{text: text[len(start):], variables: variables})
		}
	}
	return commands
}
