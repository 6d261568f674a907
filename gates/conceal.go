package gates

import (
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
)

// conceal masks every text in a result that came from outside. Reports are counted first and
// masked afterwards, since a secret that looks like markup would otherwise change the count.
func conceal(r *Result, m *mask.Mask) {
	hide := func(texts ...*string) {
		for _, text := range texts {
			*text = m.String(*text)
		}
	}
	issues := func(list []report.Issue) {
		for i := range list {
			hide(&list[i].Message, &list[i].Detail, &list[i].File)
		}
	}
	ruling := func(r *Ruling) {
		hide(&r.Message)
		for i := range r.Warnings {
			hide(&r.Warnings[i])
		}
	}
	ruling(&r.Ruling)
	issues(r.RunErrors)
	for i := range r.Cases {
		c := &r.Cases[i]
		hide(&c.ID, &c.Part, &c.Output)
		issues(c.Issues)
	}
	for i := range r.Parts {
		hide(&r.Parts[i].ID)
		ruling(&r.Parts[i].Ruling)
	}
	for i := range r.Listed {
		hide(&r.Listed[i])
	}
	for i := range r.Files {
		hide(&r.Files[i].Path)
	}
	for i := range r.Ignored {
		hide(&r.Ignored[i].Path)
	}
}
