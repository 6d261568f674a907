package view

import (
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A Command is something to type, to look into a red gate.
type Command struct{ Purpose, Line string }

// FileFlag returns what -f must be at the top of the repository, or "" if the manifest is found there without it.
func FileFlag(rec *record.Record) string {
	if rec.File == "gatehouse.yaml" {
		return ""
	}
	return rec.File
}

// Commands returns the commands that apply a group's patch, rerun its red gates and open a shell in the first.
// file is the value for -f, or "" for none.
func (v *View) Commands(g Group, file string) []Command {
	red := slices.DeleteFunc(slices.Clone(g.Rows), func(row *gates.Result) bool {
		return row.Verdict == gates.Passed || blocked(row) || !IsGate(*row)
	})
	commands := v.applyCommands(g)
	if v.File == "" || len(red) == 0 {
		return commands
	}
	line := func(command string, args ...string) string {
		words := []string{"gatehouse", command}
		if file != "" {
			words = append(words, "-f", file)
		}
		return textfmt.Quote(append(words, args...))
	}
	if !v.Exploratory { // the record does not have the arguments that it would need
		names := []string{g.Name}
		if len(red) < len(g.Rows) && len(red) <= shownNames {
			names = nil
			for _, row := range red {
				names = append(names, row.Name)
			}
		}
		if v.BaseRef != "" { // against another base, it could pass unfixed
			names = append(names, "--base", v.BaseRef)
		}
		commands = append(commands, Command{"rerun", line("run", names...)})
	}
	switch first := red[0]; {
	case first.Image == "" || first.Reason == gates.ReasonModified:
	case first.Reason == gates.ReasonPreamble || first.Reason == gates.ReasonPrecondition:
		commands = append(commands, Command{"shell", line("shell", "--no-hooks", first.Name)})
	default:
		commands = append(commands, Command{"shell", line("shell", first.Name)})
	}
	return commands
}
