package store_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

func claim(root string) store.Claim {
	return store.Claim{
		Dir:      workspace.Dir{Root: root, Reports: "reports"},
		Run:      "run",
		Results:  "results",
		Replaces: []string{"run.json"},
	}
}

// call holds the folder, and stores a report, a log and an artifact for each gate.
func call(t *testing.T, root, commit string, clearing bool, names ...string) {
	t.Helper()
	folder, err := store.Hold(claim(root))
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Release()
	results := folder.Results(commit, clearing)
	for _, name := range names {
		results.Begin(name)
		results.Keep(name, "out/r.xml", strings.NewReader(""))
		results.KeepLog(name, strings.NewReader(""))
		results.KeepArtifact(name, "out/"+commit+".png", 0o644, strings.NewReader(""))
		results.End(gates.Result{Name: name})
		if entry, ok := results.Of(name); !ok || entry.Run != "run" {
			t.Errorf("the entry of %s is %+v", name, entry)
		}
	}
	if err := folder.Err(); err != nil {
		t.Fatal(err)
	}
}

func expectFiles(t *testing.T, root, want string) {
	t.Helper()
	var names []string
	_ = fs.WalkDir(os.DirFS(filepath.Join(root, "reports")), ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && !strings.Contains(name, "/.") {
			names = append(names, name)
		}
		return nil
	})
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the folder holds\n%s, want\n%s", got, want)
	}
}

func TestEachGateReplacesItsOwnFiles(t *testing.T) {
	repo := testbed.NewRepo(t)
	repo.Write(testbed.Files{"reports/logs/mine.txt": ""})
	call(t, repo.Dir, "one", true, "a", "a.json")
	call(t, repo.Dir, "one", false, "a")
	expectFiles(t, repo.Dir, "artifacts/a/out/one.png artifacts/a.json/out/one.png "+
		"logs/a.json.log logs/a.log logs/mine.txt results/a.json-1-r.xml results/r.xml")
	call(t, repo.Dir, "two", false, "a")
	expectFiles(t, repo.Dir, "artifacts/a/out/two.png logs/a.log logs/mine.txt results/r.xml")
	call(t, repo.Dir, "two", true, "b")
	expectFiles(t, repo.Dir, "artifacts/b/out/two.png logs/b.log logs/mine.txt results/r.xml")
}

func TestClearingTakesTheFolderAwayWhole(t *testing.T) {
	repo := testbed.NewRepo(t)
	call(t, repo.Dir, "one", true, "a")
	old, err := os.Open(filepath.Join(repo.Dir, "reports/results"))
	if err != nil {
		t.Fatal(err)
	}
	defer old.Close()
	call(t, repo.Dir, "one", true, "b")
	before, _ := old.Stat()
	if after, _ := os.Stat(old.Name()); os.SameFile(before, after) {
		t.Error("the folder was emptied in place, where a kill could leave half of it")
	}
}

func TestHold(t *testing.T) {
	repo := testbed.NewRepo(t)
	refused := func(why string) {
		t.Helper()
		_, err := store.Hold(claim(repo.Dir))
		if _, ok := errors.AsType[store.Refusal](err); !ok || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want a refusal with %q", err, why)
		}
	}
	repo.Write(testbed.Files{
		"reports/run.json": "green", "reports/results/theirs.xml": "", "reports/.scratch-dead/copy/a": "",
	})
	refused("did not put there")
	expectFiles(t, repo.Dir, ".scratch-dead/copy/a results/theirs.xml run.json")

	repo.Remove("reports/results")
	folder, err := store.Hold(claim(repo.Dir))
	if err != nil {
		t.Fatal(err)
	}
	expectFiles(t, repo.Dir, "")
	refused("another run")
	if !store.Alive(folder.Scratch) {
		t.Error("the run is not alive")
	}

	repo.Write(testbed.Files{"reports/run.json": "green"})
	if folder.Write("run.json", func(io.Writer) error { return errors.New("no space") }) || folder.Err() == nil {
		t.Error("a write that failed was not noted")
	}
	folder.Release()
	expectFiles(t, repo.Dir, "")
}
