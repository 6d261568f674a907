package releasenotes_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

const (
	rounded = "- Totals are rounded in the shopping cart.\n"
	taxed   = "- Totals are taxed in the shopping cart.\n"
)

func TestEntryWithNoNumberMustStay(t *testing.T) {
	testbed.Slow(t, "it runs git many times")
	r := released(t)
	r.commitOnly("Begin the notes", notes, next(""))
	r.commitText("Round the totals (#20)", notes, next(rounded))
	r.on("tax", func() { r.commitText("Add tax", notes, next(rounded+taxed)) })
	r.mergePull(21, "tax")

	for _, kept := range []string{
		rounded,
		"* Totals are **rounded**\n  in the shopping cart\n",
		"- The cart now shows rounded totals.\n",
		"### Fixed\n\n- Shop:\n  " + rounded,
	} {
		r.expect(complete, next(taxed+kept))
	}
	report := r.expect(complete, next(taxed), lacks("#20")...)
	expectWords(t, report.Findings[0].Message,
		`the entry that it wrote, "Totals are rounded in the shopping cart.", is not there`)
	r.expect(complete, next(rounded), lacks("#21")...)
	r.expect(complete, next(taxed+"<!--\n"+rounded+"-->"), lacks("#20")...)
	r.expect(complete, next(taxed)+rounded, lacks("#20")...)

	const reworded = "- Totals in the cart are rounded to cents.\n"
	r.commitOnly("Reword the notes", notes, next(reworded+taxed))
	r.expect(complete, next(reworded+taxed))
	r.git("tag", "v1.1.0")
	r.expect(complete, "## 1.1.0\n"+reworded+taxed+"## 1.0.0")
	r.expect(complete, "## 1.1.0\n"+taxed+"## 1.0.0", "missing_ticket 1.1.0 #20")
}

func TestEditsThatAreNoEntry(t *testing.T) {
	slow(t)
	testbed.Slow(t, "it runs git many times")
	for name, page := range map[string]string{
		"under a tagged release": next(rounded) + taxed,
		"wrapping another entry": next("- Totals are rounded\n  in the shopping cart.\n"),
		"a comment":              next(rounded + "\n<!-- Add entries above. -->"),
		"a group":                next(rounded + "\n### Fixed"),
		"a deletion":             next(""),
	} {
		t.Run(name, func(t *testing.T) {
			r := released(t)
			r.commitOnly("Begin the notes", notes, next(rounded))
			r.commitText("Add tax (#21)", notes, page)
			r.expect(complete, page, lacks("#21")...)
		})
	}
}

func TestReleaseCommitNeedsNoEntry(t *testing.T) {
	slow(t)
	for name, tc := range map[string]struct{ file, before, after string }{
		"it numbers the section": {notes, next(rounded), "## Unreleased\n\n## 1.1.0\n\n" + rounded + "\n\n## 1.0.0\n"},
		"it keeps the underline": {
			"NEWS.rst", "Unreleased\n----------\n\n" + rounded, "Shop 1.1.0\n----------\n\n" + rounded,
		},
		"it dates the section": {
			notes, "## 1.1.0\n\nUnreleased\n\n" + rounded, "## 1.1.0\n\nReleased 2026-01-31\n\n" + rounded,
		},
		"it writes the section": {notes, "## 1.0.0\n", "## 1.1.0\n" + rounded + "## 1.0.0\n"},
	} {
		t.Run(name, func(t *testing.T) {
			r := released(t)
			r.commitOnly("Begin the notes", tc.file, tc.before)
			r.commitText("Release 1.1.0 (#30)", tc.file, tc.after)
			r.git("tag", "v1.1.0")
			r.expect(releasenotes.Config{Page: tc.file, CompleteFrom: "1.1.0"}, tc.after)
		})
	}
}

func TestEntriesOnPagesAsEditorsSaveThem(t *testing.T) {
	slow(t)
	for name, save := range map[string]func(string) string{
		"CRLF and a BOM": func(page string) string { return "\ufeff" + strings.ReplaceAll(page, "\n", "\r\n") },
		"UTF-16": func(page string) string {
			saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(page)
			must(t, err)
			return saved
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := released(t)
			r.commitOnly("Begin the notes", notes, save(next("")))
			r.commitText("Round the totals (#20)", notes, save(next(rounded)))
			r.expect(complete, save(next(rounded)))
			r.expect(complete, save(next("")), lacks("#20")...)
		})
	}
}

