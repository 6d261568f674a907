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

func (v *View) review() (items []ReviewItem) {
	if v.Change == nil {
		return nil
	}
	for _, item := range v.Change.Review {
		shown := ReviewItem{Kind: string(item.Kind), Message: item.Message, Place: item.Gate}
		if item.File != "" {
			shown.Place = fmt.Sprintf("%s:%d", item.File, item.Line)
			shown.Link = v.Link(record.LineRange{File: item.File, From: item.Line})
		}
		items = append(items, shown)
	}
	return items
}
