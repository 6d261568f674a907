package scaffold_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/scaffold"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// history makes the releases 1.0.0 to 1.6.0, of which 1.N.0 has the pull request N, and then merges number 7.
// before is called ahead of each tag.
func history(t *testing.T, prefix string, before func(r testbed.Repo, n int)) testbed.Repo {
	t.Helper()
	r := testbed.NewRepo(t)
	r.Commit("Start", testbed.Files{"go.mod": "module shop\n"})
	r.Git("tag", prefix+"1.0.0")
	for n := 1; n <= 7; n++ {
		r.Commit(fmt.Sprintf("Add a feature (#%d)", n), testbed.Files{"shop.go": fmt.Sprint("package shop //", n)})
		if before != nil {
			before(r, n)
		}
		if n < 7 {
			r.Git("tag", fmt.Sprintf("%s1.%d.0", prefix, n))
		}
	}
	return r
}

// page has a section for each digit of sections, which names its pull request if that is a digit of named.
func page(top, sections, named string) string {
	text := "# Changelog\n" + top
	for _, n := range sections {
		text += fmt.Sprintf("\n## 1.%c.0\n- A feature", n)
		if strings.ContainsRune(named, n) {
			text += fmt.Sprintf(" (#%c)", n)
		}
		text += "\n"
	}
	return text
}

func TestReleasesFitThePagesHabit(t *testing.T) {
	const all, ahead = "6543210", "\n## Unreleased\n- A feature (#7)\n"
	plain := history(t, "v", nil)
	bots := history(t, "v", func(r testbed.Repo, n int) {
		const author = "--author=dependabot[bot] <bot@example.test>"
		r.Git("commit", "--allow-empty", author, "-m", fmt.Sprintf("Bump (#%d)", 100+n))
	})
	docs := history(t, "v", func(r testbed.Repo, n int) {
		r.Commit(fmt.Sprintf("Explain (#%d)", 100+n), testbed.Files{"README.md": fmt.Sprint(n)})
	})
	for name, tc := range map[string]struct {
		repo       testbed.Repo
		page, want string
		red        bool
	}{
		"no tickets": {
			repo: plain, page: page("", all, ""), want: "page: CHANGELOG.md\n!  complete_from\n!  from:\n!except",
		},
		"with each change": {
			repo: plain, page: page(ahead, all, "654"), want: `complete_from: "1.4.0"` + "\n!written\n!ignore\n!paths",
		},
		"nothing of bots": {
			repo: bots, page: page(ahead, all, "65"), want: `ignore: {authors: ["[bot]"]}` + "\n!paths",
		},
		"tickets only once":    {repo: plain, page: page("", all, "6"), want: "!  complete_from"},
		"at each release":      {repo: plain, page: page("", all, "654"), want: "written: at-release"},
		"nothing of docs":      {repo: docs, page: page(ahead, all, "65"), want: `paths: ["**/*.go"]`},
		"an old gap":           {repo: plain, page: page("", "654310", ""), want: `except: ["1.2.0"]`},
		"many old gaps":        {repo: plain, page: page("", "650", ""), want: `from: "1.5.0"` + "\n!except"},
		"the latest is absent": {repo: plain, page: page("", "543210", ""), want: "!except\n!  from:", red: true},
		"a prefix":             {repo: history(t, "shop@", nil), page: page("", all, ""), want: `tag_prefix: "shop@"`},
	} {
		t.Run(name, func(t *testing.T) {
			r := tc.repo.Clone()
			r.Write(testbed.Files{"CHANGELOG.md": tc.page})
			d := draftIn(t, r)
			checkText(t, written(t, d), tc.want)
			m, err := manifest.Load(d.Files[0].Path, manifest.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if report := releasenotes.Check(t.Context(), m.Root, *m.Releases); report.Passed() == tc.red {
				t.Errorf("want red to be %t:\n%s", tc.red, report)
			}
		})
	}
}

func draftIn(t *testing.T, r testbed.Repo) *scaffold.Draft {
	t.Helper()
	d, err := scaffold.Manifest(t.Context(), filepath.Join(r.Dir, "gatehouse.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestAProjectWithoutTagsGetsNoReleases(t *testing.T) {
	r := testbed.NewRepo(t)
	r.Commit("Start", testbed.Files{"CHANGELOG.md": "## Unreleased\n"})
	const note = "CHANGELOG.md gets no releases section"
	if d := draftIn(t, r); d.Releases != nil || len(d.Notes) != 1 || !strings.HasPrefix(d.Notes[0], note) {
		t.Errorf("got %+v and the notes %q", d.Releases, d.Notes)
	}
}
