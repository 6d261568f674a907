package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// FileName returns the record's name in the reports folder.
func FileName(exploratory bool) string {
	if exploratory {
		return "run-filtered.json"
	}
	return "run.json"
}

// Encode writes a document in the JSON that all of gatehouse's files and outputs use.
func Encode[T any](w io.Writer, document T) error {
	encoder := json.NewEncoder(indenter{w})
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// An indenter indents the document that an encoder writes, in one piece. The encoder's own indenting
// grows its buffer step by step, which for a large record takes several times the memory.
type indenter struct{ to io.Writer }

func (i indenter) Write(document []byte) (int, error) {
	var indented bytes.Buffer
	if err := json.Indent(&indented, document, "", "  "); err != nil {
		return 0, err
	}
	_, err := indented.WriteTo(i.to)
	return len(document), err
}

// Read opens a record that this or an earlier release wrote. Its errors follow the file's name.
func Read(path string) (*Record, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("is unreadable: %w", err)
	}
	var r Record
	// A value of the wrong type does not stop the decoder, so a later format still gives its number.
	switch err := json.Unmarshal(content, &r); {
	case r.Schema > Schema:
		return nil, fmt.Errorf("has schema %d, and this release reads up to %d; update gatehouse", r.Schema, Schema)
	case err != nil:
		return nil, fmt.Errorf("is corrupt: %w", err)
	case r.Schema < 1 || r.Gates == nil:
		return nil, errors.New("is not the record of a run")
	}
	for i := range r.Gates {
		Migrate(&r.Gates[i])
	}
	if r.Change != nil && r.Change.Review == nil {
		r.Change.Review = []ReviewItem{}
	}
	return &r, nil
}

// Migrate gives a row, its cases and its findings the kinds and ages that earlier releases did not write.
func Migrate(row *gates.Result) {
	if row.Kind == "" && row.Name == NotesRow {
		row.Kind = gates.KindReleaseNotes
	}
	row.Kind = cmp.Or(row.Kind, gates.KindGate)
	if row.Findings != nil {
		migrateFindings(row.Findings)
	}
	// The case that stands in for a part repeats the part's own message.
	messages := map[string]string{}
	for _, p := range row.Parts {
		messages[p.ID] = p.Message
	}
	for i := range row.Cases {
		c := &row.Cases[i]
		if c.ID == c.Part && len(c.Issues) == 1 && c.Issues[0].Message == messages[c.Part] {
			c.Kind = report.StandIn
		}
		c.Kind = cmp.Or(c.Kind, report.KindOf(c))
	}
}

// migrateFindings gives ages to findings that were judged by their lines alone, and says how those were judged.
func migrateFindings(findings *gates.Findings) {
	items := findings.Items
	if slices.ContainsFunc(items, func(f report.Finding) bool { return f.Changed || f.Age != "" }) {
		findings.FailOn = gates.FailOnChanged
	}
	if !slices.ContainsFunc(items, func(f report.Finding) bool { return f.Changed && f.Age == "" }) {
		return
	}
	for i, f := range items {
		items[i].Age = report.AgeUnknown
		if f.Changed {
			items[i].Age = report.AgeNew
		}
	}
}
