package releasenotes

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// shortIDLength is the length to which git abbreviates an id.
const shortIDLength = 7

type commit struct {
	id            string
	parents       []*commit
	author, email string
	subject, body string
	reachable     bool // HEAD, or one of its ancestors
	onMainline    bool // HEAD, or reached from it by first parents alone
	assigned      bool // it belongs to a release already
}

func (c *commit) merge() bool { return len(c.parents) > 1 }

func (c *commit) shortID() string { return c.id[:min(len(c.id), shortIDLength)] }

// history is all that is read of a repository before the page is judged.
type history struct {
	head      *commit
	branch    string
	tags      []tag    // by name
	otherTags []string // the names of those that do not fit the prefix, or hold no version
}

const fetchDepthHint = "with actions/checkout, set fetch-depth: 0"

// readHistory returns an error if the clone is shallow, has no commit or no tag, or git fails.
func readHistory(ctx context.Context, repo repository, prefix tagPrefix) (history, error) {
	// In a shallow clone git lists tags and ranges without complaint, and leaves commits out of them.
	shallow, err := repo.shallow(ctx)
	if err != nil {
		return history{}, err
	}
	if shallow {
		return history{}, errors.New("the checkout is shallow, so its history is cut short: " +
			fetchDepthHint + "; elsewhere, run git fetch --unshallow --tags")
	}
	refs, err := repo.refs(ctx)
	if err != nil {
		return history{}, err
	}
	if len(refs.tags) == 0 {
		return history{}, errors.New("the checkout has no tags: " +
			fetchDepthHint + "; elsewhere, run git fetch --tags, or tag the first release")
	}

	h := history{branch: refs.branch}
	tips := []string{refs.head}
	for _, name := range slices.Sorted(maps.Keys(refs.tags)) {
		if s, ok := prefix.tag(name); ok {
			h.tags = append(h.tags, tag{parsedVersion: s, name: name})
			tips = append(tips, refs.tags[name])
		} else {
			h.otherTags = append(h.otherTags, name)
		}
	}
	commits, err := repo.commits(ctx, tips)
	if err != nil {
		return history{}, err
	}
	if h.head = commits[refs.head]; h.head == nil {
		return history{}, fmt.Errorf("git rev-list left out HEAD, %s", refs.head)
	}
	for i, t := range h.tags {
		h.tags[i].commit = commits[refs.tags[t.name]]
	}
	h.tags = slices.DeleteFunc(h.tags, func(t tag) bool { return t.commit == nil })
	markAncestors(h.head)
	return h, nil
}

func markAncestors(head *commit) {
	head.onMainline = true
	for c := head; len(c.parents) > 0; c = c.parents[0] {
		c.parents[0].onMainline = true
	}
	for todo := []*commit{head}; len(todo) > 0; {
		c := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if !c.reachable {
			c.reachable = true
			todo = append(todo, c.parents...)
		}
	}
}

// describeHead says what HEAD is, in words that follow "HEAD is".
func (h history) describeHead(pullRequest int) string {
	head := h.head
	if isTemporaryMerge(head) {
		what := "a pull request whose number is not known"
		if pullRequest > 0 {
			what = fmt.Sprintf("pull request #%d", pullRequest)
		}
		base, branch := head.parents[0], head.parents[1]
		return fmt.Sprintf("the temporary merge of %s (%s into %s)", what, branch.shortID(), base.shortID())
	}
	for _, t := range slices.Backward(h.tags) {
		if t.commit == head {
			return fmt.Sprintf("the tag %s (%s)", t.name, head.shortID())
		}
	}
	if h.branch != "" {
		return fmt.Sprintf("commit %s on the branch %s", head.shortID(), h.branch)
	}
	return fmt.Sprintf("commit %s, on no branch", head.shortID())
}

// A historyNode is a commit on a line of first parents. A merge comes with the lines that it brought in.
type historyNode struct {
	*commit
	merged []historyNode
}

// assignCommits returns the commits behind tip that no earlier call returned, oldest first. Called for the releases in
// rising order, it gives every commit to the first release that has it, and to the first merge that brought it in.
func assignCommits(tip *commit) []historyNode {
	var line []historyNode
	for c := tip; !c.assigned; c = c.parents[0] {
		c.assigned = true
		line = append(line, historyNode{commit: c})
		if len(c.parents) == 0 {
			break
		}
	}
	slices.Reverse(line)
	for i, e := range line {
		if e.merge() {
			for _, parent := range e.parents[1:] {
				line[i].merged = append(line[i].merged, assignCommits(parent)...)
			}
		}
	}
	return line
}
