package releasenotes_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// withTicket gives a repository whose release 1.2.0 has to name #7.
func withTicket(t *testing.T) *repo {
	r := released(t)
	r.release("v1.2.0", "Fix totals (#7)")
	return r
}

func TestHeadingsThatNameAVersion(t *testing.T) {
	testbed.Slow(t, "it runs git many times")
	r := withTicket(t)
	for _, heading := range []string{
		"## 1.2.0", "## v1.2.0", "## [1.2.0] - 2026-01-31", "# [v1.2.0](https://example.test/compare/v1.0.0...v1.2.0)",
		"Name 1.2.0 (2026-01-31)\n---", "Name 1.2.0 (January 31, 2026)\n===",
		"###### 1.2.0 ##", "## **V1.2.0**", "## `1.2.0`", `## <a name="1.2.0"></a>1.2.0`, `## \[1.2.0\]`,
		"## Version 1.2.0", "## 🎉 1.2.0 — Carts", "## What's new in 1.2.0", "## Name\u00a01.2.0",
		"## 2026-01-31: 1.2.0", "## 31.01.2026 – 1.2.0", "## 1.2.0 / 2026-01-31", "## 1.2.0+build.5", "## 1.2",
		"## [1.2.0/0.9.0] 2026-01-31", "## v1.2 API changes",
	} {
		t.Run(heading, func(t *testing.T) {
			expectFindings(t, r.check(complete, "# Notes\n\n"+heading+"\n\n- #7\n\n## 1.0.0\n"))
		})
	}
	for _, heading := range []string{"## Unreleased", "## [unreleased]", "# UNRELEASED", "Unreleased changes\n---"} {
		report := r.expect(complete, heading+"\n## 1.2.0\n#7\n## 1.0.0")
		expectEqual(t, report.Sections[0].Range, "v1.2.0..HEAD")
	}
}

func TestHeadingsThatNameNoVersion(t *testing.T) {
	testbed.Slow(t, "it runs git many times")
	r := withTicket(t)
	for _, heading := range []string{
		"## 1.2.x", "## 1.2.0.4.5", "## Upgrading from 1.2.0", "## 1.2 Introduction", "## web/v1.2.0", "##", "1.2.0",
		"```\n## 1.2.0\n```", "    ## 1.2.0", "<!--\n## 1.2.0\n-->", "> ## 1.2.0", "---\ntitle: Release 1.2.0\n---",
	} {
		t.Run(heading, func(t *testing.T) {
			expectFindings(t, r.check(complete, heading+"\n\n- #7\n\n## 1.0.0\n"), "missing_section 1.2.0")
		})
	}
}

func TestSpellingsMixedOnOnePage(t *testing.T) {
	r := withTicket(t)
	r.expect(complete, "# [v1.3.0](link)\n\nName 1.2.0 (date)\n---\n#7\n\n### 1.0.0")
	r.expect(complete, "## 1.2\n### 1.2.0\n#7\n## 1.0\n### 1.0.0")
}

func TestWhatNamesATicket(t *testing.T) {
	r := withTicket(t)
	for _, text := range []string{
		"#7", "(si#7).", `\#7`, "**#7**", "`#7`", "#6/#7", "si#6/si#7", "修正#7を", "&#35;7", "| a |\n|---|\n| #7 |",
		"[totals](https://example.test/acme/shop/pull/7)", "https://example.test/acme/shop/issues/7#issuecomment-1",
		"<https://example.test/acme/shop/pull/7/files>", "[totals][ref]\n\n[ref]: ../../issues/7",
		`<a href="https://example.test/acme/shop/pull/7">totals</a>`, "<details><summary>#7</summary></details>",
		"### Fixed\n#7", "## What's Changed\n#7", "## Bug Fixes\n#7", "### Go 1.22.0\n#7",
		"### 1.2.0 migration guide\n#7", "### Unreleased features\n#7", "<!-- note --> #7",
	} {
		t.Run(text, func(t *testing.T) {
			expectFindings(t, r.check(complete, "## 1.2.0\n\n"+text+"\n\n## 1.0.0\n"))
		})
	}
}

func TestWhatDoesNotNameATicket(t *testing.T) {
	testbed.Slow(t, "it runs git many times")
	r := withTicket(t)
	for _, text := range []string{
		"#77", "#17", "7", "#7a7a7a", "#007", "&#7;", "C#7",
		"acme/lib#7", `acme/lib\#7`, "https://example.test/guide/#7",
		"[acme/lib#7](https://example.test/acme/lib/issues/7)", "[step](#7)", "https://example.test/acme/shop/pull/77",
		"```\n#7\n```", "~~~\n#7\n~~~", "    #7", "- item\n\n  ```\n  #7\n  ```", "<pre>\n#7\n</pre>",
		"<!-- #7 -->", "text <!-- #7 -->", "<!--\n\n#7\n\n-->", "<div>\n<!-- #7 -->\n</div>",
		`<font color="#7">x</font>`, "[#7]: https://example.test/acme/shop/issues/7",
		"## Known issues\n#7", "## 1.1.x\n#7", "# Appendix\n#7", "## 1.0.0\n#7",
	} {
		t.Run(text, func(t *testing.T) {
			expectFindings(t, r.check(completeFrom("1.2.0"), "#7\n\n## 1.2.0\n\n"+text+"\n"), "missing_ticket 1.2.0 #7")
		})
	}
}

func TestLineEndsAndByteOrderMarks(t *testing.T) {
	r := withTicket(t)
	const page = "Unreleased\n---\n\n```\n#7\n```\n\n## 1.2.0\n\n## 1.0.0\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(page)
	must(t, err)

	want := r.expect(complete, page, "missing_ticket 1.2.0 #7")
	expectEqual(t, want.Findings[0].Line, 8)
	for _, saved := range []string{
		strings.ReplaceAll(page, "\n", "\r\n"), strings.ReplaceAll(page, "\n", "\r"), "\ufeff" + page, utf16,
	} {
		expectEqual(t, r.check(complete, saved), want)
	}
	expectEqual(t, r.check(complete, "---\ntitle: Notes\n---\n"+page).Findings[0].Line, 11)
}
