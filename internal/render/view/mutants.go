package view

import (
	"cmp"

	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// A Survivor is a mutant that no test noticed.
type Survivor struct {
	record.Mutant
	// Link is the address of its line, if there is one.
	Link string
}

// NoTestNoticed is what is said of each survivor.
const NoTestNoticed = "No test notices this edit."

// Place returns its file and line.
func (s Survivor) Place() string { return s.lines().String() }

// Diff returns the edit as two lines.
func (s Survivor) Diff() string { return "- " + s.From + "\n+ " + s.Result() }

// Result returns what the line becomes.
func (s Survivor) Result() string { return cmp.Or(s.To, "(an empty line)") }

func (s Survivor) lines() record.LineRange {
	return record.LineRange{File: s.File, From: s.Line, To: s.Line}
}

func (v *View) survivors() (all []Survivor) {
	if v.Change == nil || v.Change.Mutants == nil {
		return nil
	}
	for _, m := range v.Change.Mutants.Survivors {
		s := Survivor{Mutant: m}
		s.Link = v.Link(s.lines())
		all = append(all, s)
	}
	return all
}
