package executor_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/fake"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

const (
	onHost    = "{name: unit, impl: check, results_from: out}"
	contained = `{name: unit, results_from: out, command: {image: "example.test/a:1", network: none, run: check}}`
)

// A project lies in the folder app of a repository, and has uncommitted changes.
type project struct {
	t    *testing.T
	repo testbed.Repo
	base string
	dir  workspace.Dir
	executor.Executor
}

func newProject(t *testing.T, gate string) *project {
	t.Helper()
	t.Setenv("TMPDIR", t.TempDir())
	p := &project{t: t, repo: testbed.NewRepo(t)}
	p.base = p.repo.Commit("base", testbed.Files{
		".gitignore": "reports\nignored\n", "shared": "old", "app/gatehouse.yaml": "suites: {gates: [" + gate + "]}",
		"app/src/a": "old", "app/src/gone": "old", "app/small/b": "old",
	})
	p.repo.Write(testbed.Files{"app/src/a": "new", "app/src/added": "new", "app/ignored": "new", "shared": "new"})
	p.repo.Remove("app/src/gone")
	var err error
	if p.Project, err = manifest.Load(filepath.Join(p.repo.Dir, "app"), manifest.Options{}); err != nil {
		t.Fatal(err)
	}
	p.dir = workspace.Dir{
		Root:    p.Project.Root,
		Reports: p.Project.Reports(),
		Scope:   workspace.Scope{Notes: t.TempDir()},
	}
	if p.Folder, err = store.Hold(store.Claim{Dir: p.dir, Run: "run", Results: "results"}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Folder.Release)
	return p
}

func (p *project) lay(from workspace.Dir, tree workspace.Tree) *workspace.Copy {
	p.t.Helper()
	laid, err := p.Lay(p.t.Context(), from, tree, manifest.ReachOf(p.Project.Plan, nil))
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(laid.Remove)
	return laid
}

// execute runs the gate on a tree, with look as its runner.
func (p *project) execute(dir workspace.Dir, look func(fake.Step)) gates.Result {
	p.t.Helper()
	p.Runners = fake.Runners(func(s fake.Step) int {
		look(s)
		s.Report("pass:" + s.Root + "/test")
		return 0
	})
	job := executor.Job{Manifest: p.Project, Plan: p.Project.Plan, Options: gates.Options{Dir: dir}}
	results, err := p.Execute(p.t.Context(), job)
	if err != nil || results[0].Verdict != gates.Passed {
		p.t.Fatalf("got %+v and %v", results, err)
	}
	return results[0]
}

// contents lists what a step sees of the files whose text is old or new, from the folder above its root.
func contents(s fake.Step) string {
	var found []string
	top := os.DirFS(filepath.Dir(s.Root))
	_ = fs.WalkDir(top, ".", func(name string, _ fs.DirEntry, _ error) error {
		if text, _ := fs.ReadFile(top, name); string(text) == "old" || string(text) == "new" {
			found = append(found, strings.TrimPrefix(name, "app/")+"="+string(text))
		}
		return nil
	})
	slices.Sort(found)
	return strings.Join(found, " ")
}

func TestAGateSeesTheTreeThatWasLaid(t *testing.T) {
	p := newProject(t, contained)
	oldCode := workspace.Tree{
		Without: func(name string) bool { return name == "src/added" },
		Edits:   []workspace.Edit{workspace.PutBack(p.base, func(name string) bool { return name == "app/src/a" })},
	}
	for want, tree := range map[string]workspace.Tree{
		"small/b=old src/a=new src/added=new": {},
		"small/b=old src/a=old src/gone=old":  {Commit: p.base},
		"small/b=old src/a=old":               oldCode,
		"b=old":                               {From: "small"},
	} {
		laid := p.lay(p.dir, tree)
		result := p.execute(laid.Dir, func(s fake.Step) {
			if got := contents(s); got != want {
				t.Errorf("it sees %s, want %s", got, want)
			}
			if git.Top(s.Root) != filepath.Dir(s.Root) || !strings.HasPrefix(s.Marker, s.Root+"/") {
				t.Errorf("in %s, git finds %s and the marker is %s", s.Root, git.Top(s.Root), s.Marker)
			}
		})
		if id := result.Cases[0].ID; id != p.dir.Path("test") {
			t.Errorf("a test has the id %s, which is not the same on every tree", id)
		}
	}
	if status := p.repo.Git("status", "--porcelain"); strings.Count(status, "\n") != 3 {
		t.Errorf("the user's tree is now:\n%s", status)
	}
}

func TestAStepOnTheHostSeesTheRestOfTheRepository(t *testing.T) {
	p := newProject(t, onHost)
	for want, tree := range map[string]workspace.Tree{"shared=new": {}, "shared=old": {Commit: p.base}} {
		p.execute(p.lay(p.dir, tree).Dir, func(s fake.Step) {
			if got := contents(s); !strings.HasPrefix(got, want) || workspace.Inside(p.repo.Dir, s.Root) {
				t.Errorf("in %s it sees %s, want %s and no real tree above it", s.Root, got, want)
			}
		})
	}
}

func TestSweepFindsEveryCopyOfADeadRun(t *testing.T) {
	for _, gate := range []string{onHost, contained} {
		p := newProject(t, gate)
		first := p.lay(p.dir, workspace.Tree{Edits: []workspace.Edit{workspace.Commit}})
		second := p.lay(first.Dir, workspace.Tree{Commit: "HEAD"})
		left := func() (n int) {
			store.Sweep(p.Folder.Path)
			for _, laid := range []*workspace.Copy{first, second} {
				if _, err := os.Stat(laid.Path("src/a")); err == nil {
					n++
				}
			}
			return n
		}
		if n := left(); n != 2 {
			t.Errorf("%d copies of a live run are left", n)
		}
		p.Folder.Release()
		if n := left(); n != 0 {
			t.Errorf("%d copies of a dead run are left", n)
		}
	}
}

func TestACopyOfACopyKeepsItsScope(t *testing.T) {
	p := newProject(t, contained)
	broken := p.lay(p.dir, workspace.Tree{Scope: "selftest", Edits: []workspace.Edit{workspace.Commit}})
	p.execute(p.lay(broken.Dir, workspace.Tree{Scope: "base", Commit: "HEAD"}).Dir, func(s fake.Step) {
		if s.Dir.Scope.Name != "selftest" {
			t.Errorf("its base has the caches of %q", s.Dir.Scope.Name)
		}
	})
}

// The second copy is made first, as under prove, so it is not the time of copying that counts.
func TestOnlyWhatDiffersIsNewToACache(t *testing.T) {
	testbed.Slow(t, "it waits for two new seconds")
	p := newProject(t, strings.Replace(contained, "run:", "caches: [{volume: build, path: /build}], run:", 1))
	putBack := workspace.PutBack(p.base, func(string) bool { return true })
	old, now := p.lay(p.dir, workspace.Tree{Edits: []workspace.Edit{putBack}}), p.lay(p.dir, workspace.Tree{})
	modified := func(path string) int64 {
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		return info.ModTime().Unix()
	}
	var built int64
	p.execute(now.Dir, func(s fake.Step) {
		s.Write("built", "")
		built = modified(s.Dir.Path("built"))
	})
	p.execute(old.Dir, func(fake.Step) {
		differs, same := modified(old.Path("src/a")), modified(old.Path("small/b"))
		if differs <= built || same > built {
			t.Errorf("after a build at %d, an edited file has the time %d, and another %d", built, differs, same)
		}
	})
}
