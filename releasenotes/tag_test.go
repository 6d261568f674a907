package releasenotes_test

import (
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// tagged gives a repository with one commit for each word, which holds that commit's tags with commas between.
func tagged(t *testing.T, words string) *repo {
	var im importer
	var parents []int
	for tags := range strings.FieldsSeq(words) {
		parents = []int{im.commit("Work", parents...)}
		for name := range strings.SplitSeq(tags, ",") {
			im.tag(name, parents[0])
		}
	}
	return im.repo(t)
}

func headings(versions string) string { return "## " + strings.ReplaceAll(versions, " ", "\n## ") }

func TestWhichTagsAreReleases(t *testing.T) {
	for _, tc := range []struct {
		tags, sections string
		want, skipped  []string
	}{
		{"v1.0.0 v1.0.0.1 v1.1.0", "1.1.0 1.0.0", []string{"missing_section 1.0.0.1"}, nil},
		{"v1.0 v1.1 v1.2.0,v1.2,v1", "1.2.0 1.0", []string{"missing_section 1.1"}, nil},
		{"0.9 1.0.0 1.2.1,1.2", "1.2.1 1.2.0 1.0.0 0.9.0", []string{"untagged_section 1.2.0"}, nil},
		{"v1.0.0 v1.1", "1.0.0", nil, []string{"v1.1"}},
		{
			"0.9.0 1.0a1 1.0.0rc1 1.0.0 1.0.post1", "1.0.0 1.0.0-rc.1 1.0b1 0.9.0",
			[]string{"untagged_section 1.0b1"}, []string{"1.0.post1", "1.0a1"},
		},
		{"2025.12.0 2026.01.0 2026.10.0", "2026.10.0 2025.12.0", []string{"missing_section 2026.01.0"}, nil},
		{"2025-12-24 2026-01-09 2026-01-31", "2026-01-31 2025-12-24", []string{"missing_section 2026-01-09"}, nil},
		{"v1.0.0 20260131", "2026-01-31 1.0.0", nil, []string{"20260131"}},
	} {
		t.Run(tc.tags, func(t *testing.T) {
			report := tagged(t, tc.tags).expect(tagsOnly, headings(tc.sections), tc.want...)
			expectEqual(t, report.SkippedTags, tc.skipped)
			expectEqual(t, report.Warnings, nil)
			expectWords(t, report.String(), tc.skipped...)
		})
	}
}

func TestUnreadableTagsAreNamed(t *testing.T) {
	r := tagged(t, "v0.9.Final v1.0.0,v1,v1.x,nightly,web/v1.2.3.4.5 v1.1.0.Final v1.2.3.4.5 v1_3_0 v2 1.4.0")
	report := r.expect(releasenotes.Config{Page: notes, TagPrefix: "v"}, "## 1.0.0")
	expectEqual(t, len(report.Warnings), 1)
	expectWords(t, report.String(), "5 tags not checked", ": 1.4.0, v1.1.0.Final, v1.2.3.4.5, v1_3_0, v2.")

	unreadable := tagged(t, "v5.3.0.Final")
	expectNothingToCheck(t, unreadable.check(tagsOnly, "## 5.3.0"), "no version can be read in v5.3.0.Final")
}

func TestPrefixThatIsOffered(t *testing.T) {
	slow(t)
	for _, tc := range []struct{ tags, page, prefix, want string }{
		{"api/v1.0.0 web/v4.0.0", notes, "", "set tag_prefix to api/v;"},
		{"api/v1.0.0,web/v1.0.0", "api/" + notes, "", "set tag_prefix to api/v;"},
		{"log4j-1.0.0.0", notes, "", "set tag_prefix to log4j-;"},
		{"shop-1.0", notes, "", "set tag_prefix to shop-;"},
		{"1.0.0", notes, "v", "if 1.0.0 is one, remove tag_prefix"},
		{"v1.0.0", notes, "shop-", "set tag_prefix to v;"},
	} {
		c := releasenotes.Config{Page: tc.page, TagPrefix: tc.prefix}
		expectNothingToCheck(t, tagged(t, tc.tags).check(c, "## 1.0.0"), tc.want)
	}
	report := tagged(t, "api/v1.0.0 api/v1.1.0 v3.0.0").check(tagsOnly, headings("1.1.0 1.0.0"))
	expectWords(t, report.String(), "1.1.0 has a section but no tag", "set tag_prefix to api/v")
}

func TestSectionsThatMayLackATag(t *testing.T) {
	r := released(t)
	r.commit("Add a cart (#20)")
	r.release("v1.0.2", "Add coupons (#21)")
	r.commit("Show tax (#22)")
	page := func(top, mark string) string {
		return top + "\n## 1.0.2\n#21\n## [1.0.1] - 2026-01-31" + mark + "\n#20\n## 1.0.0"
	}

	r.expect(complete, page("## Unreleased\n#22", ""), "missing_ticket 1.0.2 #20", "untagged_section 1.0.1")
	r.expect(complete, page("## Unreleased\n#22", " [YANKED]"))
	r.expect(complete, page("## Unreleased\n## 1.0.3 (yanked)\n#22", " [YANKED]"))
	r.expect(complete, page("## 1.1.0\n## 1.0.3\n\nUnreleased\n\n#22", " [YANKED]"))
	c := complete
	c.Except = []string{"1.0.1"}
	expectEqual(t, len(r.expect(c, page("## Unreleased\n#22", "")).Sections), 4)
}

func TestRepeatedSectionBelowFrom(t *testing.T) {
	r := tagged(t, "v1.0.0 v2.0.0")
	r.expect(tagsOnly, headings("2.0.0 1.0.0 1.0"), "duplicate_section 1.0")
	r.expect(releasenotes.Config{Page: notes, From: "2.0.0"}, headings("2.0.0 1.0.0 1.0"))
}
