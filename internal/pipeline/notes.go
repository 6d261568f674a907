package pipeline

import (
	"context"
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// A notesCheck holds the release notes against git's tags and history. One job does all of it.
type notesCheck struct {
	*call
	hold gates.Hold
}

func (*notesCheck) row() (string, gates.Kind) { return record.NotesRow, gates.KindReleaseNotes }

func (*notesCheck) adapt(context.Context, *Selection) {}

func (k *notesCheck) gather(ctx context.Context, s *Selection) {
	if !s.Notes {
		return
	}
	config := *k.m.Releases
	config.PullRequest, config.Mask = k.PullRequest, k.mask.Func()
	notes := releasenotes.Check(ctx, k.m.Root, config)
	if k.hold.Ended = ctx.Err() != nil; !k.hold.Ended {
		k.rec.Notes = &notes
	}
}

func (k *notesCheck) judge(_ context.Context, jobs []shard.Folder) (gates.Result, bool) {
	row := gates.JudgeCheck(record.NotesRow, gates.KindReleaseNotes, k.hold)
	judged, misfits := shard.Rows(jobs, gates.Gate{Name: record.NotesRow}, false)
	k.badShares(misfits...)
	switch {
	case len(judged) > 0:
		row, k.rec.Notes = judged[0].Result, judged[0].Record.Notes
	case k.rec.Notes != nil:
		row = NotesRow(*k.rec.Notes)
	}
	if k.rec.Notes != nil && (k.Console.Folds() || !k.rec.Notes.Passed()) {
		log := k.Console.Section(record.NotesRow)
		defer log.Close()
		fmt.Fprint(log, *k.rec.Notes)
	}
	return row, slices.Contains(k.rec.Selected, row.Name)
}

// NotesRow gives the row for a check of the release notes.
func NotesRow(notes releasenotes.Report) gates.Result {
	ruling := gates.Ruling{
		Verdict: gates.Failed, Reason: gates.Reason(notes.Reason), Message: notes.Message, Warnings: notes.Warnings,
		Complete: notes.Reason != releasenotes.ReasonNothingToCheck,
	}
	if notes.Passed() {
		ruling.Verdict = gates.Passed
	}
	return gates.JudgeCheck(record.NotesRow, gates.KindReleaseNotes, gates.Hold{}, ruling)
}
