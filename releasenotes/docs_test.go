package releasenotes_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// The page's example is a changelog, followed by the middle of what the check prints for it.
func TestTheExampleInTheDocs(t *testing.T) {
	docs, err := os.ReadFile("../docs/release-notes.md")
	must(t, err)
	example := regexp.MustCompile("(?s)```markdown\n(.*?)```.*?```text\n(.*?)```").FindStringSubmatch(string(docs))

	r := released(t)
	r.commit("Accept coupons (#8)")
	r.release("v1.1.0", "Tidy the imports")
	r.release("v1.1.1", "Refuse expired coupons (#10)")
	r.commit("Show prices with tax (#14)")
	r.branch("totals", "Round the totals (si#12)")
	r.tryMerge("totals")

	c := releasenotes.Config{Page: notes, CompleteFrom: "1.1.0", TicketPattern: `si#\d+`, PullRequest: 15}
	if report := r.check(c, example[1]); report.Passed() || !strings.Contains(report.String(), example[2]) {
		t.Errorf("the docs show:\n%s\nbut the check prints:\n%s", example[2], report)
	}
}
