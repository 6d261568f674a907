package store

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

type label struct {
	Name  string          `json:"name"`
	Value json.RawMessage `json:"value"`
}

// Label gives a label to each Allure result that has none of that name, and returns how many got it.
func (r *Results) Label(name, value string) int {
	entries, err := os.ReadDir(r.Path)
	if !r.wrote(err) {
		return 0
	}
	quoted, err := json.Marshal(value)
	n := 0
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), "-result.json") {
			continue
		}
		file := filepath.Join(r.Path, entry.Name())
		content, readErr := os.ReadFile(file)
		if err = errors.Join(err, readErr); readErr != nil {
			continue
		}
		if content, changed := withLabel(content, label{name, quoted}); changed {
			err = errors.Join(err, workspace.WriteFile(file, content))
			n++
		}
	}
	r.wrote(err)
	return n
}

// withLabel keeps every other field as it is, and leaves alone a file that it cannot read.
func withLabel(content []byte, add label) (labelled []byte, changed bool) {
	var fields map[string]json.RawMessage
	var result struct{ Labels []label }
	if json.Unmarshal(content, &fields) != nil || fields == nil || json.Unmarshal(content, &result) != nil ||
		slices.ContainsFunc(result.Labels, func(l label) bool { return l.Name == add.Name }) {
		return nil, false
	}
	var err error
	if fields["labels"], err = json.Marshal(append(result.Labels, add)); err == nil {
		labelled, err = json.Marshal(fields)
	}
	return labelled, err == nil
}
