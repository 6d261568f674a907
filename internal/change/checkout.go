package change

import (
	"context"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// LacksPullRequest reports whether the event is a pull request of which the checkout around root holds nothing,
// as under pull_request_target. dirty is true if tracked files are edited. It is false of another repository.
func LacksPullRequest(ctx context.Context, root string, e Event, dirty bool) (bool, error) {
	if e.Kind != PullRequest || e.Head == "" || e.Merged || !git.Exists(root) {
		return false, nil
	}
	f := finder{dir: root, event: e}
	if f.head = f.resolve(ctx, "HEAD"); f.head == "" || f.head == e.Head || f.head == e.Merge {
		return false, f.err
	}
	// A step may have merged it, or laid its files over the base.
	head := f.resolve(ctx, e.Head)
	if head != "" && (dirty || f.isAncestor(ctx, head, f.head)) || slices.Contains(f.parents(ctx, f.head), e.Head) {
		return false, f.err
	}
	if f.head == e.Base || f.head == e.Target {
		return true, f.err
	}
	origin, err := git.Origin(ctx, root)
	f.note(err)
	origin = strings.ReplaceAll(strings.TrimSuffix(strings.ToLower(origin), ".git"), ":", "/")
	sameRepository := f.resolve(ctx, e.Base) != "" ||
		e.Repository != "" && strings.HasSuffix(origin, "/"+strings.ToLower(e.Repository))
	onBase := f.isAncestor(ctx, f.head, f.resolve(ctx, e.Base)) || f.isAncestor(ctx, f.head, f.onOrigin(ctx, e.Branch))
	return sameRepository && onBase, f.err
}
