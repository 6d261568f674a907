package releasenotes_test

import (
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// next gives a page whose Unreleased section holds the text.
func next(text string) string { return "## Unreleased\n\n" + text + "\n\n## 1.0.0\n" }

// lacks gives the findings of an Unreleased section that lacks the tickets.
func lacks(tickets ...string) []string {
	var findings []string
	for _, ticket := range tickets {
		findings = append(findings, "missing_ticket Unreleased "+ticket)
	}
	return findings
}

func TestMergeHistory(t *testing.T) {
	r := released(t)
	r.branch("cart", "Add a cart (si#12)", "Test the cart\n\nFixes #13\nSee #99")
	r.branch("typo", "Fix a typo", "Work around acme/lib#5")
	r.mergePull(20, "cart")
	r.mergePull(21, "typo")
	r.commit("Tidy")

	report := r.expect(complete, next(""), lacks("si#12", "#13", "#21")...)
	expectEqual(t, report.Sections[0], releasenotes.Section{
		Version: "Unreleased", Line: 1, Range: "v1.0.0..HEAD", Checked: true, Changes: 2, Tickets: 3, Unnumbered: 1,
	})
	first := report.Findings[0]
	expectEqual(t, first, releasenotes.Finding{
		Kind: releasenotes.KindMissingTicket, Line: 1, Version: "Unreleased", Ticket: "si#12",
		Commit: r.git("rev-parse", "cart~"), Subject: "Add a cart (si#12)", Message: first.Message,
	})
	expectWords(t, first.Message, "add si#12 to Unreleased", "Add a cart (si#12)")
	expectWords(t, report.Findings[2].Message,
		"Title of typo", "as its pull request because its commits name no ticket")

	r.expect(complete, next("#12, #13, #21"))
	r.expect(complete, next("#20, #21"))

	strict := complete
	strict.TicketPattern = `si#\d+`
	report = r.expect(strict, next("#20, #21"), lacks("si#12")...)
	expectWords(t, report.Findings[0].Message, "#20, is not enough")
	r.expect(strict, next("#12, #20, #21"))
}

func TestSquashHistory(t *testing.T) {
	r := released(t)
	r.commit("Add a cart (#20)")
	r.commit("Fix totals (#3) (#21)")
	r.commit("Add coupons (#22)\n\n* Parse codes, si#4\n\n* Test them\n\n" +
		"Closes: #5, #6 and #7. Like #99.\n\n* a list\n* about #98")

	r.expect(complete, next(""), lacks("#20", "#3", "#5", "#6", "#7", "si#4")...)
	r.expect(complete, next("#20 #21 #22"))
	r.expect(complete, next("#20 #3 #4 #5 #6 #7"))

	r.commit("resolves #8 show tax (PR #23)")
	r.expect(complete, next("#20 #21 #22"), lacks("#8")...)
	r.expect(complete, next("#20 #21 #22 #8"))
}

func TestRebaseHistory(t *testing.T) {
	r := released(t)
	r.branch("cart", "PROJ-7: add a cart", "Test the cart", "Round totals\n\nresolves PROJ-8", "Fix #9", "Fix #9 again")
	r.commit("Tidy")
	r.on("cart", func() { r.git("rebase", "-q", "main") })
	r.git("merge", "-q", "--ff-only", "cart")

	c := complete
	c.TicketPattern = `PROJ-\d+`
	r.expect(c, next("PROJ-77, XPROJ-8"), lacks("PROJ-7", "PROJ-8", "#9")...)
	report := r.expect(c, next("PROJ-7, [totals](https://tracker.test/browse/PROJ-8), #9"))
	expectEqual(t, report.Sections[0], releasenotes.Section{
		Version: "Unreleased", Line: 1, Range: "v1.0.0..HEAD", Checked: true,
		Changes: 4, Tickets: 3, Named: 3, Unnumbered: 2,
	})
	expectWords(t, report.Message, "3 commits had no number to check")
}

func TestLongLivedBranchIsTheChangesThatItCarries(t *testing.T) {
	testbed.Slow(t, "it runs git many times")
	for name, land := range map[string]func(*repo){
		"by a plain merge":     func(r *repo) { r.merge("develop") },
		"by a pull request":    func(r *repo) { r.mergePull(30, "develop") },
		"by a temporary merge": func(r *repo) { r.tryMerge("develop") },
		"under another name": func(r *repo) {
			r.git("branch", "sprint", "develop")
			r.mergePull(30, "sprint")
		},
		"through a release branch": func(r *repo) {
			r.on("develop", func() { r.branch("release/1.1.0", "Raise the version") })
			r.mergePull(30, "release/1.1.0")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := released(t)
			r.on("develop", func() {
				r.branch("cart", "Add a cart")
				r.mergePull(20, "cart")
				r.commit("Add coupons (#21)")
			})
			land(r)
			r.expect(complete, next("#30"), lacks("#20", "#21")...)
			report := r.expect(complete, next("#20 #21"))
			expectEqual(t, report.Sections[0].Changes, 2)
		})
	}
}

