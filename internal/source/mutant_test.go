package source_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"

	"github.com/gatehouse-ci/gatehouse/internal/source"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

const becomes = " ⟹"

func everyLine(int) bool { return true }

func mutantSamples(t testing.TB) []sample {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/mutants.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var all []sample
	for _, file := range archive.Files {
		lines := strings.Split(string(file.Data), "\n")
		for i := range lines {
			lines[i], _, _ = strings.Cut(lines[i], becomes)
		}
		all = append(all, sample{file.Name, strings.Join(lines, "\n"), string(file.Data)})
	}
	return all
}

func TestMutantsOfEachLanguage(t *testing.T) {
	for _, s := range mutantSamples(t) {
		t.Run(s.name, func(t *testing.T) {
			mutants, err := source.Mutants(t.Context(), s.name, []byte(s.text), everyLine)
			if err != nil {
				t.Fatal(err)
			}
			lines := strings.Split(s.text, "\n")
			for _, m := range mutants {
				lines[m.Line-1] = strings.TrimRight(m.From+becomes+" "+strings.TrimSpace(m.To), " ")
			}
			if diff := cmp.Diff(strings.Split(s.marked, "\n"), lines); diff != "" {
				t.Errorf("mutants (-want +got):\n%s", diff)
			}
		})
	}
}

func TestMutantsKeepToTheLinesAskedFor(t *testing.T) {
	text := []byte("\ufeffa = b > c\r\nd = e > f\r\ng = h > i")
	for line, want := range map[int]string{
		1: "\ufeffa = b >= c\r\nd = e > f\r\ng = h > i",
		3: "\ufeffa = b > c\r\nd = e > f\r\ng = h >= i",
	} {
		mutants, err := source.Mutants(t.Context(), "a.py", text, func(n int) bool { return n == line })
		if err != nil || len(mutants) != 1 {
			t.Fatalf("line %d has the mutants %v and the error %v, want one mutant", line, mutants, err)
		}
		if got := string(mutants[0].Apply(text)); got != want {
			t.Errorf("line %d gives %q, want %q", line, got, want)
		}
	}
}

func TestMutantsFailAsReadDoes(t *testing.T) {
	for name, text := range map[string]string{"a.css": "a > b {}", "a.py": "a = (b > c"} {
		if mutants, err := source.Mutants(t.Context(), name, []byte(text), everyLine); err == nil {
			t.Errorf("%s has the mutants %v, want an error", name, mutants)
		}
	}
}

func TestAMutantChangesOnlyTheCodeOfOneLine(t *testing.T) {
	all := slices.Concat(samples(t), mutantSamples(t))
	bait := rapid.SampledFrom([]string{"a > b", "a == b", "a and b", "a && b", "a + b", "true", "return 1", "é < ü"})
	testbed.Property(t, func(r *rapid.T) {
		s := all[rapid.IntRange(0, len(all)-1).Draw(r, "sample")]
		// Put what looks like code in the strings and comments.
		lines := strings.Split(s.text, "\n")
		for _, token := range slices.Backward(read(t, s.name, s.text).Tokens) {
			if token.Kind == source.Comment && len(token.Text) > 2 || token.Text == `"a"` {
				line, at := lines[token.Line-1], token.Column+2
				if at <= len(line) {
					lines[token.Line-1] = line[:at] + " " + bait.Draw(r, "bait") + " " + line[at:]
				}
			}
		}
		text := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(r, "mark") +
			strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(r, "end"))
		file, err := source.Read(t.Context(), s.name, []byte(text))
		if err != nil {
			r.Skip(err)
		}
		checkMutants(t, s.name, text, file)
	})
}

// checkMutants holds the mutants of a text that could be read to what is true of all mutants.
func checkMutants(t *testing.T, name, text string, file *source.File) {
	t.Helper()
	mutants, err := source.Mutants(t.Context(), name, []byte(text), everyLine)
	if err != nil {
		t.Fatalf("Mutants(%s): %v", name, err)
	}
	last := 0
	for _, m := range mutants {
		if m.Line <= last || m.From == m.To || strings.ContainsAny(m.To, "\r\n") ||
			file.At(m.Line).Kind != source.Code {
			t.Fatalf("%s: %+v follows line %d, on %+v", name, m, last, file.At(m.Line))
		}
		last = m.Line
		want := strings.SplitAfter(text, "\n")
		want[m.Line-1] = strings.Replace(want[m.Line-1], m.From, m.To, 1)
		if got := string(m.Apply([]byte(text))); got != strings.Join(want, "") {
			t.Errorf("%s: %+v gives %q", name, m, got)
		}
		for _, token := range file.Tokens {
			if token.Line == m.Line && !keepsWhole(m, token) {
				t.Errorf("%s: %+v edits %q", name, m, token.Text)
			}
		}
	}
}

// keepsWhole reports whether a mutant keeps a string or comment as it was, or drops it with the code around it.
func keepsWhole(m source.Mutant, token source.Token) bool {
	text, _, _ := strings.Cut(token.Text, "\n")
	if token.Kind != source.String && token.Kind != source.Comment ||
		strings.Count(m.To, text) >= strings.Count(m.From, text) {
		return true
	}
	start, end := m.From[:token.Column+1], m.From[token.Column+len(text)-1:]
	return !strings.HasPrefix(m.To, start) && !strings.HasSuffix(m.To, end)
}

func TestASignGetsNoMutantThatIsTheSame(t *testing.T) {
	text := []byte("def f(year, sign):\n    if sign < 0:\n        year *= sign\n")
	mutants, err := source.Mutants(t.Context(), "a.py", text, func(int) bool { return true })
	if err != nil || len(mutants) != 2 || mutants[0].To != "    if not (sign < 0):" || mutants[1].To != "        pass" {
		t.Errorf("got %+v, %v", mutants, err)
	}
}
