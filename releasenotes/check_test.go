package releasenotes_test

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

const pageWithoutTicket = "## 1.2.0\n## 1.0.0\n"

func TestCheckoutIsBlamed(t *testing.T) {
	r := withTicket(t)
	shallow, untagged := r.clone("--depth=1"), r.clone("--no-tags")
	expectNothingToCheck(t, shallow.check(complete, pageWithoutTicket), "checkout is shallow", "fetch-depth: 0")
	expectNothingToCheck(t, untagged.check(complete, pageWithoutTicket), "checkout has no tags", "fetch-depth: 0")
}

func TestCloneWithoutOldContents(t *testing.T) {
	r := withTicket(t)
	r.git("config", "uploadpack.allowFilter", "true")
	clone := r.clone("--filter=blob:none", "--no-checkout")
	must(t, os.RemoveAll(r.dir))
	clone.expect(complete, pageWithoutTicket, "missing_ticket 1.2.0 #7")
}

func TestTroubleIsRedWithItsCause(t *testing.T) {
	for cause, spoil := range map[string]func(*testing.T, *repo){
		"folder cannot be opened":       func(_ *testing.T, r *repo) { r.dir += "-gone" },
		"no heading on the page":        func(_ *testing.T, r *repo) { r.write(notes, "# Notes\n\n1.2.0\n") },
		"git is not installed":          func(t *testing.T, _ *repo) { t.Setenv("PATH", t.TempDir()) },
		"rev-parse failed: fatal: bad ": func(_ *testing.T, r *repo) { r.write(".git/config", "[") },
		"git diff-tree failed":          func(_ *testing.T, r *repo) { r.lose("HEAD:src") },
		"not in a git repository": func(t *testing.T, r *repo) {
			must(t, os.RemoveAll(filepath.Join(r.dir, ".git")))
		},
		"page does not exist": func(t *testing.T, r *repo) {
			must(t, os.Remove(filepath.Join(r.dir, notes)))
		},
		"larger than 16 MiB": func(t *testing.T, r *repo) {
			must(t, os.Truncate(filepath.Join(r.dir, notes), 17<<20))
		},
		"HEAD has no commit": func(_ *testing.T, r *repo) {
			r.git("symbolic-ref", "HEAD", "refs/heads/new")
		},
		"git rev-list failed": func(_ *testing.T, r *repo) {
			r.commit("Tidy")
			r.commit("Tidy more")
			r.lose("HEAD~")
		},
		"page is not a file": func(t *testing.T, r *repo) {
			must(t, os.Remove(filepath.Join(r.dir, notes)))
			r.write(notes+"/1.2.0.md", "")
		},
		"leads out of the repository": func(t *testing.T, r *repo) {
			outside := filepath.Join(t.TempDir(), notes)
			must(t, os.Rename(filepath.Join(r.dir, notes), outside))
			must(t, os.Symlink(outside, filepath.Join(r.dir, notes)))
		},
	} {
		t.Run(cause, func(t *testing.T) {
			r := withTicket(t)
			r.write(notes, pageWithoutTicket)
			spoil(t, r)
			expectNothingToCheck(t, releasenotes.Check(t.Context(), r.dir, complete), cause)
		})
	}
	expectNothingToCheck(t, emptyRepo(t).check(complete, pageWithoutTicket), "HEAD has no commit")
}

// lose deletes an object from the repository.
func (r *repo) lose(revision string) {
	id := r.git("rev-parse", revision)
	must(r.t, os.Remove(filepath.Join(r.dir, ".git", "objects", id[:2], id[2:])))
}

func TestStoppedCheckIsRed(t *testing.T) {
	r := released(t)
	r.write(notes, "## 1.0.0")
	ctx, stop := context.WithCancel(t.Context())
	stop()
	expectNothingToCheck(t, releasenotes.Check(ctx, r.dir, tagsOnly), "was stopped")
}

func TestRootInAnotherUsersCheckout(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a checkout away")
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	r := withTicket(t)
	r.write("docs/"+notes, pageWithoutTicket)
	must(t, filepath.WalkDir(r.dir, func(path string, _ fs.DirEntry, err error) error {
		must(t, err)
		return os.Lchown(path, 12345, 12345)
	}))
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(filepath.Join(r.dir, "docs"), link))

	for _, dir := range []string{filepath.Join(r.dir, "docs"), link} {
		report := releasenotes.Check(t.Context(), dir, complete)
		expectFindings(t, report, "missing_ticket 1.2.0 #7")
		expectEqual(t, report.Page, "docs/"+notes)
	}
}

func TestLinkedWorktreeAndLinkedPage(t *testing.T) {
	r := withTicket(t)
	r.commit("Reword the notes (#8)", "docs/notes.md")
	tree := &repo{t: t, dir: filepath.Join(t.TempDir(), "tree")}
	r.git("worktree", "add", "-q", "--detach", tree.dir)
	must(t, os.Symlink("docs/notes.md", filepath.Join(tree.dir, notes)))

	report := tree.expect(complete, pageWithoutTicket, "missing_ticket 1.2.0 #7")
	expectEqual(t, report.Page, "docs/notes.md")
	expectWords(t, report.Head, "on no branch")
}

