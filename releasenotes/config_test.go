package releasenotes_test

import (
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

func TestWrittenAtRelease(t *testing.T) {
	c := withPaths("src")
	c.Written = releasenotes.AtRelease
	r := released(t)
	r.release("v1.1.0", "Add a cart (#20)")
	r.commit("Add coupons (#21)")
	r.commit("Show tax (#22)")
	r.commit("Explain tax (#23)", "docs/tax.md")

	for _, top := range []string{"", "## Unreleased\n"} {
		report := r.expect(c, top+"## 1.1.0\n#20\n## 1.0.0")
		expectEqual(t, report.Pending, 2)
		expectWords(t, report.Message, "names 1 of 1 ticket", "2 changes after the last tag")
	}
	r.expect(c, "## 1.1.0\n## 1.0.0", "missing_ticket 1.1.0 #20")
	report := r.expect(c, "## 1.2.0\n#21\n## 1.1.0\n#20\n## 1.0.0", "missing_ticket 1.2.0 #22")
	expectEqual(t, report.Pending, 0)
}

func TestExcept(t *testing.T) {
	r := released(t)
	r.release("v1.1.0", "Add a cart (#20)")
	r.commit("Add coupons (#21)\n\nFixes #3")
	r.commit("PROJ-7: show tax")
	r.release("v1.2.0", "Round the totals (#210)")
	const page = "## 1.2.0\n- Much.\n## 1.0.5\n- More.\n## 1.0.0"
	except := func(entries ...string) releasenotes.Config {
		return releasenotes.Config{Page: notes, CompleteFrom: "1.0.0", TicketPattern: `PROJ-\d+`, Except: entries}
	}

	report := r.expect(except("v1.1.0", "1.0.5", "#21", "PROJ-7"), page, "missing_ticket 1.2.0 #210")
	expectEqual(t, report.Excepted, 4)
	expectEqual(t, report.Warnings, nil)

	report = r.expect(except("1.2", "1.1.0", "1.0.5", "1.0.0", "#2"), page)
	expectWords(t, report.Message, "names every ticket that it must", "except excuses 5 findings")
	expectEqual(t, len(report.Warnings), 2)
	expectWords(t, report.String(), "1.0.0 in except excuses nothing", "#2 in except excuses nothing")

	// A ticket does not stand for the section that lacks it.
	report = r.expect(except("1.2.0", "1.0.5", "#20"), page, "missing_section 1.1.0")
	expectEqual(t, strings.Contains(report.Findings[0].Message, "#20"), false)
}

func TestInvalidPathsWrittenFragmentsAndExcept(t *testing.T) {
	c := releasenotes.Config{
		Page: notes, Paths: []string{"src", "!", "/src", `src\lib`, "src/[a"}, Written: "later", Fragments: "/changes",
		Except: []string{"1.0.0", "#1", "1323", "#1 #2", "2.x", "PROJ-7", ""},
	}
	counts := map[string]int{}
	for _, problem := range c.Validate() {
		counts[problem.Key]++
	}
	expectEqual(t, counts, map[string]int{"paths": 4, "written": 1, "fragments": 1, "except": 5})
}

func TestBracketsInIgnorePatterns(t *testing.T) {
	slow(t)
	testbed.Slow(t, "it runs git many times")
	r := released(t)
	r.commit("Round 3 totals: one.x at a time (#20)")
	r.commit("Tidy [no.notes] [pre-commit.ci] [ci/skip] [skip:notes] " +
		"[3.x] [1.0] [v2] [übrig] [x] [a-z] [no notes!] (#21)")

	c := complete
	for _, text := range []string{
		"[no.notes]", "[pre-commit.ci]", "[ci/skip]", "[skip:notes]",
		"[3.x]", "[1.0]", "[v2]", "[übrig]", "[x]", "[a-z]", "[no notes!]",
		"^.*[no.notes]", "[no.notes]|[other.label]",
	} {
		c.IgnoreSubjects = []string{text}
		r.expect(c, next(""), lacks("#20")...)
	}
	for _, expr := range []string{
		"^[Rr]ound", "^Round [0-9]", "totals[(:]", "^[^T]",
		`^R[\w.]`, "^[A-S][a-z0-9_]+ ", "^R[[:alpha:]]", "^[Ro.und]+ 3",
	} {
		c.IgnoreSubjects = []string{expr}
		r.expect(c, next(""), lacks("#21")...)
	}
}
