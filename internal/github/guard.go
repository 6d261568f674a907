package github

import (
	"path"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// weakened lists what a change weakened in one notice, so that the list takes no annotation from a failure.
func (s *Step) weakened(g view.Guard) {
	if len(g.Weakenings) == 0 {
		return
	}
	var lines []string
	for _, a := range g.Accepted {
		lines = append(lines, "Accepted, because: "+a.Reason)
	}
	lines = append(lines, textfmt.List(g.Lines(), maxAnnotations, "\n"))
	s.annotate("notice", []Annotation{{Title: "change: weakened checks", Message: strings.Join(lines, "\n")}})
}

// PublishProof gives the runner the outcome of prove. reports is the folder that holds it, from the workspace.
func (s *Step) PublishProof(proof *record.Proof, reports string) {
	if proof.Outcome != record.Proved {
		s.Errors([]Annotation{{Title: "gatehouse prove: " + string(proof.Outcome), Message: proof.Message}})
	}
	s.Summarize(func(limit int) string { return summary.Proof(proof, reports, limit) })
	s.Output("verdict", string(proof.Outcome))
	s.Output("record", path.Join(reports, record.ProofName))
	s.Output("reports", reports)
}
