package releasenotes_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// An importer writes a history for git fast-import, in which a commit is known by its number.
type importer struct {
	strings.Builder
	commits int
}

func (im *importer) commit(message string, parents ...int) int {
	im.commits++
	fmt.Fprintf(im, "commit refs/heads/main\nmark :%d\n", im.commits)
	fmt.Fprintf(im, "committer Test Author <author@example.test> %d +0000\n", 1_700_000_000+im.commits)
	fmt.Fprintf(im, "data %d\n%s\n", len(message), message)
	keyword := "from"
	for _, parent := range parents {
		fmt.Fprintf(im, "%s :%d\n", keyword, parent)
		keyword = "merge"
	}
	fmt.Fprintf(im, "M 644 inline src/%d.c\ndata <<END\n%d\nEND\n", im.commits%20, im.commits)
	return im.commits
}

func (im *importer) tag(name string, commit int) {
	fmt.Fprintf(im, "reset refs/tags/%s\nfrom :%d\n", name, commit)
}

func (im *importer) repo(t testing.TB) *repo {
	r := emptyRepo(t)
	r.gitWithInput(im.String(), "fast-import", "--quiet")
	return r
}

// busyRepo gives a history with 100 commits to a release, in merges, squashes and direct commits, and the
// page that names all its tickets.
func busyRepo(t testing.TB, releases int) (*repo, string) {
	var im importer
	var sections []string
	tip, n := im.commit("Start"), 0
	for release := range releases {
		section := fmt.Sprintf("## [1.%d.0] - 2026-01-31\n\n### Fixed\n\n", release)
		for range 20 {
			n += 4
			branch := im.commit(fmt.Sprintf("Round the totals of a cart (si#%d)", n), tip)
			branch = im.commit("Test the rounding\n\nHalf a cent was lost on every second line of an order.", branch)
			merge := fmt.Sprintf("Merge pull request #%d from acme/totals\n\nRound the totals", n+1)
			tip = im.commit(merge, tip, branch)
			tip = im.commit(fmt.Sprintf("Accept coupons in lower case (#%d)\n\nFixes #%d", n+2, n+3), tip)
			tip = im.commit("Tidy the imports", tip)
			section += fmt.Sprintf("- Totals are rounded (si#%d).\n", n)
			section += fmt.Sprintf("- Coupons work ([#%d](https://example.test/acme/shop/pull/%[1]d)).\n", n+2)
		}
		if release < releases-1 {
			im.tag(fmt.Sprintf("v1.%d.0", release), tip)
		}
		sections = append(sections, section)
	}
	slices.Reverse(sections)
	page := strings.Join(sections, "\n")
	tip = im.commit("Write the notes", tip)
	fmt.Fprintf(&im, "M 644 inline %s\ndata %d\n%s\n", notes, len(page), page)
	im.tag(fmt.Sprintf("v1.%d.0", releases-1), tip)
	return im.repo(t), page
}

// gitCalls runs a check, and gives the commands that git's own trace saw.
func gitCalls(t *testing.T, r *repo, c releasenotes.Config, page string, want ...string) []string {
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", trace)
	r.expect(c, page, want...)
	data, err := os.ReadFile(trace)
	must(t, err)
	var calls []string
	for line := range strings.Lines(string(data)) {
		if _, call, ok := strings.Cut(line, "built-in: git "); ok {
			calls = append(calls, strings.Fields(call)[0])
		}
	}
	return calls
}

func TestGitCallsDoNotGrowWithTags(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped under -short, since it makes a long history")
	}
	green := []string{"rev-parse", "show-ref", "branch", "rev-list", "cat-file"}
	for _, releases := range []int{1, 25} {
		r, page := busyRepo(t, releases)
		expectEqual(t, gitCalls(t, r, complete, page), green)
		incomplete := strings.Replace(page, "(si#4)", "", 1)
		expectEqual(t, gitCalls(t, r, complete, incomplete, "missing_ticket 1.0.0 si#4"), append(green, "diff-tree"))

		// The most: a path that is only in the history, and entries with no number.
		r.git("reset", "-q", "--hard")
		r.commit("Add a tool", "tools/gen.c")
		r.git("rm", "-qr", "tools")
		page = "## Unreleased\n" + rounded + page
		r.commitText("Round the totals (#1)", notes, page)
		expectEqual(t, gitCalls(t, r, withPaths("src", "tools"), page), []string{
			"rev-parse", "show-ref", "branch", "rev-list",
			"ls-files", "rev-list", "diff-tree", "cat-file", "diff-tree", "diff-tree",
		})
	}
}