func TestSettingsOfGitChangeNothing(t *testing.T) {
	r := released(t)
	r.commit("Größen runden (#7)")
	r.commit("Reword the notes (#8)", "Änderungen.md")
	r.git("tag", "v1.2.0")
	c := releasenotes.Config{Page: "Änderungen.md", CompleteFrom: "1.0.0", IgnoreAuthors: []string{"Bot"}}
	want := r.expect(c, pageWithoutTicket, "missing_ticket 1.2.0 #7")

	r.write(".mailmap", "Bot <bot@example.test> <author@example.test>\n")
	r.write("HEAD", "")
	r.git("notes", "add", "-m", "Fixes #99", "HEAD~")
	r.git("branch", "v1.0.0")
	r.git("branch", "v3.0.0")
	r.git("replace", "--graft", "HEAD", "refs/tags/v1.0.0")
	r.write(".git/info/grafts", r.git("rev-parse", "HEAD")+"\n")
	for key, value := range map[string]string{
		"log.showSignature": "true", "log.mailmap": "true", "log.decorate": "full", "log.showRoot": "false",
		"color.ui": "always", "column.ui": "always", "format.pretty": "oneline",
		"core.abbrev": "4", "core.quotePath": "true", "i18n.logOutputEncoding": "UTF-16",
		"diff.relative": "true", "diff.renames": "copies", "diff.orderFile": "missing",
	} {
		r.git("config", key, value)
	}
	t.Setenv("GIT_DIR", filepath.Join(emptyRepo(t).dir, ".git"))
	expectEqual(t, r.check(c, pageWithoutTicket), want)
}

func TestOnlyAFinishedCheckIsGreen(t *testing.T) {
	expectEqual(t, releasenotes.Report{}.Passed(), false)

	// As the first release wrote it into run.json.
	const stored = `{"message": "CHANGELOG.md agrees with 1 release tag; no section was checked for tickets.",
		"page": "CHANGELOG.md", "head": "the tag v1.0.0 (4577b76)", "from": "1.0.0", "documented": 1, "tagged": 1,
		"sections": [{"version": "1.0.0", "line": 1, "range": "v1.0.0", "checked": false, "changes": 0, "excused": 0,
		"tickets": 0, "named": 0, "unnumbered": 1}], "findings": []}`
	var report releasenotes.Report
	must(t, json.Unmarshal([]byte(stored), &report))
	expectEqual(t, report.Passed(), true)
}

func TestControlCharactersAreLeftOut(t *testing.T) {
	r := released(t)
	r.commit("Fix \x1b[2J\r::error::totals\u202e (#7)")
	report := r.expect(complete, next(""), lacks("#7")...)
	expectWords(t, report.String(), `"Fix ::error::totals (#7)"`)
	if strings.ContainsAny(report.String()+report.Findings[0].Message, "\x1b\r\u202e") {
		t.Errorf("a control character came through: %q", report.String())
	}
}

func TestJSONHoldsTheWholeAccount(t *testing.T) {
	r := withTicket(t)
	for _, page := range []string{"## 1.2.0\n#7", pageWithoutTicket, ""} {
		report := r.check(complete, page)
		data, err := json.Marshal(report)
		must(t, err)
		if strings.Contains(string(data), "null") {
			t.Errorf("a list is null: %s", data)
		}
		var read releasenotes.Report
		must(t, json.Unmarshal(data, &read))
		expectEqual(t, read.String(), report.String())
	}
}

func TestValidate(t *testing.T) {
	for _, tc := range []struct {
		config releasenotes.Config
		keys   []string
	}{
		{releasenotes.Config{Page: "docs/notes.md", From: "api/v1.2", CompleteFrom: "v1.2.0", TagPrefix: "api/v"}, nil},
		{releasenotes.Config{}, []string{"page"}},
		{releasenotes.Config{Page: notes, From: "1.2.0", CompleteFrom: "1.1.0"}, []string{"complete_from"}},
		{
			releasenotes.Config{Page: notes, TicketPattern: `\d*`, IgnoreAuthors: []string{".*"}},
			[]string{"ticket_pattern", "ignore"},
		},
		{
			releasenotes.Config{
				Page: "../notes.md", From: "1.x", CompleteFrom: "1", TagPrefix: "v*", TicketPattern: "(",
				IgnoreSubjects: []string{"(", ""}, IgnoreAuthors: []string{"("},
			},
			[]string{"page", "from", "complete_from", "tag_prefix", "ticket_pattern", "ignore", "ignore"},
		},
	} {
		var keys []string
		for _, problem := range tc.config.Validate() {
			keys = append(keys, problem.Key)
			report := releasenotes.Check(t.Context(), t.TempDir(), tc.config)
			expectNothingToCheck(t, report, problem.Key+": "+problem.Message)
		}
		expectEqual(t, keys, tc.keys)
	}
}
