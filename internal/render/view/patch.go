package view

import (
	"path"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// editsOf returns a problem for each hunk of a row's patch. Its message is the hunk.
func editsOf(row *gates.Result) (problems []Problem) {
	if row.Modified == nil {
		return nil
	}
	for _, h := range row.Modified.Hunks {
		problems = append(problems, Problem{
			Origin: FromPatch, Title: string(gates.ReasonModified), EndLine: h.To,
			Issues: []report.Issue{{Message: h.Diff, File: h.File, Line: h.From}},
		})
	}
	return problems
}

// Edits returns the first problems from patches, and counts the hunks that are only in the patches themselves.
func (v *View) Edits(most int) (shown []Problem, more int) {
	edits := From(v.Problems, FromPatch)
	for _, g := range v.Groups {
		unlisted := 0 // the cells of a matrix tend to make the same edits
		for _, row := range g.Rows {
			if row.Modified != nil {
				unlisted = max(unlisted, row.Modified.MoreHunks)
			}
		}
		more += unlisted
	}
	shown = edits[:min(len(edits), most)]
	return shown, more + len(edits) - len(shown)
}

// Apply returns the command that makes the edit of a problem from a patch, or "" if the user's tree has it already.
func (v *View) Apply(p Problem) string { return v.apply(p.rows[0]) }

func (v *View) apply(row *gates.Result) string {
	if row.Patch == "" || row.Modified == nil || row.Modified.InTree {
		return ""
	}
	if !strings.HasPrefix(v.ReportsPath, "../") {
		return textfmt.Quote([]string{"git", "apply", path.Join(v.ReportsPath, row.Patch)})
	}
	// git passes over, in silence, the files that lie outside the current folder.
	top := path.Join(v.ReportsPath, strings.Repeat("../", strings.Count(v.Reports, "/")+1))
	return textfmt.Quote([]string{"git", "-C", top, "apply", path.Join(v.Reports, row.Patch)})
}

// applyCommands returns the command for the first of a group's patches. A second may not apply after it.
func (v *View) applyCommands(g Group) []Command {
	for _, row := range g.Rows {
		if line := v.apply(row); line != "" {
			return []Command{{"apply", line}}
		}
	}
	return nil
}

// ApplyLines returns the command for each gate whose patch the user's tree lacks.
func (v *View) ApplyLines() (lines []string) {
	for _, g := range v.Groups {
		for _, command := range v.applyCommands(g) {
			lines = append(lines, command.Line)
		}
	}
	return lines
}
