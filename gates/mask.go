package gates

import "github.com/gatehouse-ci/gatehouse/internal/evidence/mask"

// maskResult masks the texts of a result that did not come out of a report or a log, which were masked as they were read:
// messages, paths, and the ids of parts. Nothing cuts these before it is done.
func maskResult(r *Result, m *mask.Mask) {
	hide := func(texts ...*string) {
		for _, text := range texts {
			*text = m.String(*text)
		}
	}
	hideRuling := func(r *Ruling) {
		hide(&r.Message)
		for i := range r.Warnings {
			hide(&r.Warnings[i])
		}
	}
	hideRuling(&r.Ruling)
	for i := range r.RunErrors {
		hide(&r.RunErrors[i].Message) // it may name a report
	}
	for i := range r.Cases {
		c := &r.Cases[i]
		if standsInForPart(*c) {
			hide(&c.ID, &c.Issues[0].Message)
		}
		hide(&c.Part)
	}
	for i := range r.Parts {
		hide(&r.Parts[i].ID)
		hideRuling(&r.Parts[i].Ruling)
	}
	for i := range r.Listed {
		hide(&r.Listed[i])
	}
	for i := range r.Files {
		hide(&r.Files[i].Path)
	}
	if c := r.Coverage; c != nil {
		for i := range c.Unmatched {
			hide(&c.Unmatched[i])
		}
		for i := range c.Extensions {
			hide(&c.Extensions[i])
		}
	}
	for i := range r.Ignored {
		hide(&r.Ignored[i].Path)
	}
}
