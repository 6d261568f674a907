package record_test

import (
	"bytes"
	"encoding/json"
	"path"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// open decodes a stored file, and fails if the type has no place for one of its fields.
func open[T any](data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(new(T))
}

func TestStoredRecordsOpenWhole(t *testing.T) {
	openers := map[string]func([]byte) error{
		record.FileName(false): open[record.Record],
		record.SelfTestsName:   open[record.SelfTests],
		record.ProofName:       open[record.Proof],
	}
	opened := map[string]int{}
	scripts, _ := filepath.Glob("../../cmd/gatehouse/testdata/host/stored*.txtar")
	for _, script := range scripts {
		stored, err := txtar.ParseFile(script)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range stored.Files {
			name := path.Base(file.Name)
			if open := openers[name]; open != nil {
				opened[name]++
				if err := open(file.Data); err != nil {
					t.Errorf("%s: %v", file.Name, err)
				}
			}
		}
	}
	// Three runs and four shards.
	if diff := cmp.Diff(map[string]int{"run.json": 7, "selftest.json": 1, "prove.json": 1}, opened); diff != "" {
		t.Error(diff)
	}
}
