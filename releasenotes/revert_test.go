package releasenotes_test

import (
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// revert undoes a commit with git's own message, which GitHub ends with the number of a squashed pull request.
func (r *repo) revert(revision, suffix string) {
	r.t.Helper()
	subject, id := r.git("log", "-1", "--format=%s", revision), r.git("rev-parse", revision)
	r.commit(`Revert "` + subject + `"` + suffix + "\n\nThis reverts commit " + id + ".")
}

func TestRevertedBeforeItsRelease(t *testing.T) {
	slow(t)
	testbed.Slow(t, "it runs git many times")
	pull := func(r *repo) {
		r.branch("cart", "Add a cart", "Test the cart")
		r.mergePull(20, "cart")
	}
	squash := func(r *repo) { r.commit("Add a cart (#20)") }
	for name, tc := range map[string]struct {
		land, undo func(*repo)
		want       []string
	}{
		"by a direct commit":   {squash, func(r *repo) { r.revert("HEAD", "") }, nil},
		"by its subject alone": {squash, func(r *repo) { r.commit(`Revert "Add a cart (#20)" (#21)`) }, nil},
		"by its number": {squash, func(r *repo) {
			r.commit("Revert \"Add a cart\" (#21)\n\nReverts acme/shop#20")
		}, nil},
		"a merge": {pull, func(r *repo) { r.revert("HEAD", " (#21)") }, nil},
		"each commit of a merge": {pull, func(r *repo) {
			r.on("undo", func() { r.revert("cart", ""); r.revert("cart~", "") })
			r.mergePull(21, "undo")
		}, nil},
		"a part of a merge": {pull, func(r *repo) { r.revert("cart", " (#21)") }, lacks("#20", "#21")},
		"among other work": {squash, func(r *repo) {
			r.on("undo", func() { r.revert("HEAD", ""); r.commit("Show tax") })
			r.mergePull(21, "undo")
		}, lacks("#20")},
		"and brought back": {squash, func(r *repo) {
			r.revert("HEAD", " (#21)")
			r.revert("HEAD", " (#22)")
		}, lacks("#20")},
	} {
		t.Run(name, func(t *testing.T) {
			r := released(t)
			tc.land(r)
			tc.undo(r)
			r.expect(complete, next(""), tc.want...)
			if name == "and brought back" {
				r.expect(complete, next("#22"))
			}
		})
	}
}

func TestRevertOfAReleasedChange(t *testing.T) {
	r := released(t)
	r.release("v1.1.0", "Add a cart (#20)")
	r.revert("HEAD", " (#21)")
	r.expect(complete, "## Unreleased\n## 1.1.0\nMuch.\n## 1.0.0",
		"missing_ticket Unreleased #20", "missing_ticket 1.1.0 #20")
	r.expect(complete, "## Unreleased\n#21\n## 1.1.0\n#20\n## 1.0.0")
}
