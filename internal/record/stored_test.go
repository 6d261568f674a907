package record_test

import (
	"bytes"
	"encoding/json"
	"path"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// A stored record opens whole if today's types have a place for each of its fields.
func TestStoredRecordsOpenWhole(t *testing.T) {
	stored, err := txtar.ParseFile("../../cmd/gatehouse/testdata/host/stored.txtar")
	if err != nil {
		t.Fatal(err)
	}
	folders, err := txtar.ParseFile("../../cmd/gatehouse/testdata/host/stored_folders.txtar")
	if err != nil {
		t.Fatal(err)
	}
	opened := 0
	for _, file := range append(stored.Files, folders.Files...) {
		into := map[string]any{record.FileName(false): new(record.Record), record.SelfTestsName: new(record.SelfTests)}[path.Base(file.Name)]
		if into == nil {
			continue
		}
		opened++
		decoder := json.NewDecoder(bytes.NewReader(file.Data))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(into); err != nil {
			t.Errorf("%s: %v", file.Name, err)
		}
	}
	if opened != 5 {
		t.Errorf("found %d records, want two of runs, two of shards and one of self-tests", opened)
	}
}
