package pipeline

import (
	"context"
	"slices"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// A check is a row that gatehouse judges itself, after the gates. A run takes all of its steps, and is its own
// only job. A merge takes the last alone, over the jobs that it was given.
type check interface {
	// row returns the name and kind of its row.
	row() (string, gates.Kind)
	// adapt comes before a job's gates, and may change its plan so that they record more.
	adapt(ctx context.Context, s *Selection)
	// gather finds out what one job can, if need be by running gates on another tree, and puts it in the job's record.
	gather(ctx context.Context, s *Selection)
	// judge gives the row from the records of jobs, and runs nothing. It reports whether this call is to have one.
	judge(ctx context.Context, jobs []shard.Folder) (gates.Result, bool)
}

// checks returns the call's checks, in the order of their rows.
func (c *call) checks() []check { return []check{&notesCheck{call: c}, &changeCheck{call: c}} }

// addRow has a check judge some jobs, and puts its row in the record.
func (c *call) addRow(ctx context.Context, k check, jobs []shard.Folder, started time.Time) {
	name, _ := k.row()
	row, due := k.judge(ctx, jobs)
	if !due {
		c.rec.Deselect(name)
		return
	}
	if !slices.Contains(c.rec.Selected, name) {
		c.rec.Selected = append(c.rec.Selected, name)
	}
	if row.Started.IsZero() && row.Verdict != gates.NotRun {
		row.Started, row.Seconds = started, record.SecondsSince(started)
	}
	row.Message = c.mask.String(row.Message)
	evidence.Rewrite(c.mask.String).All(row.Warnings)
	c.rec.Add(row)
}
