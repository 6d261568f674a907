package view

import (
	"fmt"

	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// A ReviewItem is something that is not red, and that a reviewer should see.
type ReviewItem struct {
	Kind, Message string
	// Place is its file and line, or else its gate. Link is the address of that line, if there is one.
	Place, Link string
}

// testsOfAnEdit is how many of the old tests that one edit broke are shown.
const testsOfAnEdit = 3

func (v *View) review() (items []ReviewItem) {
	if v.Change == nil {
		return nil
	}
	// One edit may break many old tests, and must not push the other items out of sight.
	type edit struct {
		file string
		line int
	}
	broken, last := map[edit]int{}, map[edit]int{}
	for _, item := range v.Change.Review {
		if at := (edit{item.File, item.Line}); item.Kind == record.Behaviour {
			if broken[at]++; broken[at] > testsOfAnEdit {
				continue
			}
			last[at] = len(items)
		}
		shown := ReviewItem{Kind: string(item.Kind), Message: item.Message, Place: item.Gate}
		if item.File != "" {
			shown.Place = fmt.Sprintf("%s:%d", item.File, item.Line)
			shown.Link = v.Link(record.LineRange{File: item.File, From: item.Line})
		}
		items = append(items, shown)
	}
	for at, n := range broken {
		if n > testsOfAnEdit {
			items[last[at]].Message += fmt.Sprintf(" The record has %d more that this edit broke.", n-testsOfAnEdit)
		}
	}
	return items
}
