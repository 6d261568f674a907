package releasenotes_test

import (
	"path/filepath"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

var tagsOnly = releasenotes.Config{Page: notes}

func (r *repo) release(tag, subject string, files ...string) {
	r.t.Helper()
	r.commit(subject, files...)
	r.git("tag", tag)
}

func ranges(report releasenotes.Report) []string {
	var list []string
	for _, s := range report.Sections {
		list = append(list, s.Range)
	}
	return list
}

func TestFirstRelease(t *testing.T) {
	r := emptyRepo(t)
	r.commit("Start, si#1")
	r.commit("Add a cart (#2)")
	expectNothingToCheck(t, r.check(complete, "## 0.1.0\n#1 #2"), "no tags", "tag the first release")

	r.git("tag", "0.1.0")
	r.expect(complete, "## 0.1.0\n#2", "missing_ticket 0.1.0 si#1")
	report := r.expect(complete, "## 0.1.0\n#1 #2")
	expectEqual(t, ranges(report), []string{"0.1.0"})
	expectWords(t, report.Head, "the tag 0.1.0")
}

func TestEveryOffenderIsListedOnItsLine(t *testing.T) {
	r := released(t)
	r.release("v1.2.0", "Add a cart (#20)")
	r.release("v1.10.0", "Add coupons (#21)")

	report := r.expect(complete, "## 3.0.0\n## 2.0.0\n## 1.10.0\n## 1.1.0\n## 1.0.0\n## v1.0.0",
		"untagged_section 2.0.0", "missing_ticket 1.10.0 #21", "missing_section 1.2.0",
		"untagged_section 1.1.0", "duplicate_section 1.0.0")
	var lines []int
	for _, f := range report.Findings {
		lines = append(lines, f.Line)
	}
	expectEqual(t, lines, []int{2, 3, 4, 4, 6})
	expectEqual(t, []int{report.Documented, report.Tagged}, []int{5, 3})
	expectWords(t, report.String(),
		"CHANGELOG.md:4: add a section for 1.2.0, which is tagged as v1.2.0, and name in it #20")
}

func TestKindsOfTag(t *testing.T) {
	r := released(t)
	r.commit("Add a cart (#20)")
	r.git("tag", "-a", "-m", "A candidate", "v1.1.0-rc.1")
	r.commit("Add coupons (#21)")
	r.git("tag", "-a", "-m", "A release", "inner")
	r.git("tag", "-a", "-m", "A tag of a tag", "v1.1.0", "inner")
	r.release("v1.1.1", "Fix totals (#22)")
	r.git("tag", "v1")
	r.git("tag", "v1.1")
	r.release("v1.2", "Add taxes (#23)")
	r.git("tag", "v8.0.0", "HEAD^{tree}")
	r.git("tag", "v9.0.0", "HEAD:src/1.c")

	report := r.expect(complete, "## Unreleased\n#23\n## 1.1.1\n#22\n## 1.1.0\n#20 #21\n## 1.0.0")
	expectEqual(t, ranges(report), []string{"v1.1.1..HEAD", "v1.1.0..v1.1.1", "v1.0.0..v1.1.0", "v1.0.0"})

	report = r.expect(complete, "## 1.2\n#23\n## 1.1.1\n#22\n## 1.1\n#21\n## 1.1.0-rc.1\n#20\n## 1.0.0")
	expectEqual(t, ranges(report), []string{
		"v1.1.1..v1.2", "v1.1.0..v1.1.1", "v1.1.0-rc.1..v1.1.0", "v1.0.0..v1.1.0-rc.1", "v1.0.0",
	})
}

func TestBackportTag(t *testing.T) {
	r := released(t)
	r.on("1.0.x", func() { r.release("v1.0.1", "Backport the fixed totals (#22)") })
	r.commit("Add a cart (#20)")
	r.release("v1.1.0", "Fix totals (#21)")

	r.expect(complete, "## 1.1.0\n#20 #21\n## 1.0.0")
	r.expect(complete, "## 1.1.0\n#20 #21\n## 1.0.1\n## 1.0.0", "missing_ticket 1.0.1 #22")

	r.on("1.0.x", func() {
		r.commit("Backport more (#23)")
		report := r.expect(complete, "## 1.0.2\n## 1.0.1\n#22\n## 1.0.0", "missing_ticket 1.0.2 #23")
		expectEqual(t, report.Sections[0].Range, "v1.0.1..HEAD")
	})

	// Merged forward, the backport needs its section, and is not asked of a later release again.
	r.mergePull(24, "v1.0.1")
	r.expect(complete, "## 1.1.0\n#20 #21\n## 1.0.0", "missing_section 1.0.1")
	r.expect(complete, "## 1.1.0\n#20 #21\n## 1.0.1\n#22\n## 1.0.0")
}

func TestReleaseInPreparation(t *testing.T) {
	r := released(t)
	r.commit("Add a cart (#20)")

	r.expect(complete, "## 1.1.0\n## 1.0.0", "missing_ticket 1.1.0 #20")
	r.expect(complete, "## 1.1.0\n#20\n## 1.0.0")
	r.expect(complete, "## 1.1.0\n#20", "missing_section 1.0.0")
	r.expect(completeFrom("1.1.0"), "## 1.1.0\n#20")
	r.expect(complete, "## Unreleased\n## 1.1.0\n#20\n## 1.0.0")
	r.expect(complete, "## Unreleased\n#20\n## 1.1.0\n## 1.0.0")
	r.expect(complete, "## Unreleased\n## 1.1.0\n## 1.0.0", "missing_ticket 1.1.0 #20")
	r.expect(complete, "## Unreleased\n#20\n## UNRELEASED\n## 1.0.0", "duplicate_section Unreleased")
	r.expect(complete, "## Unreleased\n#20", "missing_section 1.0.0")
	r.expect(complete, "## 1.0.0\n## 1.1.0\n#20")
}

func TestFromAndCompleteFrom(t *testing.T) {
	r := released(t)
	r.release("v1.1.0", "Add a cart (#20)")
	r.release("v1.2.0", "Add coupons (#21)")
	config := func(from, completeFrom string) releasenotes.Config {
		return releasenotes.Config{Page: notes, From: from, CompleteFrom: completeFrom}
	}

	report := r.expect(config("", ""), "## 1.2.0\n## 1.1.0")
	expectWords(t, report.String(), "from 1.1.0 on", "tickets were not asked for")
	r.expect(config("1.0.0", ""), "## 1.2.0\n## 1.1.0", "missing_section 1.0.0")
	r.expect(config("v1.2.0", ""), "## 1.2.0\n## 0.9.0")
	r.expect(config("", "1.2.0"), "## 1.2.0\n## 1.1.0", "missing_ticket 1.2.0 #21")
	r.expect(config("", "1.2.0"), "## 2.0.0", "missing_section 1.2.0")

	expectNothingToCheck(t, r.check(config("2.0.0", ""), "## 1.2.0"), "from is 2.0.0, above all releases", "1.2.0")
	expectNothingToCheck(t, r.check(config("2.0.0", "2.0.0"), "## Unreleased\n## 1.2.0"), "above all releases")
	expectNothingToCheck(t, r.check(config("", ""), "## 1.3.0"), "the page begins at 1.3.0")
}

func TestMonorepo(t *testing.T) {
	testbed.Slow(t, "it runs git many times")
	for _, tc := range []struct{ prefix, other, folder, page string }{
		{"api/v", "web/v", "api", "api/CHANGELOG.md"},
		{"api/", "v", "api", "docs/api/notes.md"},
		{"api-v", "web-v", "services/api", "services/api/docs/notes.md"},
		{"@acme/api@", "@acme/web@", "packages/api", "packages/api/CHANGELOG.md"},
	} {
		t.Run(tc.prefix, func(t *testing.T) {
			r := emptyRepo(t)
			r.release(tc.prefix+"1.0.0", "Start", tc.folder+"/main.go")
			r.release(tc.other+"5.0.0", "Restyle the shop (#20)", tc.folder+"-client/app.js")
			r.release(tc.prefix+"1.1.0", "Add a route (#21)", tc.folder+"/route.go", "web/app.js")

			c := releasenotes.Config{Page: tc.page, TagPrefix: tc.prefix, CompleteFrom: tc.prefix + "1.0.0"}
			r.expect(c, "## 1.1.0\n## 1.0.0", "missing_ticket 1.1.0 #21")
			report := r.expect(c, "## "+tc.prefix+"1.1.0\n#21\n## 1.0.0")
			expectEqual(t, report.Folder, tc.folder)
			expectWords(t, report.String(), "nothing in "+tc.folder+"/")

			c.Page = filepath.Base(tc.page)
			below := releasenotes.Check(t.Context(), filepath.Join(r.dir, filepath.Dir(tc.page)), c)
			expectEqual(t, below, report)
		})
	}
}

func TestPrefixAloneNarrowsNothing(t *testing.T) {
	for _, tc := range []struct{ name, otherTag, file, page string }{
		{"no other thing is released", "nightly", "shop/main.py", "shop/CHANGELOG.md"},
		{"the folder holds only notes", "v0.1.0", "main.py", "changes/shop/CHANGELOG.md"},
		{"the folder is documentation", "v0.1.0", "docs/shop/logo.png", "docs/shop/CHANGELOG.md"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := emptyRepo(t)
			r.release("shop-v1.0.0", "Start", tc.file)
			r.release(tc.otherTag, "Add a cart (#20)", "lib/cart.py")
			c := releasenotes.Config{Page: tc.page, TagPrefix: "shop-v", CompleteFrom: "1.0.0"}
			r.expect(c, next(""), lacks("#20")...)
		})
	}
}

func TestTagsThatAreNoReleases(t *testing.T) {
	r := emptyRepo(t)
	r.release("v1.0.0-rc.1", "Start")
	expectNothingToCheck(t, r.check(tagsOnly, "## 1.0.0"), "v1.0.0-rc.1 counts only if the page has it")
	r.git("tag", "api/v1.0.0")
	expectNothingToCheck(t, r.check(tagsOnly, "## 1.0.0"), "set tag_prefix to api/v")
	r.on("other", func() { r.release("v2.0.0", "Go elsewhere") })
	expectNothingToCheck(t, r.check(tagsOnly, "## 1.0.0"), "no release's tag is in the history of HEAD")
}
