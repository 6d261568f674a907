package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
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

func TestACacheThatCannotBeWrittenIsFoundOut(t *testing.T) {
	for readOnly, usable := range map[string]bool{
		".": false, "caches": false, "passes": false, "CACHES": false, "CACHES/deps-owner": false,
		"CACHES/deps-owner/module": true, "CACHES/deps-0": true,
	} {
		cache, err := store.CacheOf(t.Context(), t.TempDir(), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		folder := filepath.Join(cache.Dir, readOnly)
		if below, ok := strings.CutPrefix(readOnly, "CACHES"); ok {
			folder = cache.Caches() + below
		}
		if err := errors.Join(cache.Prepare(), os.MkdirAll(folder, 0o755), os.Chmod(folder, 0o555)); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = os.Chmod(folder, 0o755) })
		if err := cache.Prepare(); (err == nil) != usable {
			t.Errorf("%s: got %v", readOnly, err)
		}
	}
}
