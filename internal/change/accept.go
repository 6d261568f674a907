package change

import (
	"regexp"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// squashExcuse ends a warning that would be red before review.
const squashExcuse = " No commit has a Weakens-Gates line, but a squash may have lost it, so here that is not red."

var weakensGates = regexp.MustCompile(`(?im)^[ \t]*Weakens-Gates:[ \t]*(\S.*)$`)

func acceptances(messages []git.Message) (found []record.Acceptance) {
	for _, message := range messages {
		for _, line := range weakensGates.FindAllStringSubmatch(message.Text, -1) {
			found = append(found, record.Acceptance{Commit: message.Commit, Reason: textfmt.Line(line[1], 500)})
		}
	}
	return found
}

func (f Facts) howToAccept(fix string) string {
	advice := fix + `, or accept it with a line "Weakens-Gates: <reason>" in a commit message.`
	if slices.ContainsFunc(f.Messages, func(m git.Message) bool { return m.First }) {
		return advice + " This clone may lack the earlier commits of the change; fetch-depth: 0 brings them."
	}
	return advice
}

// excuse notes in the record the commits that accept what would be red, and has a passing ruling say why it is not.
// It reports whether there is an excuse.
func (f Facts) excuse(rec *record.Change, r *gates.Ruling, what string) bool {
	switch rec.Accepted = acceptances(f.Messages); {
	case len(rec.Accepted) > 0:
		r.Message += " A commit gives the reason."
	case f.AfterReview:
		r.Warnings = append(r.Warnings, what+squashExcuse)
	default:
		return false
	}
	return true
}
