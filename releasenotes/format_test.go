package releasenotes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

func TestFormats(t *testing.T) {
	slow(t)
	testbed.Slow(t, "it runs git many times")
	r := withTicket(t)
	id := r.git("rev-parse", "HEAD")
	for _, tc := range []struct {
		file, page    string // the page has the section 1.2.0 on line 5, with a place for a text
		names, others []string
	}{
		{
			"CHANGES.md", "# Changes\n\nAbout #7.\n\n## 1.2.0\n\n%s\n\n## 1.0.0\n",
			[]string{
				"{pr}`7`", "{issue}`6, 7`", "{gh-pr}`the fix <7>`",
				id[:7] + ": Totals.", "`" + id + "`", "[x](https://example.test/commit/" + id[:12] + ")",
			},
			[]string{
				"{pep}`7`", "{pr}`77`", "{pr}`acme/lib#7`",
				id[:6], id[:7] + "x", "https://example.test/compare/1234567..." + id[:7],
			},
		},
		{
			"CHANGES.rst",
			"=====\nNotes\n=====\n\nShop 1.2.0\n==========\n\n%s\n\n`1.0.0 <https://example.test>`_\n====\n",
			[]string{
				"-   Totals.\n\n    More. :issue:`7`",
				"Fixed\n~~~~~\n\n* :pr:`#7`",
				"`totals <https://example.test/pull/7>`__",
				".. note::\n\n   #7",
				"`Totals`_\n\n.. _totals: https://example.test/issues/7",
				"- Try::\n\n      code\n\n  See #7.",
				"Python 3.12\n^^^^^^^^^^^\n#7",
			},
			[]string{
				":rfc:`7`", ".. #7", "..\n   #7", ".. code-block:: c\n\n   #7", "Try::\n\n  #7",
				".. _#7: https://example.test/issues/7",
				"`acme/lib#7 <https://example.test/acme/lib/issues/7>`_", "Thanks\n======\n#7",
			},
		},
		{
			"CHANGELOG.adoc",
			"= Notes\n:issues: https://example.test/issues\n\n[[v1.2.0]]\n== 1.2.0 (2026-01-31)\n\n%s\n\n== 1.0.0\n",
			[]string{
				"Fixed::\n\n  * Totals (#7)", "=== Fixed\n* {issues}/7[totals]", "link:../pull/7[]",
				"----\n== 1.1.0\n----\n#7", "[NOTE]\n====\n#7\n====",
			},
			[]string{
				"// #7", "////\n#7\n////", "[source]\n----\n#7\n----", "....\n#7\n....",
				"https://example.test/acme/lib/issues/7[acme/lib#7]", "== Thanks\n#7",
			},
		},
		{
			"NEWS",
			"Shop NEWS\n\n* Noteworthy changes in release ?.? (????-??-??) [?]\n\n" +
				"* Noteworthy changes in release 1.2 (2026-01-31) [stable]\n\n%s\n\n" +
				"\f\nVersion 1.0 released in May\n",
			[]string{
				"** Bug fixes\n\n    Totals. [bug#7]", "* Upgrade to zlib 1.3.1\n* #7",
				"  Version 1.1 broke this. #7", "** cart: Totals (#7)",
			},
			[]string{"** Bug fixes\n\n  Totals. [bug#77]"},
		},
		{
			"CHANGES.txt", "Notes\n~~~~~\n\n\n1.2.0\n^^^^^\n\n%s\n\n1.0.0\n^^^^^\n",
			[]string{":pr:`7`"}, []string{".. #7"},
		},
		{"old.adoc", "Notes\n=====\n\n\n1.2.0\n-----\n\n%s\n\n1.0.0\n-----\n", []string{"#7"}, []string{"#77"}},
	} {
		t.Run(tc.file, func(t *testing.T) {
			c := releasenotes.Config{Page: tc.file, CompleteFrom: "1.0.0"}
			for _, text := range tc.names {
				page := strings.ReplaceAll(fmt.Sprintf(tc.page, text), "\n", "\r\n")
				if report := r.check(c, page); !report.Passed() {
					t.Errorf("%q does not name the change:\n%s", text, report)
				}
			}
			for _, text := range tc.others {
				report := r.check(c, fmt.Sprintf(tc.page, text))
				if f := report.Findings; len(f) != 1 || f[0].Ticket != "#7" || f[0].Line != 5 {
					t.Errorf("with %q, want #7 missing on line 5:\n%s", text, report)
				}
			}
		})
	}
}

func TestFindPage(t *testing.T) {
	r := &repo{t: t, dir: t.TempDir()}
	find := func() string {
		page, err := releasenotes.FindPage(r.dir)
		if err != nil {
			return err.Error()
		}
		return page
	}
	r.write("changes/1.feature.md", "")
	expectWords(t, find(), "no file has a usual name")
	r.write("docs/release-notes.adoc", "")
	expectEqual(t, find(), "docs/release-notes.adoc")
	r.write("NEWS", "")
	expectEqual(t, find(), "NEWS")
	r.write("Changelog.rst", "")
	expectWords(t, find(), "several files", "Changelog.rst, NEWS")
}
