package change

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// LacksPullRequest reports whether the event is a pull request of which the checkout around root holds nothing,
// as under pull_request_target. It is false of another repository.
func LacksPullRequest(ctx context.Context, root string, e Event) (bool, error) {
	if e.Kind != PullRequest || e.Head == "" || e.Merged || !git.Exists(root) {
		return false, nil
	}
	f := finder{dir: root, event: e}
	if f.head = f.resolve(ctx, "HEAD"); f.head == "" || f.head == e.Head || f.head == e.Merge {
		return false, f.err
	}
	head, base := f.resolve(ctx, e.Head), f.resolve(ctx, e.Base)
	if f.isAncestor(ctx, head, f.head) || slices.Contains(f.parents(ctx, f.head), e.Head) { // a step merged it
		return false, f.err
	}
	onBase := f.head == e.Base || f.head == e.Target ||
		f.isAncestor(ctx, f.head, base) || f.isAncestor(ctx, f.head, f.onOrigin(ctx, e.Branch))
	if head != "" && base != "" { // a step may have rebased it, or laid its files over the base
		if onBase {
			base = f.head
		}
		return !f.hasEditOf(ctx, head, base), f.err
	}
	origin, err := git.Origin(ctx, root)
	f.note(err)
	origin = strings.ReplaceAll(strings.TrimSuffix(strings.ToLower(origin), ".git"), ":", "/")
	sameRepository := base != "" || f.head == e.Target ||
		e.Repository != "" && strings.HasSuffix(origin, "/"+strings.ToLower(e.Repository))
	return sameRepository && onBase, f.err
}

// hasEditOf reports whether the working tree differs from base in a file that head has changed since it left base.
// It is true if head changes nothing.
func (f *finder) hasEditOf(ctx context.Context, head, base string) bool {
	wanted, err := git.ChangedNames(ctx, f.dir, cmp.Or(f.mergeBase(ctx, head, base), base), head)
	f.note(err)
	edited, err := git.ChangedNames(ctx, f.dir, base)
	f.note(err)
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(name string) bool {
		_, found := slices.BinarySearch(edited, name)
		return found
	})
}
