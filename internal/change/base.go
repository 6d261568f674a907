package change

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// A NoBaseError says why the change cannot be had, and what to do about it.
type NoBaseError struct {
	Message string
	// Required is true where going without is red for a manifest that needs a base.
	Required bool
	// Failed is true if there may well be a base, and git or a limit was in the way.
	Failed bool
}

func (e *NoBaseError) Error() string { return e.Message }

// Failure returns the error for a change that something kept from being taken.
func Failure(err error) *NoBaseError {
	return &NoBaseError{Message: err.Error(), Required: true, Failed: true}
}

const (
	fetchAll = "check out with fetch-depth: 0, or run git fetch --unshallow"
	nameOne  = "name a base with --base, or say that there is none with --base HEAD"
)

// FindBase returns the commit to compare the repository around root with, or else why there is none.
// ref is the user's choice, or "". It fetches nothing.
func FindBase(ctx context.Context, root, ref string, event Event) (string, *NoBaseError) {
	f := &finder{dir: root, event: event}
	required := ref != "" || event.Kind == PullRequest
	expected := event.CI && event.Kind != NoChange
	if !git.Exists(root) {
		const whyNot = "this is not a git repository; on GitHub, run actions/checkout first, with fetch-depth: 0"
		return "", &NoBaseError{Message: whyNot, Required: required || expected}
	}
	f.note(git.CheckVersion(ctx, root))
	base, whyNot := "", "the repository has no commit yet"
	if f.head = f.resolve(ctx, "HEAD"); f.head != "" {
		base, whyNot = f.find(ctx, ref)
		// Some push started this job, and a comparison of HEAD with itself would pass it unseen.
		if base == f.head && ref == "" && event.CI && event.Kind == "" && !git.Dirty(ctx, root, ".git") {
			base, whyNot = "", "HEAD is on origin's default branch, so nothing says where its change starts; "+nameOne
		}
		expected = expected && base == "" && (len(f.parents(ctx, f.head)) > 0 || f.shallow(ctx))
	}
	switch {
	case f.err != nil:
		return "", Failure(f.err)
	case base == "":
		return "", &NoBaseError{Message: whyNot, Required: required || expected && f.head != ""}
	}
	return base, nil
}

// A finder asks git about a repository's history. It keeps git's first failure, which is never taken for a no.
// Its methods with two results return a base, or else why there is none.
type finder struct {
	dir, head string
	event     Event
	err       error
}

func (f *finder) note(err error) { f.err = cmp.Or(f.err, err) }

func (f *finder) resolve(ctx context.Context, name string) string {
	commit, err := git.Resolve(ctx, f.dir, name)
	f.note(err)
	return commit
}

func (f *finder) mergeBase(ctx context.Context, one string, others ...string) string {
	commit, err := git.MergeBase(ctx, f.dir, one, others...)
	f.note(err)
	return commit
}

// isAncestor is true of a commit and itself, and false if either is "".
func (f *finder) isAncestor(ctx context.Context, commit, of string) bool {
	return commit != "" && of != "" && f.mergeBase(ctx, commit, of) == commit
}

func (f *finder) parents(ctx context.Context, commit string) []string {
	parents, err := git.Parents(ctx, f.dir, commit)
	f.note(err)
	return parents
}

func (f *finder) shallow(ctx context.Context) bool {
	shallow, err := git.Shallow(ctx, f.dir)
	f.note(err)
	return shallow
}

func (f *finder) onOrigin(ctx context.Context, branch string) string {
	if branch == "" {
		return ""
	}
	return f.resolve(ctx, "refs/remotes/origin/"+branch)
}

func (f *finder) find(ctx context.Context, ref string) (base, whyNot string) {
	switch {
	case ref != "":
		return f.named(ctx, ref)
	case f.event.Kind == PullRequest:
		return f.ofPullRequest(ctx)
	case f.event.Kind == MergeGroup:
		whyNot = fmt.Sprintf("the merge group's base %.7s is not in this clone; %s", f.event.Base, fetchAll)
		return f.resolve(ctx, f.event.Base), whyNot
	case f.event.Kind == Push && f.event.Base != "":
		return f.ofPush(ctx)
	}
	return f.ofDefaultBranch(ctx)
}

// named also tries origin's branch of that name, since a checkout in CI has no local ones.
func (f *finder) named(ctx context.Context, ref string) (base, whyNot string) {
	commit := cmp.Or(f.resolve(ctx, ref), f.onOrigin(ctx, ref))
	if commit == "" {
		return "", fmt.Sprintf("this clone has no branch, tag or commit %q; "+
			"check the name, and on GitHub check out with fetch-depth: 0", ref)
	}
	return f.whereHeadLeft(ctx, ref, commit)
}

func (f *finder) ofPullRequest(ctx context.Context) (base, whyNot string) {
	e := f.event
	// The event's own base can lag behind the merge's first parent, and would bring in other people's changes.
	parents := f.parents(ctx, f.head)
	if len(parents) == 2 && f.head != e.Head && (parents[1] == e.Head || f.head == e.Merge) {
		whyNot = fmt.Sprintf(
			"the pull request's base %.7s is not in this clone; check out with fetch-depth: 0", parents[0])
		return f.resolve(ctx, parents[0]), whyNot
	}
	tips := []string{f.resolve(ctx, e.Base)}
	// The branch knows what was merged from it since the event, but is no base once it holds the pull request itself.
	if branch := f.onOrigin(ctx, e.Branch); !f.isAncestor(ctx, f.head, branch) {
		tips = append(tips, branch)
	}
	if tips = slices.DeleteFunc(tips, func(tip string) bool { return tip == "" }); len(tips) > 0 {
		base = f.mergeBase(ctx, f.head, tips...)
	}
	return base, "this clone does not reach back to where the pull request left its base; check out with fetch-depth: 0"
}

func (f *finder) ofPush(ctx context.Context) (base, whyNot string) {
	if before := f.resolve(ctx, f.event.Base); f.isAncestor(ctx, before, f.head) {
		return before, ""
	}
	if base, whyNot = f.ofDefaultBranch(ctx); base != f.head {
		return base, whyNot
	}
	// Something was pushed, so a comparison of HEAD with itself would pass a change that nobody looked at.
	if f.shallow(ctx) {
		return "", fmt.Sprintf("the commit before this push, %.7s, is not in this clone; %s", f.event.Base, fetchAll)
	}
	return "", fmt.Sprintf("the push was forced, and the commit before it, %.7s, is no ancestor of HEAD; %s",
		f.event.Base, nameOne)
}

func (f *finder) ofDefaultBranch(ctx context.Context) (base, whyNot string) {
	for _, branch := range []string{f.event.DefaultBranch, "HEAD", "main", "master"} {
		if commit := f.onOrigin(ctx, branch); commit != "" {
			return f.whereHeadLeft(ctx, "origin/"+branch, commit)
		}
	}
	return "", "this clone does not have origin's default branch; " +
		"on GitHub check out with fetch-depth: 0, and elsewhere " + nameOne
}

// whereHeadLeft counts a merge that is not committed yet, whose files are in the working tree already.
func (f *finder) whereHeadLeft(ctx context.Context, name, commit string) (base, whyNot string) {
	base = f.mergeBase(ctx, commit, f.head, cmp.Or(f.resolve(ctx, "MERGE_HEAD"), f.head))
	if base == "" && f.shallow(ctx) {
		return "", fmt.Sprintf("this shallow clone does not reach back to where HEAD left %s; %s", name, fetchAll)
	}
	return base, fmt.Sprintf("HEAD and %s have no commit in common; %s", name, nameOne)
}
