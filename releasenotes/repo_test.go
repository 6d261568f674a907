package releasenotes_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// A repo is a real git repository. Its names and dates are fixed, so its commits have the same ids every time.
type repo struct {
	t     testing.TB
	dir   string
	files int
}

var gitEnvironment = []string{
	"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
	// Sample hooks, and a second process after every commit, would be much of the tests' time.
	"GIT_TEMPLATE_DIR=", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=maintenance.auto", "GIT_CONFIG_VALUE_0=false",
	"GIT_AUTHOR_NAME=Test Author", "GIT_COMMITTER_NAME=Test Author",
	"GIT_AUTHOR_EMAIL=author@example.test", "GIT_COMMITTER_EMAIL=author@example.test",
	"GIT_AUTHOR_DATE=2026-01-31T12:00:00Z", "GIT_COMMITTER_DATE=2026-01-31T12:00:00Z",
}

func emptyRepo(t testing.TB) *repo {
	r := &repo{t: t, dir: t.TempDir()}
	r.git("init", "-q", "-b", "main")
	return r
}

// slow leaves a test that runs git hundreds of times out of go test -short.
func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped under -short, since it runs git many times")
	}
}

// released gives a repository whose one commit is tagged v1.0.0.
func released(t testing.TB) *repo {
	r := emptyRepo(t)
	r.commit("Start")
	r.git("tag", "v1.0.0")
	return r
}

func (r *repo) git(args ...string) string {
	r.t.Helper()
	return r.gitWithInput("", args...)
}

func (r *repo) gitWithInput(input string, args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin = r.dir, strings.NewReader(input)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH")}, gitEnvironment...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r *repo) write(name, text string) {
	r.t.Helper()
	file := filepath.Join(r.dir, name)
	must(r.t, os.MkdirAll(filepath.Dir(file), 0o755))
	must(r.t, os.WriteFile(file, []byte(text), 0o644))
}

// commit changes the given files, or else a new one.
func (r *repo) commit(message string, files ...string) {
	r.t.Helper()
	r.files++
	if len(files) == 0 {
		files = []string{fmt.Sprintf("src/%d.c", r.files)}
	}
	for _, name := range files {
		r.write(name, fmt.Sprintln(r.files))
	}
	r.git(append([]string{"add", "--"}, files...)...)
	r.git("commit", "-q", "-m", message)
}

// commitText commits files with the given contents, as pairs of a name and a text, and a change to the product.
func (r *repo) commitText(message string, pairs ...string) {
	r.t.Helper()
	r.stage(pairs...)
	r.commit(message)
}

// commitOnly is commitText with no change to the product.
func (r *repo) commitOnly(message string, pairs ...string) {
	r.t.Helper()
	r.stage(pairs...)
	r.git("commit", "-q", "-m", message)
}

func (r *repo) stage(pairs ...string) {
	r.t.Helper()
	add := []string{"add", "--"}
	for pair := range slices.Chunk(pairs, 2) {
		r.write(pair[0], pair[1])
		add = append(add, pair[0])
	}
	r.git(add...)
}

// branch makes commits on a new branch, and comes back.
func (r *repo) branch(name string, messages ...string) {
	r.t.Helper()
	r.on(name, func() {
		for _, message := range messages {
			r.commit(message)
		}
	})
}

// on works on a branch, which it makes if need be, and comes back.
func (r *repo) on(branch string, work func()) {
	r.t.Helper()
	back := r.git("branch", "--show-current")
	if r.git("branch", "--list", branch) == "" {
		r.git("branch", branch)
	}
	r.git("switch", "-q", branch)
	work()
	r.git("switch", "-q", back)
}

func (r *repo) merge(branch string) {
	r.t.Helper()
	r.git("merge", "-q", "--no-ff", "--no-edit", branch)
}

func (r *repo) mergePull(number int, branch string) {
	r.t.Helper()
	message := fmt.Sprintf("Merge pull request #%d from acme/%s\n\nTitle of %[2]s", number, branch)
	r.git("merge", "-q", "--no-ff", "-m", message, branch)
}

// tryMerge leaves HEAD where actions/checkout does on a pull request.
func (r *repo) tryMerge(branch string) {
	r.t.Helper()
	r.git("switch", "-q", "--detach")
	message := "Merge " + r.git("rev-parse", branch) + " into " + r.git("rev-parse", "HEAD")
	r.git("merge", "-q", "--no-ff", "-m", message, branch)
}

func (r *repo) clone(flags ...string) *repo {
	r.t.Helper()
	clone := &repo{t: r.t, dir: r.t.TempDir()}
	clone.git(append(append([]string{"clone", "-q"}, flags...), "file://"+filepath.ToSlash(r.dir), ".")...)
	return clone
}

const notes = "CHANGELOG.md"

// complete asks every section for its tickets.
var complete = completeFrom("0.0.1")

func completeFrom(version string) releasenotes.Config {
	return releasenotes.Config{Page: notes, CompleteFrom: version}
}

func (r *repo) check(c releasenotes.Config, page string) releasenotes.Report {
	r.t.Helper()
	r.write(c.Page, page)
	return releasenotes.Check(r.t.Context(), r.dir, c)
}

// expect checks a page, and compares the findings, each written as "kind version ticket". None means green.
func (r *repo) expect(c releasenotes.Config, page string, want ...string) releasenotes.Report {
	r.t.Helper()
	report := r.check(c, page)
	expectFindings(r.t, report, want...)
	return report
}

func expectFindings(t testing.TB, report releasenotes.Report, want ...string) {
	t.Helper()
	var got []string
	for _, f := range report.Findings {
		got = append(got, strings.TrimSpace(fmt.Sprint(f.Kind, " ", f.Version, " ", f.Ticket)))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("findings (-want +got):\n%s\n%s", diff, report)
	}
	wantReason := releasenotes.ReasonNotes
	if len(want) == 0 {
		wantReason = ""
	}
	if report.Reason != wantReason {
		t.Errorf("reason = %q, want %q", report.Reason, wantReason)
	}
}

func expectNothingToCheck(t testing.TB, report releasenotes.Report, words ...string) {
	t.Helper()
	if report.Passed() || report.Reason != releasenotes.ReasonNothingToCheck ||
		len(report.Findings) != 1 || report.Sections == nil {
		t.Fatalf("want nothing to check, with one finding, got %#v", report)
	}
	expectWords(t, report.Message, words...)
	expectWords(t, report.String(), words...)
}

func expectWords(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from:\n%s", word, text)
		}
	}
}

func expectEqual[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
