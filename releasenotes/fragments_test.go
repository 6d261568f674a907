package releasenotes_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

const (
	noUnreleased = "## 1.0.0\n- The first release.\n"
	towncrier    = "[tool.towncrier]\ndirectory = 'changes/'\n"
)

func changeset(text string) string { return "---\n\"@acme/shop\": patch\n---\n\n" + text + "\n" }

func TestWhereFragmentsAreFound(t *testing.T) {
	slow(t)
	r := released(t)
	for _, tc := range []struct{ file, text, setting, want string }{
		{"pyproject.toml", towncrier, "", "changes"},
		{"pyproject.toml", "\ufeff[tool]\r\ntowncrier = {directory = \"news\"}\r\n", "", "news"},
		{"towncrier.toml", "[tool.towncrier]\npackage = 'shop'\npackage_dir = 'src'", "", "src/shop/newsfragments"},
		{"towncrier.toml", "[tool.towncrier]", "", "newsfragments"},
		{"pyproject.toml", "[project]\ndependencies = ['towncrier']", "", ""},
		{".changeset/config.json", "{}", "", ".changeset"},
		{"pyproject.toml", towncrier, releasenotes.NoFragments, ""},
		{"pyproject.toml", "[tool.towncrier", "notes.d", "notes.d"},
	} {
		r.write(tc.file, tc.text)
		c := releasenotes.Config{Page: "docs/" + notes, Fragments: tc.setting}
		expectEqual(t, r.expect(c, noUnreleased).Fragments, tc.want)
		must(t, os.Remove(filepath.Join(r.dir, tc.file)))
	}
	r.write("pyproject.toml", "[tool.towncrier")
	expectNothingToCheck(t, r.check(complete, noUnreleased), "pyproject.toml", "set fragments")
	for _, folder := range []string{".", "../changes"} {
		c := releasenotes.Config{Page: notes, Fragments: folder}
		expectNothingToCheck(t, r.check(c, noUnreleased), "no folder inside the repository")
	}
}

func TestTowncrier(t *testing.T) {
	r := released(t)
	r.write("pyproject.toml", towncrier)
	r.commitText("Add a cart (#20)", "changes/5.feature.md", "A cart holds the goods.")
	r.commitText("Add coupons (#21)", "changes/api/+coupons.feature.md", "Coupons are accepted.")
	r.commitText("Show tax (#22)\n\nFixes #6",
		"changes/README.md", "Name the file like #22.",
		"changes/5.feature.md", "A cart holds all goods.")

	report := r.expect(complete, noUnreleased, "unreleased Unreleased #6")
	expectWords(t, report.String(), "read from changes/", "changes/6.TYPE")
	for name, text := range map[string]string{
		"6.bugfix.1.rst": "", "22.misc": "", "gh-22.md": "", "22-tax.yml": "", "tax.md": "Tax (#6).",
	} {
		r.write("changes/"+name, text)
		expectWords(t, r.expect(complete, noUnreleased).Message, "fragments name 3 unreleased tickets")
		must(t, os.Remove(filepath.Join(r.dir, "changes", name)))
	}
	r.write("changes/60.bugfix.md", "Tax.")
	must(t, os.Remove(filepath.Join(r.dir, "changes/api/+coupons.feature.md")))
	r.expect(complete, noUnreleased, "unreleased Unreleased #21", "unreleased Unreleased #6")

	// At the release the fragments become the section, and those that are left stand for nothing.
	r.git("tag", "v1.1.0")
	r.write("changes/6.bugfix.md", "Tax.")
	r.expect(complete, "## 1.1.0\n- A basket. #5\n- Coupons are accepted.\n- Tax. #6\n"+noUnreleased)
	r.expect(complete, "## 1.1.0\n- Other things.\n"+noUnreleased,
		"missing_ticket 1.1.0 #20", "missing_ticket 1.1.0 #21", "missing_ticket 1.1.0 #6")
}

func TestChangesets(t *testing.T) {
	r := released(t)
	r.commitOnly("Set up changesets", ".changeset/config.json", "{}", notes, noUnreleased)
	r.on("cart", func() {
		r.commitText("Add a cart", ".changeset/calm-rivers.md", changeset("A cart holds the goods."))
	})
	r.merge("cart")
	r.commitText("Add coupons (#21)", ".changeset/red-hats.md", changeset("A cart holds the coupons."))
	r.commitText("Rename a variable (#22)", ".changeset/no-news.md", "---\n---\n")
	r.expect(complete, noUnreleased)

	r.commit("Show tax (#23)")
	printed := r.expect(complete, noUnreleased, "unreleased Unreleased #23").String()
	expectWords(t, printed, "as a changeset in .changeset/")

	const page = "## 1.1.0\n- A cart holds the goods.\n- Tax (#23).\n"
	r.git("rm", "-q", ".changeset/*.md")
	r.commitText("Version Packages (#24)", notes, page+"- A cart holds the coupons.\n"+noUnreleased)
	r.expect(complete, page+"- A cart holds the coupons.\n"+noUnreleased)
	r.expect(complete, page+noUnreleased, "missing_ticket 1.1.0 #21")
}
