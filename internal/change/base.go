package change

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// An Event is what CI says of why it is running. It is zero on a laptop.
type Event struct {
	Kind EventKind
	// Base is the commit that the event starts from: a pull request's or a merge group's base, or where a pushed
	// branch was before. It is empty for a push that made the branch.
	Base string
	// Head is the last commit of a pull request's own branch, and Merge is the commit that merges it for testing.
	Head, Merge string
	// Branch is the branch that a pull request is to go into, or the one that was pushed.
	Branch, DefaultBranch string
}

// EventKind names the events that have a base of their own.
type EventKind string

// The kinds of event.
const (
	PullRequest EventKind = "pull request"
	MergeGroup  EventKind = "merge group"
	Push        EventKind = "push"
)

// AfterReview reports whether the change has been reviewed already, so that a squash may have replaced its commit
// messages.
func (e Event) AfterReview() bool {
	return e.Kind == MergeGroup || e.Kind == Push && e.Branch != "" && e.Branch == e.DefaultBranch
}

// A NoBaseError says why there is no base, and what to do about it.
type NoBaseError struct {
	Message string
	// Required is true for a pull request or a base that was named, where going without one is red.
	Required bool
}

func (e *NoBaseError) Error() string { return e.Message }

const fetchAll = "check out with fetch-depth: 0, or run git fetch --unshallow"

// FindBase returns the commit to compare the repository around root with. ref is the user's choice, or "".
// It fetches nothing. The error is a [*NoBaseError].
func FindBase(ctx context.Context, root, ref string, event Event) (string, error) {
	f := finder{dir: root, event: event}
	var base, whyNot string
	switch head, err := git.Run(ctx, root, "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--"); {
	case !git.Exists(root):
		whyNot = "this is not a git repository; on GitHub, run actions/checkout first, with fetch-depth: 0"
	case err != nil:
		whyNot = err.Error()
	case head == "":
		whyNot = "the repository has no commit yet"
	default:
		f.head = git.Commit(ctx, root)
		base, whyNot = f.find(ctx, ref)
	}
	if base == "" {
		return "", &NoBaseError{Message: whyNot, Required: ref != "" || event.Kind == PullRequest}
	}
	return base, nil
}

// A finder's methods return a base, or else why there is none.
type finder struct {
	dir, head string
	event     Event
}

func (f finder) find(ctx context.Context, ref string) (base, whyNot string) {
	switch {
	case ref != "":
		return f.named(ctx, ref)
	case f.event.Kind == PullRequest:
		return f.ofPullRequest(ctx)
	case f.event.Kind == MergeGroup:
		whyNot = fmt.Sprintf("the merge group's base %.7s is not in this clone; %s", f.event.Base, fetchAll)
		return git.Resolve(ctx, f.dir, f.event.Base), whyNot
	case f.event.Kind == Push && f.event.Base != "":
		return f.ofPush(ctx)
	}
	return f.ofDefaultBranch(ctx)
}

// named also tries origin's branch of that name, since a checkout in CI has no local ones.
func (f finder) named(ctx context.Context, ref string) (base, whyNot string) {
	commit := cmp.Or(git.Resolve(ctx, f.dir, ref), f.onOrigin(ctx, ref))
	if commit == "" {
		return "", fmt.Sprintf("this clone has no branch, tag or commit %q; "+
			"check the name, and on GitHub check out with fetch-depth: 0", ref)
	}
	return f.whereHeadLeft(ctx, ref, commit)
}

func (f finder) ofPullRequest(ctx context.Context) (base, whyNot string) {
	e := f.event
	// The event's own base can lag behind the merge's first parent, and would bring in other people's changes.
	parents := git.Parents(ctx, f.dir, f.head)
	if len(parents) == 2 && f.head != e.Head && (parents[1] == e.Head || f.head == e.Merge) {
		whyNot = fmt.Sprintf(
			"the pull request's base %.7s is not in this clone; check out with fetch-depth: 0", parents[0])
		return git.Resolve(ctx, f.dir, parents[0]), whyNot
	}
	tips := []string{git.Resolve(ctx, f.dir, e.Base)}
	// The branch knows what was merged from it since the event, but is no base once it holds the pull request itself.
	if branch := f.onOrigin(ctx, e.Branch); branch != "" && git.MergeBase(ctx, f.dir, f.head, branch) != f.head {
		tips = append(tips, branch)
	}
	if tips = slices.DeleteFunc(tips, func(tip string) bool { return tip == "" }); len(tips) > 0 {
		base = git.MergeBase(ctx, f.dir, f.head, tips...)
	}
	return base, "this clone does not reach back to where the pull request left its base; check out with fetch-depth: 0"
}

func (f finder) ofPush(ctx context.Context) (base, whyNot string) {
	before := git.Resolve(ctx, f.dir, f.event.Base)
	if before != "" && git.MergeBase(ctx, f.dir, f.head, before) == before {
		return before, ""
	}
	if base, whyNot = f.ofDefaultBranch(ctx); base != f.head {
		return base, whyNot
	}
	// Something was pushed, so a comparison of HEAD with itself would pass a change that nobody looked at.
	if git.Shallow(ctx, f.dir) {
		return "", fmt.Sprintf("the commit before this push, %.7s, is not in this clone; %s", f.event.Base, fetchAll)
	}
	return "", fmt.Sprintf("the push was forced, and the commit before it, %.7s, is no ancestor of HEAD", f.event.Base)
}

func (f finder) ofDefaultBranch(ctx context.Context) (base, whyNot string) {
	for _, branch := range []string{f.event.DefaultBranch, "HEAD", "main", "master"} {
		if commit := f.onOrigin(ctx, branch); commit != "" {
			return f.whereHeadLeft(ctx, "origin/"+branch, commit)
		}
	}
	return "", "this clone does not have origin's default branch; " +
		"name a base with --base, and on GitHub check out with fetch-depth: 0"
}

func (f finder) onOrigin(ctx context.Context, branch string) string {
	if branch == "" {
		return ""
	}
	return git.Resolve(ctx, f.dir, "refs/remotes/origin/"+branch)
}

// whereHeadLeft counts a merge that is not committed yet, whose files are in the working tree already.
func (f finder) whereHeadLeft(ctx context.Context, name, commit string) (base, whyNot string) {
	base = git.MergeBase(ctx, f.dir, commit, f.head, cmp.Or(git.Resolve(ctx, f.dir, "MERGE_HEAD"), f.head))
	if base == "" && git.Shallow(ctx, f.dir) {
		return "", fmt.Sprintf("this shallow clone does not reach back to where HEAD left %s; %s", name, fetchAll)
	}
	return base, fmt.Sprintf("HEAD and %s have no commit in common", name)
}
