package store_test

import (
	"path/filepath"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func TestTheCacheFolderMustBeItsOwn(t *testing.T) {
	repo := testbed.NewRepo(t)
	repo.Write(testbed.Files{
		".gitignore": "build", "new/a.py": "", "build/cache/x": "", "restored/passes/p/key.tar": "", "file": "",
	})
	for dir, refused := range map[string]bool{
		".": true, "..": true, "new": true, "file": true,
		"absent/below": false, "build/cache": false, "restored": false,
	} {
		if _, err := store.CacheOf(t.Context(), repo.Dir, filepath.Join(repo.Dir, dir)); (err != nil) != refused {
			t.Errorf("%s: %v", dir, err)
		}
	}
}
