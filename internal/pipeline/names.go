package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// Match returns the rows that some words select, in their declared order. A word is the name of a row,
// the name of a matrix, which stands for all its cells, or a pattern for either. Each must select something.
func Match(m *manifest.Manifest, words []string) ([]string, error) {
	declared, matrixOf := Declared(m), map[string]string{}
	for _, g := range m.Plan.Spec().Gates {
		if g.Cell != nil {
			matrixOf[g.Name] = g.Cell.Gate
		}
	}
	selects := func(word, row string) bool {
		own, _ := doublestar.Match(word, row)
		shared, _ := doublestar.Match(word, cmp.Or(matrixOf[row], row))
		return own || shared
	}
	for _, word := range words {
		if !slices.ContainsFunc(declared, func(row string) bool { return selects(word, row) }) {
			return nil, fmt.Errorf("there is no gate named %q; the manifest declares: %s",
				word, cmp.Or(textfmt.List(declared, 50, ", "), "none"))
		}
	}
	return slices.DeleteFunc(declared, func(row string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return selects(word, row) })
	}), nil
}

// matchGates is [Match] for the words of --skip, each of which must select a gate.
func matchGates(m *manifest.Manifest, words []string) ([]string, error) {
	all := m.Plan.Names()
	isCheck := func(row string) bool { return !slices.Contains(all, row) }
	for _, word := range words {
		if rows, err := Match(m, []string{word}); err == nil && len(slices.DeleteFunc(rows, isCheck)) == 0 {
			return nil, fmt.Errorf("only a gate can be skipped, and %s is a check that gatehouse makes itself", word)
		}
	}
	rows, err := Match(m, words)
	return slices.DeleteFunc(rows, isCheck), err
}

// Names lists the names that [Match] knows: those of the rows, with each matrix's before its cells.
func Names(m *manifest.Manifest) []string {
	names := Declared(m)
	for _, g := range m.Plan.Spec().Gates {
		if g.Cell != nil && !slices.Contains(names, g.Cell.Gate) {
			names = slices.Insert(names, slices.Index(names, g.Name), g.Cell.Gate)
		}
	}
	return names
}

// StillDeclared returns those of an earlier run's gates that the manifest has.
func StillDeclared(m *manifest.Manifest, names []string) []string {
	return slices.DeleteFunc(m.Plan.Names(), func(name string) bool { return !slices.Contains(names, name) })
}

// LastRun reads the record of the latest run that was not exploratory.
func LastRun(m *manifest.Manifest) (*record.Record, error) {
	name := path.Join(m.Reports(), record.FileName(false))
	last, err := record.Read(path.Join(m.Root, name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no earlier run, since there is no %s; start with gatehouse run", name)
	case err != nil:
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return last, nil
}

// NotPassed names the rows that a run leaves to do: those that are red, those that it selected and lacks,
// those that were red earlier at its commit, and the change if it was not judged.
// With words, it names only those that they select, skipped ones too. base is the one that is asked for now, or "".
func NotPassed(m *manifest.Manifest, last *record.Record, words []string, base string) ([]string, error) {
	names := slices.DeleteFunc(slices.Clone(last.Selected), func(name string) bool {
		row, _ := last.Row(name)
		return row.Verdict == gates.Passed || row.Reason == gates.ReasonSkipped && len(words) == 0
	})
	for _, row := range cmp.Or(last.Report, new(record.Report)).Earlier {
		if row.Verdict != gates.Passed {
			names = append(names, row.Name)
		}
	}
	if len(words) > 0 {
		wanted, err := Match(m, words)
		return slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(wanted, name) }), err
	}
	declared := Declared(m)
	row, judged := last.RowOfKind(gates.KindChange)
	changeIsLeft := judged && row.Verdict != gates.Passed || last.ChangeLeftOut() ||
		m.NeedsBase() && base != "" && base != last.BaseRef
	noRowSaysWhy := len(names) == 0 && (len(last.Issues) > 0 || last.Verdict == nil)
	if changeIsLeft || noRowSaysWhy { // the change needs every gate
		return declared, nil
	}
	for _, name := range names {
		if !slices.Contains(declared, name) {
			return nil, fmt.Errorf("%s did not pass in the last run, and the manifest no longer has it; "+
				"name the gates to run", name)
		}
	}
	return names, nil
}
