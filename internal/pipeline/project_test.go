package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/fake"
)

// A project is a repository whose gates run on a fake. A command names a file of tests, unless its part does.
// Each line there is a test: its name and, after a =, what the file src/value must hold for it to pass.
type project struct {
	testbed.Repo
	t     *testing.T
	cache store.Cache
	// runners, if set, makes the runners of each call, in place of step.
	runners func() executor.Runners

	mu sync.Mutex
	// ran lists each runner's step, as SCOPE:FILE.
	ran []string
}

const inContainer = `x-in: &in {image: "example.test/tools:1", network: none}` + "\n"

// newProject commits the files as the base, on main, and starts a branch.
func newProject(t *testing.T, text string, files testbed.Files) *project {
	t.Helper()
	p := &project{Repo: testbed.NewRepo(t), t: t}
	p.Write(testbed.Files{"gatehouse.yaml": inContainer + text, ".gitignore": "out\nreports\n", "src/value": "1"})
	p.Commit("base", files)
	p.Git("switch", "--create", "topic")
	p.cache, _ = store.CacheOf(t.Context(), p.Dir, t.TempDir())
	return p
}

func (p *project) step(s fake.Step) (rc int) {
	file := s.Part
	if file == "" {
		file = s.Command.String()
	}
	p.mu.Lock()
	p.ran = append(p.ran, s.Dir.Scope.Name+":"+file)
	p.mu.Unlock()
	var cases []string
	for line := range strings.FieldsSeq(s.Read(file)) {
		if name, want, checks := strings.Cut(line, "="); checks && want != s.Read("src/value") {
			cases, rc = append(cases, "fail:"+name), 1
		} else {
			cases = append(cases, "pass:"+name)
		}
	}
	s.Report(cases...)
	return rc
}

func (p *project) env() pipeline.Env {
	p.ran = nil
	env := pipeline.Env{Console: fake.Console{}, ID: record.NewID(), Runners: fake.Runners(p.step)}
	if p.runners != nil {
		env.Runners = p.runners()
	}
	return env
}

func (p *project) manifest() *manifest.Manifest {
	p.t.Helper()
	m, err := manifest.Load(p.Dir, manifest.Options{})
	if err != nil {
		p.t.Fatal(err)
	}
	return m
}

func (p *project) selection(req pipeline.Request) *pipeline.Selection {
	p.t.Helper()
	req.Manifest, req.Cache = p.manifest(), p.cache
	s, err := pipeline.Select(req)
	if err != nil {
		p.t.Fatal(err)
	}
	return s
}

func (p *project) run(req pipeline.Request) *record.Record {
	p.t.Helper()
	rec, err := pipeline.Run(p.t.Context(), p.selection(req), p.env())
	if err != nil {
		p.t.Fatal(err)
	}
	return rec
}

// merge runs each request as a job with a reports folder of its own, and merges those.
func (p *project) merge(jobs ...pipeline.Request) *record.Record {
	p.t.Helper()
	var dirs []string
	for _, job := range jobs {
		p.run(job)
		dirs = append(dirs, p.takeReports())
	}
	return p.mergeFolders(dirs)
}

// takeReports moves the reports folder out of the project, and returns the folder that now holds it.
func (p *project) takeReports() string {
	p.t.Helper()
	dir := p.t.TempDir()
	if err := os.Rename(filepath.Join(p.Dir, "tests/reports"), filepath.Join(dir, "job")); err != nil {
		p.t.Fatal(err)
	}
	return dir
}

func (p *project) mergeFolders(dirs []string) *record.Record {
	p.t.Helper()
	rec, err := pipeline.Merge(p.t.Context(), p.manifest(), pipeline.MergeRequest{Dirs: dirs}, p.env())
	if err != nil || len(p.ran) > 0 {
		p.t.Fatalf("the merge ran %q: %v", p.ran, err)
	}
	return rec
}

// runFailed repeats run --failed until nothing is left, or the same is left again. It returns the records of the runs.
func (p *project) runFailed() (runs []*record.Record, _ error) {
	p.t.Helper()
	for tried := map[string]bool{}; ; {
		last, err := pipeline.LastRun(p.manifest())
		if err != nil {
			return runs, err
		}
		names, err := pipeline.NotPassed(p.manifest(), last, nil, "")
		if err != nil || len(names) == 0 || tried[fmt.Sprint(names)] {
			return runs, err
		}
		tried[fmt.Sprint(names)] = true
		runs = append(runs, p.run(pipeline.Request{Gates: names, Failed: true, Base: last.BaseRef}))
	}
}

func twoShards(base string) (jobs []pipeline.Request) {
	for i := range 2 {
		jobs = append(jobs, pipeline.Request{Base: base, Shard: shard.ID{Index: i + 1, Of: 2}})
	}
	return jobs
}

// verdicts gives the run's verdict, and then each row's.
func verdicts(rec *record.Record) string {
	text := string(*rec.Verdict)
	for _, row := range rec.Gates {
		text += fmt.Sprintf("; %s %s", row.Name, row.Label())
		if row.Kind == gates.KindGate {
			text += fmt.Sprint(" ", row.Counts.Total)
		}
	}
	return text
}

func (p *project) expect(what string, got, want string) {
	p.t.Helper()
	if got != want {
		p.t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}
