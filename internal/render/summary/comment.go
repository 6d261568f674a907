package summary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// In a comment, GitHub turns @name, #12 and addresses into mentions and links, even if they are escaped.
// It leaves only code alone, so all foreign text here is a [span] or a [Block].

// commentLimit is the length past which GitHub refuses a comment.
const commentLimit = 65_536

// A comment is short. The job summary has the rest.
const (
	commentGates    = 20
	commentProblems = 10
	commentHunks    = 3
)

// A Footer says where a comment comes from. Any of it may be empty.
type Footer struct {
	Workflow, Job, RunURL string
	// Commit is the one that was checked out, and Dirty is true if tracked files differed from it.
	Commit string
	Dirty  bool
	// Merges is the head of the pull request, if Commit is a merge of it. NotHead is true if it is neither.
	Merges  string
	NotHead bool
}

func (f Footer) commit() string {
	if f.Commit == "" {
		return "the commit that ran is not known"
	}
	text := "commit " + span(fmt.Sprintf("%.12s", f.Commit))
	if f.Dirty {
		text += " with uncommitted changes"
	}
	switch {
	case f.Merges != "":
		text += ", a merge of " + span(fmt.Sprintf("%.12s", f.Merges))
	case f.NotHead:
		text += ", **which is not the head of this pull request**"
	}
	return text
}

func (f Footer) String() string {
	var parts []string
	if f.RunURL != "" {
		parts = append(parts, "[Summary and logs]("+f.RunURL+")")
	}
	parts = append(parts, f.commit())
	if job := strings.Trim(f.Workflow+" / "+f.Job, " /"); job != "" {
		parts = append(parts, span(job))
	}
	return strings.Join(parts, " · ") + "\n"
}

// Comment draws a concluded record for a pull request: the headline, the red gates and the first of their problems.
func Comment(rec *record.Record, footer Footer) string {
	v, d := view.Of(rec), NewDocument(commentLimit)
	d.headline(v)
	for _, issue := range v.Issues[:min(len(v.Issues), commentProblems)] {
		d.Add("> ❌ %s\n\n", span(issue.Message))
	}
	d.items("", redGates(v.Groups), commentGates)
	d.items("What went wrong", redProblems(v.Problems), commentProblems)
	d.edits(v, "**Modified files**", commentHunks)
	d.review(v.Review, "**For review**", commentProblems)
	d.survivors(v.Survivors, "**Surviving mutants**", commentHunks)
	weakened, accepted := v.Guard.Weakenings, v.Guard.Accepted
	d.items("Weakened checks", withLinks(spans(v.Guard.Lines()), weakened), commentProblems)
	for _, a := range accepted[:min(len(accepted), len(weakened), commentProblems)] {
		d.Add("Accepted, because %s\n\n", span(a.Reason))
	}
	d.items("Flaky", spans(v.Flaky), commentProblems)
	d.items("Reused", spans(v.ReusedLines()), commentProblems)
	return d.text.String() + footer.String()
}

// ErrorComment draws for a pull request why a call gave no verdict.
func ErrorComment(text string, footer Footer) string { return NoVerdict(text) + footer.String() }

func (d *Document) items(title string, items []string, most int) {
	if len(items) == 0 {
		return
	}
	if title != "" {
		d.Add("**%s**\n\n", title)
	}
	for _, item := range textfmt.First(items, most) {
		d.Add("- %s\n", item)
	}
	d.Add("\n")
}

func redGates(groups []view.Group) (items []string) {
	for _, g := range groups {
		if verdict := g.Ruling(); verdict.Verdict != gates.Passed {
			messages := slices.Concat([]string{verdict.Message}, textfmt.First(g.Messages(), shownMessages))
			items = append(items, fmt.Sprintf("%s **%s** %s: %s",
				icons[verdict.Verdict], span(g.Name), Text(g.Label()), strings.Join(spans(messages), "<br>")))
		}
	}
	return items
}

// redProblems returns an item for each red problem. Those after the first commentProblems are only counted,
// and are left empty.
func redProblems(all []view.Problem) []string {
	problems := slices.DeleteFunc(slices.Clone(all), func(p view.Problem) bool {
		return !p.Red() || p.Origin == view.FromVerdict || p.Origin == view.FromPatch
	})
	problems = view.ByCause(problems)
	items := make([]string, len(problems))
	for i, p := range view.GroupFirst(problems, commentProblems) {
		items[i] = span(textfmt.Line(p.Gates+": "+p.Title, 300))
		if p.Place() != "" {
			items[i] += " at " + linked(span(p.Place()), p.Link)
		}
		if len(p.Others) > 0 {
			items[i] += ", and " + textfmt.Count(len(p.Others), "more test")
		}
		items[i] += "<br>" + span(logscan.Cause(p.Issues[0]))
	}
	return items
}

func spans(texts []string) []string {
	spanned := make([]string, len(texts))
	for i, text := range texts {
		spanned[i] = span(text)
	}
	return spanned
}
