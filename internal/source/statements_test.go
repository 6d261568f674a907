package source_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/gatehouse-ci/gatehouse/internal/source"
)

// A sample is a file's text, and the same with a mark before each line.
type sample struct{ name, text, marked string }

func samples(t testing.TB) []sample {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/statements.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var all []sample
	for _, file := range archive.Files {
		var text strings.Builder
		for line := range strings.Lines(string(file.Data)) {
			text.WriteString(strings.TrimPrefix(line[1:], " "))
		}
		all = append(all, sample{file.Name, text.String(), string(file.Data)})
	}
	return all
}

func read(t testing.TB, name, text string) *source.File {
	t.Helper()
	file, err := source.Read(t.Context(), name, []byte(text))
	if err != nil {
		t.Fatalf("Read(%s): %v", name, err)
	}
	return file
}

// mark puts before each line of text what the file says of it.
func mark(file *source.File, text string) string {
	var marked strings.Builder
	letters := map[int]rune{}
	for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		sign := '.'
		switch at := file.At(i + 1); at.Kind {
		case source.Test:
			sign = '#'
		case source.Code:
			if letters[at.Statement] == 0 {
				letters[at.Statement] = 'a' + rune(len(letters))
			}
			if sign = letters[at.Statement]; file.Statements[at.Statement].Runs {
				sign += 'A' - 'a'
			}
		}
		marked.WriteString(strings.TrimSpace(fmt.Sprintf("%c %s", sign, line)) + "\n")
	}
	return marked.String()
}

func TestStatements(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			file := read(t, s.name, s.text)
			if diff := cmp.Diff(s.marked, mark(file, s.text)); diff != "" {
				t.Errorf("marks (-want +got):\n%s", diff)
			}
			windows := read(t, s.name, "\ufeff"+strings.ReplaceAll(s.text, "\n", "\r\n"))
			if diff := cmp.Diff(file.Lines, windows.Lines); diff != "" {
				t.Errorf("a byte order mark and CRLF changed the lines:\n%s", diff)
			}
		})
	}
}
