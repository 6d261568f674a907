package change

import (
	"bytes"
	"io/fs"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// How much of the source a record holds.
const (
	contextLines  = 2
	mostLines     = 5000
	mostFileLines = 1000
	longestLine   = 240
	largestSource = 8 << 20
)

// readSource returns the text of a file, if it can be had and is not too large.
func readSource(tree fs.FS, file string) (text []byte, ok bool) {
	if info, err := fs.Lstat(tree, file); err != nil || !info.Mode().IsRegular() || info.Size() > largestSource {
		return nil, false
	}
	text, err := fs.ReadFile(tree, file)
	return bytes.TrimPrefix(text, []byte("\ufeff")), err == nil
}

// sources describes the files, with excerpts of as many as there is room for.
func (c coverageCheck) sources(files []measuredFile) (sources []record.Source) {
	room := mostLines
	for _, f := range files {
		s := record.Source{File: f.Path, Lines: f.lines, Covered: f.covered, Spans: f.spans, Cut: true}
		if room > 0 {
			s.Excerpts, s.Cut = c.excerpts(f, min(room, mostFileLines))
		}
		for _, e := range s.Excerpts {
			room -= len(e.Text)
		}
		sources = append(sources, s)
	}
	return sources
}

// excerpts returns at most so many lines of a file. If its changed lines do not fit, the missed ones are shown.
func (c coverageCheck) excerpts(f measuredFile, room int) (excerpts []record.Excerpt, cut bool) {
	content, ok := readSource(c.tree, f.Path)
	if !ok {
		return nil, true
	}
	text := strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
	shown, size := withContext(f.Lines, len(text))
	if cut = size > room; cut && len(f.missed) > 0 {
		missed := make([]Range, len(f.missed))
		for i, r := range f.missed {
			missed[i] = Range{r.From, r.To}
		}
		shown, _ = withContext(missed, len(text))
	}
	for _, r := range shown {
		if r.To = min(r.To, r.From+room-1); r.From <= r.To {
			excerpts = append(excerpts, c.excerpt(f, text, r))
			room -= r.To - r.From + 1
		}
	}
	return excerpts, cut
}

func (c coverageCheck) excerpt(f measuredFile, text []string, r Range) record.Excerpt {
	e := record.Excerpt{From: r.From}
	var states []report.LineState
	for line := r.From; line <= r.To; line++ {
		state := record.Unchanged
		if f.Has(line) {
			state = f.states.At(line)
		}
		clean := strings.ReplaceAll(textfmt.Clean(c.mask(strings.TrimSuffix(text[line-1], "\r"))), "\n", " ")
		e.Text, states = append(e.Text, textfmt.Cut(c.mask(clean), longestLine)), append(states, state)
	}
	e.States = report.Lines(states)
	return e
}

// withContext widens the ranges within a file that ends at a line, joins those that then meet, and counts their lines.
func withContext(ranges []Range, end int) (wide []Range, size int) {
	for _, r := range ranges {
		r = Range{max(r.From-contextLines, 1), min(r.To+contextLines, end)}
		if last := len(wide) - 1; last >= 0 && r.From <= wide[last].To+1 {
			size, wide[last].To = size+r.To-wide[last].To, r.To
		} else if r.From <= r.To {
			size, wide = size+r.To-r.From+1, append(wide, r)
		}
	}
	return wide, size
}
