package scaffold

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

// A task is an action that a job uses, or one command of a script.
type task struct {
	text string
	// dir is where it runs, from the top of the repository.
	dir  string
	with map[string]string
}

// readTasks returns what the job does. A script of package.json gives way to its commands.
func (j *job) readTasks(top fs.FS) (tasks []task) {
	if j.Uses != "" {
		return []task{{text: j.Uses, dir: "."}}
	}
	for _, s := range j.Steps {
		if s.Uses != "" {
			tasks = append(tasks, task{text: s.command(), dir: path.Clean(s.With["working-directory"]), with: s.With})
		}
		dir := path.Clean(cmp.Or(s.Dir, j.Defaults.Run.Dir))
		for _, command := range splitCommands(s.Run) {
			if to, ok := strings.CutPrefix(command, "cd "); ok {
				dir = path.Join(dir, strings.Trim(to, `"'`))
				continue
			}
			for _, text := range (&folder{Dir: dir, root: top}).packageFile().expand(command, nil) {
				tasks = append(tasks, task{text: text, dir: dir})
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

var (
	comment    = regexp.MustCompile(`(?m)(?:^|\s)#.*`)
	commandEnd = regexp.MustCompile(`\n|&&|;`)
	// commandStart matches what may stand before a command: the shell's keywords, and variables.
	commandStart = regexp.MustCompile(`^(?:(?:if|then|elif|else|do|!|sudo|time|cross-env|\w+=[^\s(]*)(?: +|$))+`)
	otherSystem  = regexp.MustCompile(`\bGO(?:OS|ARCH)=`)
)

// splitCommands returns the commands of a shell script, each on one line.
func splitCommands(script string) (commands []string) {
	for _, command := range commandEnd.Split(strings.ReplaceAll(comment.ReplaceAllString(script, ""), "\\\n", " "), -1) {
		if command = strings.Join(strings.Fields(command), " "); !otherSystem.MatchString(command) {
			command = commandStart.ReplaceAllString(command, "")
		}
		if command != "" {
			commands = append(commands, command)
		}
	}
	return commands
}