func TestGitFlowOverTwoReleases(t *testing.T) {
	r := released(t)
	for i, version := range []string{"v1.1.0", "v1.2.0"} {
		r.on("develop", func() {
			r.branch("for-"+version, "Add a feature")
			r.mergePull(20+i, "for-"+version)
		})
		r.mergePull(30+i, "develop")
		r.git("tag", version)
		r.on("develop", func() { r.mergePull(40+i, "main") })
	}
	r.git("switch", "-q", "develop")
	r.expect(complete, "## 1.2.0\n#20\n## 1.1.0\n#21\n## 1.0.0", "missing_ticket 1.2.0 #21", "missing_ticket 1.1.0 #20")
	r.expect(complete, "## 1.2.0\n#21\n## 1.1.0\n#20\n## 1.0.0")
}

func TestBackMergeIsNoChange(t *testing.T) {
	r := released(t)
	r.branch("si#77-cart", "Add a cart")
	r.commit("Fix totals (#20)")
	r.on("si#77-cart", func() {
		r.merge("main")
		report := r.expect(complete, next(""), lacks("#20")...)
		expectEqual(t, report.Sections[0].Changes, 1)
	})
	r.mergePull(21, "si#77-cart")

	r.expect(complete, next("#21"), lacks("#20")...)
	report := r.expect(complete, next("#20 #21"))
	expectEqual(t, report.Sections[0].Changes, 2)
}

func TestPullRequestFromTheMainBranchOfAFork(t *testing.T) {
	r := released(t)
	r.branch("fork", "Add a cart")
	r.git("merge", "-q", "--no-ff", "-m", "Merge pull request #20 from contributor/main", "fork")
	r.expect(complete, next(""), lacks("#20")...)
}

func TestSubjectsOfMerges(t *testing.T) {
	testbed.Slow(t, "it runs git many times")
	for subject, ticket := range map[string]string{
		"Add a cart (#20)":    "#20",
		"Add a cart (PR #20)": "#20",
		"Merge pull request 'Add a cart' (#20) from cart into main": "#20",
		"Merged in cart (pull request #20)":                         "#20",
		"Merge branch 'cart' into 'main'\n\nCloses #4":              "#4",
		"merge: the cart, si#4":                                     "si#4",
	} {
		r := released(t)
		r.branch("cart", "Add a cart")
		r.git("merge", "-q", "--no-ff", "-m", subject, "cart")
		r.expect(complete, next(""), lacks(ticket)...)
	}
}

func TestOctopusMerge(t *testing.T) {
	r := released(t)
	r.branch("one", "Fix #1")
	r.branch("two", "Fix #2")
	r.git("merge", "-q", "--no-ff", "--no-edit", "one", "two")
	r.expect(complete, next(""), lacks("#1", "#2")...)
}

