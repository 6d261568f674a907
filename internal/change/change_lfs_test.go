package change

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

const binIsInLFS = "*.bin filter=lfs diff=lfs -text\n"

func pointerTo(content string) string {
	return fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n",
		sha256.Sum256([]byte(content)), len(content))
}

func lfsObject(content string) string {
	oid := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	return filepath.Join(".git/lfs/objects", oid[:2], oid[2:4], oid)
}

// checkOutLFS commits pointers, and leaves their content in the working tree and a filter that is not installed.
func checkOutLFS(r testbed.Repo, contents testbed.Files) (commit string) {
	for name, content := range contents {
		r.Write(testbed.Files{name: pointerTo(content)})
	}
	commit = r.Commit("pointers", testbed.Files{".gitattributes": binIsInLFS})
	r.Write(contents)
	r.Git("config", "filter.lfs.process", "git-lfs-is-missing filter-process")
	r.Git("config", "filter.lfs.required", "true")
	return commit
}

func expectExport(t *testing.T, r testbed.Repo, commit string, want testbed.Files) {
	t.Helper()
	to, keep := t.TempDir(), func(name string) bool { return name != ".gitattributes" }
	if _, err := git.Export(t.Context(), r.Dir, commit, to, keep); err != nil {
		t.Fatal(err)
	}
	for name, content := range want {
		if got, _ := os.ReadFile(filepath.Join(to, name)); string(got) != content {
			t.Errorf("%s holds %q, want %q", name, got, content)
		}
	}
}

func TestLFSWithoutItsProgram(t *testing.T) {
	r := testbed.NewRepo(t)
	r.Write(testbed.Files{"fixture.txt": pointerTo("same\n")})
	base := checkOutLFS(r, testbed.Files{
		"same.bin": "same\n", "stored.bin": "stored\n", "lost.bin": "lost\n", "old.bin": "moved\n",
		"unfetched.bin": "unfetched\n",
	})
	r.Write(testbed.Files{"unfetched.bin": pointerTo("unfetched\n")})
	expectFiles(t, r, base, Query{Findings: true})
	if git.Dirty(t.Context(), r.Dir, "reports") {
		t.Error("files that hold what their pointers name make the tree dirty")
	}
	if r.Write(testbed.Files{"lost.bin": "LOST\n"}); !git.Dirty(t.Context(), r.Dir, "reports") {
		t.Error("an edit of the same size leaves the tree clean")
	}

	r.Remove("old.bin")
	r.Write(testbed.Files{
		"stored.bin": "1\n2\n3\n4\n5\n", "new.bin": "moved\n",
		lfsObject("stored\n"): "stored\n", lfsObject("lost\n"): "torn\n",
	})
	before := fingerprint(t, r.Dir)
	expectFiles(t, r, base, Query{Findings: true},
		edited("lost.bin", Range{1, 1}), File{Path: "new.bin", Old: "old.bin"}, edited("stored.bin", Range{1, 5}))
	expectExport(t, r, base, testbed.Files{
		"same.bin": "same\n", "stored.bin": "stored\n", "old.bin": "moved\n",
		"lost.bin": pointerTo("lost\n"), "unfetched.bin": pointerTo("unfetched\n"), "fixture.txt": pointerTo("same\n"),
	})
	if diff := cmp.Diff(before, fingerprint(t, r.Dir)); diff != "" {
		t.Errorf("the repository was written to:\n%s", diff)
	}
}

func TestLFSInASubmodule(t *testing.T) {
	module := testbed.NewRepo(t)
	checkOutLFS(module, testbed.Files{"a.bin": "content\n"})
	r := testbed.NewRepo(t)
	r.Git("submodule", "add", module.Dir, "module")
	base := r.Commit("base", nil)
	r.Git("-C", "module", "config", "filter.lfs.required", "true")
	if r.Write(testbed.Files{"module/a.bin": "content\n"}); git.Dirty(t.Context(), r.Dir, "reports") {
		t.Error("the tree is dirty")
	}
	expectExport(t, r, base, testbed.Files{"module/a.bin": "content\n"})
	if r.Write(testbed.Files{"module/a.bin": "edited\n"}); !git.Dirty(t.Context(), r.Dir, "reports") {
		t.Error("the tree is clean after an edit")
	}
}

func TestLFSWithItsProgram(t *testing.T) {
	_, missing := exec.LookPath("git-lfs")
	testbed.Need(t, "GATEHOUSE_REQUIRE_RUNNERS", missing)
	r := testbed.NewRepo(t)
	r.Git("lfs", "install", "--local", "--skip-repo")
	r.Git("config", "lfs.storage", "elsewhere")
	base := r.Commit("base", testbed.Files{
		".gitattributes": binIsInLFS, "same.bin": "same\n", "edited.bin": "old\n", "old.bin": "moved\n",
		"restored.bin": "first\n", "dirty.bin": "clean\n",
	})
	r.Git("mv", "old.bin", "new.bin")
	r.Commit("edit", testbed.Files{
		"edited.bin": strings.Repeat("new\n", 7), "restored.bin": "second\n", "add.bin": "a",
	})
	if r.Write(testbed.Files{"same.bin": "same\n"}); git.Dirty(t.Context(), r.Dir, "reports") {
		t.Error("the tree is dirty")
	}
	r.Write(testbed.Files{"restored.bin": "first\n", "dirty.bin": "dirty\n"})
	before := fingerprint(t, r.Dir)
	if !git.Dirty(t.Context(), r.Dir, "reports") {
		t.Error("the tree is clean after an edit")
	}
	expectFiles(t, r, base, Query{Findings: true},
		File{Path: "add.bin", Lines: []Range{{1, 1}}}, edited("dirty.bin", Range{1, 1}),
		edited("edited.bin", Range{1, 7}), File{Path: "new.bin", Old: "old.bin"})
	expectExport(t, r, base, testbed.Files{"edited.bin": "old\n", "dirty.bin": "clean\n", "old.bin": "moved\n"})
	if diff := cmp.Diff(before, fingerprint(t, r.Dir)); diff != "" {
		t.Errorf("the repository was written to:\n%s", diff)
	}
}
