package releasenotes

import (
	"regexp"
	"strconv"
	"strings"
)

// A mergeInfo is what a commit's subject tells of how it landed.
type mergeInfo struct {
	pull   int    // its pull request, or 0
	branch string // the branch that was merged, if the subject says
	// words is the part of the subject in which a person may have named tickets.
	words string
}

var (
	temporaryMerge = regexp.MustCompile(`^Merge [0-9a-f]{40,64} into [0-9a-f]{40,64}$`)
	// The merges of GitHub, Gitea and Bitbucket.
	pullMerges = []*regexp.Regexp{
		regexp.MustCompile(`^Merge pull request #(?P<pull>\d{1,9})\b` +
			`(?: from (?:[^/\s]+/)?(?P<branch>\S+))?(?P<words>.*)`),
		regexp.MustCompile(`^Merge pull request '(?P<words>.*)' \(#(?P<pull>\d{1,9})\) from (?P<branch>\S+)`),
		regexp.MustCompile(`^Merged in (?P<branch>\S+) \(pull request #(?P<pull>\d{1,9})\)(?P<words>.*)`),
	}
	branchMerge = regexp.MustCompile(`^Merge (?:branch '([^']+)'|remote-tracking branch '[^/']+/([^']+)')`)

	defaultBranch     = regexp.MustCompile(`^(?:main|master|trunk)$`)
	integrationBranch = regexp.MustCompile(`^(?:dev|devel|develop|development|next|staging|stable|production|release|` +
		`(?:releases?|support|maintenance)[/-]v?\d.*|v?\d+(?:\.\d+)?\.x)$`)
)

// isTemporaryMerge recognises the commit that GitHub makes to try a pull request on its base.
func isTemporaryMerge(c *commit) bool {
	return len(c.parents) == 2 && temporaryMerge.MatchString(c.subject)
}

func mergeInfoOf(c *commit) mergeInfo {
	if c.merge() {
		for _, syntax := range pullMerges {
			if m := syntax.FindStringSubmatch(c.subject); m != nil {
				pull, _ := strconv.Atoi(m[syntax.SubexpIndex("pull")])
				return mergeInfo{
					pull:   pull,
					branch: m[syntax.SubexpIndex("branch")],
					words:  m[syntax.SubexpIndex("words")],
				}
			}
		}
		if m := branchMerge.FindStringSubmatch(c.subject); m != nil {
			// Tickets in the name of the branch that was merged into are not this merge's.
			return mergeInfo{branch: m[1] + m[2], words: m[0]}
		}
	}
	// A squash, or a merge that is titled like one: "Title (#42)" or "Title (PR #42)".
	if open := strings.LastIndex(c.subject, "("); open >= 0 {
		rest, numbered := strings.CutPrefix(strings.TrimPrefix(c.subject[open+1:], "PR "), "#")
		digits, closed := strings.CutSuffix(rest, ")")
		if numbered && closed {
			if pull, err := strconv.ParseUint(digits, 10, 31); err == nil {
				return mergeInfo{pull: int(pull), words: c.subject[:open]}
			}
		}
	}
	return mergeInfo{words: c.subject}
}

// pullTitle returns the title of a pull request, which GitHub's merge has as the first line of its body.
func pullTitle(c *commit) string {
	if c.merge() && c.body != "" && strings.HasPrefix(c.subject, "Merge pull request #") {
		title, _, _ := strings.Cut(c.body, "\n")
		return title
	}
	return c.subject
}

// squashedSubjects lists the subjects that GitHub keeps in the body of a squash, each as a paragraph "* Subject".
func squashedSubjects(body string) []string {
	var subjects []string
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(body, "\r", ""), "\n\n") {
		subject, ok := strings.CutPrefix(strings.TrimSpace(paragraph), "* ")
		if ok && !strings.Contains(subject, "\n") {
			subjects = append(subjects, subject)
		}
	}
	return subjects
}
