package releasenotes_test

import (
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// offers gives the setting that each finding offers, or "".
func offers(report releasenotes.Report) []string {
	var settings []string
	for _, f := range report.Findings {
		_, setting, _ := strings.Cut(f.Message, ", set ")
		settings = append(settings, setting)
	}
	return settings
}

func TestFindingsOfferTheSettingThatFits(t *testing.T) {
	r := released(t)
	r.commit("Add a cart (#20)", "src/cart.c", "docs/cart.md")
	r.commit("Bump yaml (#21)")
	r.git("commit", "-q", "--amend", "--no-edit", "--author", "renovate[bot] <bot@example.test>")
	r.commit("chore(deps): tidy (#22)")
	r.commit("Explain the cart (#23)", "docs/cart.md", "README.md")
	expectEqual(t, offers(r.check(complete, next(""))), []string{"", "ignore: ['[bot]']", "ignore: ['^chore']", ""})

	r.commit("Cache the build (#24)", ".github/workflows/ci.yml")
	r.commit("Ignore the build (#25)", ".gitignore")
	const paths = "paths: ['!*.md', '!.*', '!.github', '!docs']"
	expectEqual(t, offers(r.check(complete, next("")))[3:], []string{paths, paths, paths})

	c := withPaths("!*.md", "!.*", "!.github", "!docs")
	c.IgnoreSubjects, c.IgnoreAuthors = []string{"^chore"}, []string{"[bot]"}
	r.expect(c, next(""), lacks("#20")...)
}

func TestGeneratedPageIsOfferedAtRelease(t *testing.T) {
	r := released(t)
	r.commit("Add a cart (#20)")
	atRelease := []string{"written: at-release"}
	expectEqual(t, offers(r.check(complete, noUnreleased)), []string{""})
	const linksToCommit = "## 1.0.0\n- Start ([4577b76](https://example.test/acme/shop/commit/4577b76))"
	expectEqual(t, offers(r.check(complete, linksToCommit)), atRelease)

	r.write("cliff.toml", "")
	expectEqual(t, offers(r.check(complete, noUnreleased)), atRelease)
	expectEqual(t, offers(r.check(complete, next("- Written by hand."))), []string{""})
}