// In any graph, a release is asked for the very commits that git lists for its tag and for no lower one.
func TestRangesAgreeWithGit(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped under -short, since it makes many histories")
	}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var im importer
		im.commit("Fix #1")
		for n := 2; n <= 40; n++ {
			a, b := n-1-random.IntN(min(n-1, 4)), 1+random.IntN(n-1)
			if merges := []string{"Merge branch 'main'", "Merge branch 'topic'"}; a != b && random.IntN(3) == 0 {
				im.commit(merges[random.IntN(2)], a, b)
			} else {
				im.commit(fmt.Sprintf("Fix #%d", n), a)
			}
		}
		versions := []string{"1.0.0", "1.1.0", "1.2.0", "1.3.0"}
		for _, v := range versions {
			im.tag(v, 1+random.IntN(40))
		}
		r := im.repo(t)

		var want, got, lower []string
		for i, tip := range append(versions, "HEAD") {
			subjects := r.git(append([]string{"log", "--no-merges", "--format=%s", tip}, lower...)...)
			for subject := range strings.Lines(subjects) {
				want = append(want, append(versions, "Unreleased")[i]+" "+strings.TrimSpace(subject))
			}
			lower = append(lower, "^"+tip)
		}
		for _, f := range r.check(complete, "## Unreleased\n## "+strings.Join(versions, "\n## ")).Findings {
			got = append(got, f.Version+" "+f.Subject)
		}
		slices.Sort(want)
		slices.Sort(got)
		expectEqual(t, got, want)
	}
}

// BenchmarkCheck checks 50,000 commits and 500 tags, and fails if that takes over three times as long as
// one git log of the same history or, with paths, twice as long as one git log --name-only.
func BenchmarkCheck(b *testing.B) {
	r, page := busyRepo(b, 500)
	r.git("reset", "-q", "--hard")
	log, logNames := []string{"log"}, []string{"log", "--name-only"}
	noTickets := strings.NewReplacer("si#", "", "[#", "[", "/pull/", "/").Replace(page)
	for _, bc := range []struct {
		name, page string
		config     releasenotes.Config
		findings   int
		baseline   []string
		most       float64
	}{
		{"green", page, complete, 0, log, 3},
		{"one ticket in ten missing", strings.ReplaceAll(page, "0).\n", "0x).\n"), complete, 2000, log, 3},
		{"paths, green", page, withPaths("src"), 0, logNames, 2},
		{"paths excuse every change", noTickets, withPaths("!src/**/*.c"), 0, logNames, 2},
	} {
		b.Run(bc.name, func(b *testing.B) {
			// As between two releases: the newest tag has the page, which has grown at the top since.
			r.commitOnly("Write the notes", notes, bc.page, "NEWS", bc.name)
			r.git("tag", "-f", "v1.499.0")
			r.write(notes, "## Unreleased\n"+rounded+bc.page)
			var logging time.Duration
			for b.Loop() {
				report := releasenotes.Check(b.Context(), r.dir, bc.config)
				b.StopTimer()
				expectEqual(b, []int{report.Tagged, len(report.Findings)}, []int{500, bc.findings})
				log := exec.Command("git", bc.baseline...)
				log.Dir, log.Env = r.dir, gitEnvironment
				start := time.Now()
				must(b, log.Run())
				logging += time.Since(start)
				b.StartTimer()
			}
			ratio := float64(b.Elapsed()) / float64(logging)
			b.ReportMetric(ratio, "x-git-log")
			if ratio > bc.most {
				b.Errorf("the check took %.1f times as long as git %s, and may take %g",
					ratio, strings.Join(bc.baseline, " "), bc.most)
			}
		})
	}
}
