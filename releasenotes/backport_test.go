package releasenotes_test

import (
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

func TestChangeListedUnderItsBackport(t *testing.T) {
	slow(t)
	testbed.Slow(t, "it runs git many times")
	for name, tc := range map[string]struct {
		message func(id string) string
		entry   string
		want    []string
	}{
		"picked with -x": {
			func(id string) string { return "Round (#30)\n\n(cherry picked from commit " + id + ")" }, "#30", nil,
		},
		"picked without":      {func(string) string { return "Round the totals (#21)" }, "#21", nil},
		"picked by a bot":     {func(string) string { return "[1.0.x] Round the totals (#21) (#30)" }, "#30", nil},
		"only the same title": {func(string) string { return "Round the totals (#30)" }, "#30", lacks("#21")},
		"not picked":          {func(string) string { return "Show tax (#30)" }, "#30 #21", lacks("#21")},
	} {
		t.Run(name, func(t *testing.T) {
			r := released(t)
			r.git("branch", "1.0.x")
			r.release("v1.1.0", "Add a cart (#20)")
			r.commit("Round the totals (#21)")
			id := r.git("rev-parse", "HEAD")
			r.on("1.0.x", func() { r.release("v1.0.1", tc.message(id)) })

			page := func(entry string) string {
				return "## Unreleased\n## 1.1.0\n#20\n## 1.0.1\n" + entry + "\n## 1.0.0"
			}
			later := releasenotes.Config{Page: notes, From: "1.1.0", CompleteFrom: "1.1.0"}
			r.expect(complete, page(tc.entry), tc.want...)
			r.expect(later, page(tc.entry), tc.want...)
			r.expect(later, page("Fixes."), lacks("#21")...)
		})
	}
}

func TestSecondFixForATicketIsNoBackport(t *testing.T) {
	r := released(t)
	r.release("v1.1.0", "Fix #5")
	r.commit("Fix #5")
	r.expect(complete, "## Unreleased\n## 1.1.0\n#5\n## 1.0.0", lacks("#5")...)
}
