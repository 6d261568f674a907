package view_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
)

func TestAnEditThatBreaksManyTestsLeavesRoom(t *testing.T) {
	rec := record.New()
	rec.Change = &record.Change{Review: append(
		slices.Repeat([]record.ReviewItem{{Kind: record.Behaviour, File: "a.py", Line: 2}}, 50),
		record.ReviewItem{Kind: record.Suppression, File: "a.py", Line: 2},
	)}
	rec.Conclude()
	items := view.Of(rec).Review
	if len(items) != 4 || !strings.Contains(items[2].Message, "47 more") || items[3].Kind != "suppression" {
		t.Errorf("got %+v", items)
	}
}
