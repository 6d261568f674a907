package evidence

import "github.com/gatehouse-ci/gatehouse/gates/report"

// A Rewrite changes a text, as by masking it.
type Rewrite func(string) string

// Each rewrites texts in place.
func (r Rewrite) Each(texts ...*string) {
	for _, text := range texts {
		*text = r(*text)
	}
}

// All rewrites lists of texts in place.
func (r Rewrite) All(lists ...[]string) {
	for _, list := range lists {
		for i := range list {
			list[i] = r(list[i])
		}
	}
}

// RewritePaths rewrites the paths of the files that were read, sought or passed over.
func (e *Evidence) RewritePaths(r Rewrite) {
	r.All(e.Unknown, e.Empty, e.Findings.Aside)
	for i := range e.Missing {
		r.Each(&e.Missing[i].Source)
		r.All(e.Missing[i].Skipped)
	}
	for _, files := range [][]report.File{e.Files, e.Broken} {
		for i := range files {
			r.Each(&files[i].Path, &files[i].Problem)
		}
	}
	for i := range e.Skipped {
		r.Each(&e.Skipped[i].Path)
	}
}

// RewriteTexts rewrites every text but the paths of the repository's own files, at which things were placed.
func (e *Evidence) RewriteTexts(r Rewrite) {
	e.RewritePaths(r)
	for i := range e.Cases {
		r.Each(&e.Cases[i].ID, &e.Cases[i].Output)
	}
	for i := range e.RunErrors {
		r.Each(&e.RunErrors[i].Message) // it may name a report
	}
	for i := range e.Findings.Items {
		f := &e.Findings.Items[i]
		if r.Each(&f.Rule, &f.Message); !f.Placed {
			r.Each(&f.File)
		}
	}
	if e.Coverage != nil {
		r.All(e.Coverage.Unmatched, e.Coverage.Extensions)
	}
}