func TestTemporaryMerge(t *testing.T) {
	testbed.Slow(t, "it runs git many times")
	onPull := complete
	onPull.PullRequest = 30

	t.Run("a ticket is red before the merge", func(t *testing.T) {
		r := released(t)
		r.branch("cart", "Add a cart (si#12)")
		r.tryMerge("cart")
		report := r.expect(onPull, next(""), lacks("si#12")...)
		branchID := r.git("rev-parse", "--short=7", "cart")
		expectWords(t, report.String(), "HEAD is the temporary merge of pull request #30", branchID)
		r.expect(complete, next(""), lacks("si#12")...)
		r.expect(onPull, next("si#12"))
		r.expect(onPull, next("#30"))
	})
	t.Run("no number is asked for as the pull request", func(t *testing.T) {
		r := released(t)
		r.branch("cart", "Add a cart", "Test the cart")
		r.tryMerge("cart")
		report := r.expect(onPull, next(""), lacks("#30")...)
		expectEqual(t, report.Findings[0].Subject, "Add a cart")

		report = r.expect(complete, next(""))
		expectWords(t, report.String(), "whose number is not known", "3 commits had no number to check")
		r.expect(complete, "## 1.0.0", "unreleased Unreleased")
	})
	t.Run("a branch that edits the page need not know its number", func(t *testing.T) {
		r := released(t)
		r.on("cart", func() { r.commitText("Add a cart", notes, next("A cart.")) })
		r.tryMerge("cart")
		r.expect(onPull, next("A cart."))
		r.expect(onPull, "## 1.0.0", "unreleased Unreleased #30")
	})
}

func TestChangesThatEditThePage(t *testing.T) {
	r := released(t)
	r.commit("Reword the notes, si#3 (#20)", notes)
	r.commitText("Add a cart (#21)", notes, next("A cart."))
	r.commit("Add coupons, si#4 (#22)", "coupon.c", notes)
	r.commit("Edit another page (#23)", "docs/"+notes)
	r.git("commit", "-q", "--allow-empty", "-m", "Change nothing (#24)")
	r.branch("later", "Add taxes")
	r.on("reword", func() { r.commit("Reword the notes again, si#5", notes) })
	r.mergePull(25, "later")
	r.mergePull(26, "reword")

	report := r.expect(complete, next("A cart."), lacks("si#4", "#23", "#24", "#25")...)
	expectEqual(t, report.Sections[0].Excused, 3)
}

func TestChangesAfterTheLastTagNeedASection(t *testing.T) {
	r := released(t)
	r.commit("Tidy")
	r.commit("Reword the notes (#19)", notes)
	r.expect(complete, "## 1.0.0")

	r.commit("Add a cart (#20)")
	report := r.expect(complete, "# Notes\n\n## 1.0.0\n#20", "unreleased Unreleased #20")
	expectEqual(t, report.Findings[0].Line, 3)
	expectWords(t, report.Findings[0].Message, "after v1.0.0", "the page has it under 1.0.0")
	r.expect(releasenotes.Config{Page: notes}, "## 1.0.0")
}

func TestIgnore(t *testing.T) {
	r := released(t)
	const bot = "dependabot[bot] <bot@example.test>"
	r.commit("Bump yaml (#20)")
	r.git("commit", "-q", "--amend", "--no-edit", "--author", bot)
	r.on("bump", func() {
		r.commit("Bump cobra")
		r.git("commit", "-q", "--amend", "--no-edit", "--author", bot)
	})
	r.mergePull(21, "bump")
	r.commit("chore(deps): tidy [skip notes] (#22)")
	r.branch("cart", "Add a cart, si#4")
	r.mergePull(23, "cart")
	r.git("commit", "-q", "--amend", "--no-edit", "--author", bot)

	for _, tc := range []struct{ subjects, authors, want []string }{
		{want: lacks("#20", "#21", "#22", "si#4")},
		{authors: []string{"dependabot[bot]"}, want: lacks("#22", "si#4")},
		{authors: []string{`\[bot\]$`}, want: lacks("#22", "si#4")},
		{authors: []string{"[bot]"}, want: lacks("#22", "si#4")},
		{authors: []string{"^bot@"}, want: lacks("#22", "si#4")},
		{subjects: []string{"^[Bb]ump "}, want: lacks("#22", "si#4")},
		{subjects: []string{"chore(deps)"}, want: lacks("#20", "#21", "si#4")},
		{subjects: []string{"[skip notes]"}, want: lacks("#20", "#21", "si#4")},
		{subjects: []string{"^Title of bump"}, want: lacks("#20", "#22", "si#4")},
		{subjects: []string{"^Merge"}, want: lacks("#20", "#22", "si#4")},
	} {
		c := complete
		c.IgnoreSubjects, c.IgnoreAuthors = tc.subjects, tc.authors
		r.expect(c, next(""), tc.want...)
	}
}
