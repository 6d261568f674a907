package store_test

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gatehouse-ci/gatehouse/internal/store"
)

func openResults(t *testing.T) (*store.Folder, *store.Results) {
	t.Helper()
	folder, err := store.Hold(claim(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(folder.Release)
	return folder, folder.Results("commit", true)
}

func TestEveryKeptNameCanBeUploaded(t *testing.T) {
	folder, results := openResults(t)
	kept := map[string]string{}
	for _, name := range []string{
		"a_b.png", "a:b.png", "a?b.png", "a\xe9b.png", "a\xe8b.png", "\"<>|*\r\n.png", "at 10:15/b.png",
		strings.Repeat("é", 125) + ":.png", ":" + strings.Repeat("é", 125) + ".png",
	} {
		kept[results.KeepArtifact("unit", name, 0o644, strings.NewReader(name))] = name
		kept[path.Join("results", results.Keep("unit", name, strings.NewReader(name)))] = name
	}
	if len(kept) != 18 || kept["artifacts/unit/a_b.png"] != "a_b.png" || folder.Err() != nil {
		t.Fatalf("kept %q, with the error %v", kept, folder.Err())
	}
	for stored, name := range kept {
		content, _ := os.ReadFile(filepath.Join(folder.Path, stored))
		if strings.ContainsAny(stored, "\":<>|*?\r\n") || !utf8.ValidString(stored) || path.Ext(stored) != ".png" ||
			string(content) != name {
			t.Errorf("%q is kept as %q, which holds %q", name, stored, content)
		}
	}
}

func TestAnAllureResultFindsItsRenamedAttachment(t *testing.T) {
	_, results := openResults(t)
	attachment := results.Keep("unit", "out/a:b-attachment.png", strings.NewReader(""))
	result := results.Keep("unit", "out/a:b-result.json",
		strings.NewReader(`{"name": "a:b", "attachments": [{"source": "a:b-attachment.png"}, {"source": "c.txt"}]}`))
	got, _ := os.ReadFile(filepath.Join(results.Path, result))
	want := `{"name": "a:b", "attachments": [{"source":"` + attachment + `"}, {"source": "c.txt"}]}`
	if string(got) != want || !strings.HasSuffix(result, "b-result.json") {
		t.Errorf("%s holds %s", result, got)
	}
}
