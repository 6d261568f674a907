package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A builder copies a project's files for gates that use caches, and knows when each cache was last built.
type builder struct {
	t     *testing.T
	dir   workspace.Dir
	built map[string]time.Time
	// settings are the gate's, and edit is a file that it changes in its copy.
	settings, edit string
}

// build names the files that are newer than what the first of the caches holds, in whole seconds.
func (b builder) build(caches ...string) string {
	b.t.Helper()
	to := filepath.Join(b.t.TempDir(), "copy")
	names, _ := b.dir.Walk(".")
	files, err := b.dir.CopyTo(b.t.Context(), to, names)
	if err != nil {
		b.t.Fatal(err)
	}
	done, err := b.dir.SetTimes(b.t.Context(), to, files, workspace.Use{Caches: caches, Settings: b.settings})
	if err != nil {
		b.t.Fatal(err)
	}
	defer done()
	var newer []string
	for _, name := range names {
		info, _ := os.Stat(filepath.Join(to, name))
		if info.ModTime().After(time.Now()) {
			b.t.Errorf("%s lies in the future", name)
		}
		if info.ModTime().Unix() > b.built[caches[0]].Unix() {
			newer = append(newer, name)
		}
	}
	if b.edit != "" {
		_ = os.WriteFile(filepath.Join(to, b.edit), []byte("patched"), 0o644)
	}
	for _, cache := range caches {
		b.built[cache] = time.Now()
	}
	return strings.Join(newer, " ")
}

func TestAFileIsNewExactlyWhenItsContentIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		repo := testbed.NewRepo(t)
		scope := workspace.Scope{Notes: t.TempDir(), LastUser: filepath.Join(t.TempDir(), "user")}
		b := builder{t: t, dir: workspace.Dir{Root: repo.Dir, Scope: scope}, built: map[string]time.Time{}}
		expect := func(after, want string, caches ...string) {
			t.Helper()
			if got := b.build(caches...); got != want {
				t.Errorf("after %s, %q would be built again, want %q", after, got, want)
			}
		}
		repo.Write(testbed.Files{"a": "1", "b": "1"})
		expect("the start", "a b", "make")
		repo.Write(testbed.Files{"a": "1"})
		expect("a write of the same text", "", "make")
		repo.Write(testbed.Files{"a": "2"})
		expect("an edit", "a", "make")
		repo.Write(testbed.Files{"a": "1"})
		expect("taking it back", "a", "make")

		repo.Remove("b")
		expect("a removal, which no time would show", "a", "make")
		repo.Write(testbed.Files{"b": "1"})
		expect("its return", "b", "make")

		repo.Write(testbed.Files{"a": "3"})
		expect("an edit that only another cache saw", "a b", "cargo")
		repo.Write(testbed.Files{"a": "1"})
		expect("taking that back", "", "make")
		expect("taking that back, with both caches", "a", "make", "cargo")
		expect("no edit, with both caches", "", "cargo", "make")

		b.settings, b.edit = "CFLAGS=-O2", "b"
		expect("a change of settings", "a b", "make")
		b.edit = ""
		expect("the gate's own edit", "b", "make")
		b.dir.Scope.Notes = t.TempDir()
		expect("a change of user", "a b", "make")
		b.dir.Scope = scope
		expect("the first user's return", "a b", "make")
		expect("no change", "", "make")

		scope.Forget("make")
		expect("a use of the cache elsewhere", "a b", "make")
		b.dir.Scope.Name = "base"
		expect("a change of scope", "a b", "make")
		b.dir.Scope.Notes = filepath.Join(repo.Dir, "a", "no folder can be here")
		expect("the loss of the folder", "a b", "make")
		expect("the loss of the folder, again", "a b", "make")
	})
}