func TestEntryRemovedFromARelease(t *testing.T) {
	const coupons, cart = "- Coupons are accepted (#20).\n", "- A basket holds the goods (#20).\n"
	page := func(entries string) string { return "## 1.1.0\n" + entries + "\n" + noUnreleased }
	r := released(t)
	r.commit("Add coupons (#20)")
	r.commitText("Release", notes, page(rounded+taxed+coupons+cart))
	r.git("tag", "v1.1.0")

	report := r.expect(complete, page(taxed+coupons+cart), "removed_entry 1.1.0")
	expectWords(t, report.Findings[0].Message, "Totals are rounded", "at v1.1.0", "except: ['1.1.0']")
	r.expect(complete, page(rounded+taxed+coupons), "removed_entry 1.1.0")
	r.expect(complete, page(rounded+taxed), "missing_ticket 1.1.0 #20")

	r.expect(complete, page("- Something quite different.\n"+taxed+coupons+cart))
	r.expect(complete, page("- Totals are rounded and taxed in the cart.\n"+coupons+cart))
	r.expect(complete, page(taxed+coupons+cart)+rounded)
	r.expect(complete, "## Unreleased\n"+rounded+page(taxed+coupons+cart), "removed_entry 1.1.0")
	r.expect(tagsOnly, page(cart))
	for _, entry := range []string{"1.1.0", "#20"} {
		c := complete
		c.Except = []string{entry}
		expectEqual(t, r.expect(c, page(rounded+taxed+coupons)).Excepted, 1)
	}
}

func TestEmptySection(t *testing.T) {
	r := released(t)
	r.release("v1.1.0", "Round the totals")
	r.release("v1.2.0", "Explain the totals", "docs/totals.md")

	for _, nothing := range []string{"", "### Fixed\n", "<!-- To do. -->\n", "Released 2026-01-31\n", "-\n"} {
		r.expect(withPaths("src"), "## Unreleased\n## 1.2.0\n## 1.1.0\n"+nothing+"\n## 1.0.0", "empty_section 1.1.0")
	}
	r.expect(complete, "## 1.2.0\n## 1.1.0\nRounding.\n## 1.0.0", "empty_section 1.2.0")
	r.expect(tagsOnly, "## 1.2.0\n## 1.1.0\n## 1.0.0")
	c := complete
	c.IgnoreSubjects = []string{"totals"}
	r.expect(c, "## 1.2.0\n## 1.1.0\n## 1.0.0")
}

func TestOldestSectionsRemoved(t *testing.T) {
	r := released(t)
	r.release("v1.1.0", "Add a cart")
	r.release("v1.2.0", "Add coupons")
	r.commitText("Show tax", notes, "## 1.3.0\n## 1.2.0\n## 1.1.0\n")
	r.git("tag", "v1.3.0")

	report := r.expect(tagsOnly, "## 1.3.0\n", "missing_section 1.2.0", "missing_section 1.1.0")
	expectWords(t, report.Findings[0].Message, "the page had it at v1.3.0", "from: 1.3.0")
	r.expect(releasenotes.Config{Page: notes, From: "1.3.0"}, "## 1.3.0\n")
}

func TestPartialCloneThatCannotFetchIsRed(t *testing.T) {
	slow(t)
	r := emptyRepo(t)
	r.commitText("Start", notes, next(""))
	r.git("tag", "v1.0.0")
	r.commitText("Round the totals (#20)", notes, next(rounded))
	r.git("config", "uploadpack.allowFilter", "true")
	online, offline := r.clone("--filter=blob:none", "--no-checkout"), r.clone("--filter=blob:none", "--no-checkout")
	online.expect(complete, next(""), lacks("#20")...)

	must(t, os.RemoveAll(r.dir))
	expectNothingToCheck(t, offline.check(complete, next(rounded)), "partial clone", "sparse-checkout")
}
