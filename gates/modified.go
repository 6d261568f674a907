package gates

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// How much of a patch a result shows.
const (
	mostModified  = 1000
	mostHunks     = 50
	mostHunkLines = 60
)

// watched calls run, which runs the steps of one role, and notes what they do to tracked files.
func (r *gateRun) watched(ctx context.Context, role Role, run func()) {
	watcher, into := r.copyEdits, &r.facts
	inRoot := r.step(role).Root == ""
	if inRoot {
		watcher, into = r.rootEdits, &r.unstored
	}
	if inRoot && r.AllowEdits { // a copy is watched even so, for the sake of a later run that would reuse its pass
		run()
		return
	}
	var m workspace.Modified
	end, err := watcher.Watch(ctx, workspace.Places(r.gate.Writes()).Hold)
	run()
	if err == nil {
		m, err = end()
	}
	r.facts.Unchecked = append(r.facts.Unchecked, m.Unchecked...)
	switch {
	case err != nil && ctx.Err() != nil && role != RoleRunner: // the gate goes no further
	case err != nil && role == RoleRunner:
		r.facts.unwatched, r.facts.systemError = err.Error(), true
	case err != nil:
		r.unstored.warn(hookUnwatched, err.Error())
	case len(m.Files) == 0:
	case m.Shared:
		into.warn(someoneModified, m.Files...)
	case role != RoleRunner:
		into.warn(hookModified, m.Files...)
	default:
		r.keepEdits(m.Edits, inRoot)
	}
}

// keepEdits puts the runner's edits in the facts, and gives their patch to the store.
func (r *gateRun) keepEdits(edits git.Edits, inRoot bool) {
	m := &Modified{Count: len(edits.Files), Files: edits.Files[:min(len(edits.Files), mostModified)], InTree: inRoot}
	r.facts.modified = m
	files, _, err := gitdiff.Parse(bytes.NewReader(edits.Patch))
	if err = cmp.Or(edits.NoPatch, err, r.checkForSecrets(edits.Patch, files)); err != nil {
		r.facts.warn(noPatch, err.Error())
		return
	}
	r.facts.patch = r.Store.KeepPatch(r.gate.Name, bytes.NewReader(edits.Patch))
	for _, f := range files {
		for _, hunk := range hunksOf(f) {
			if len(m.Hunks) < mostHunks {
				m.Hunks = append(m.Hunks, hunk)
			} else {
				m.MoreHunks++
			}
		}
	}
}

// checkForSecrets refuses a patch that holds a secret. Masking would break it.
func (r *gateRun) checkForSecrets(patch []byte, files []*gitdiff.File) error {
	texts := []io.Reader{bytes.NewReader(patch)}
	for _, f := range files {
		for _, fragment := range f.TextFragments { // a sign before each line hides a secret of several
			texts = append(texts, sideOf(fragment, gitdiff.Line.Old), sideOf(fragment, gitdiff.Line.New))
		}
		if !f.IsBinary {
			continue
		}
		// The patch has it packed, and perhaps as a delta that cuts a secret in two.
		name := r.Dir.Name(filepath.Join(git.Top(r.Dir.Root), f.NewName))
		if content, err := os.Open(r.work.Path(name)); err == nil && !f.IsDelete {
			defer content.Close()
			texts = append(texts, content)
		}
		if old := f.ReverseBinaryFragment; old != nil {
			texts = append(texts, old.Data())
		}
	}
	secret, err := r.reader.Mask.Finds(io.MultiReader(texts...))
	if secret {
		return errors.New("it holds a secret")
	}
	return err
}

func sideOf(fragment *gitdiff.TextFragment, has func(gitdiff.Line) bool) io.Reader {
	var text bytes.Buffer
	for _, line := range fragment.Lines {
		if has(line) {
			text.WriteString(line.Line)
		}
	}
	return &text
}

// hunksOf returns the edits to one file, with one at least.
func hunksOf(f *gitdiff.File) (hunks []Hunk) {
	name := cmp.Or(f.OldName, f.NewName)
	switch {
	case f.IsDelete:
		return []Hunk{{File: name, Diff: "The file is deleted."}}
	case f.IsBinary:
		return []Hunk{{File: name, Diff: "The file is binary."}}
	case len(f.TextFragments) == 0:
		return []Hunk{{File: name, Diff: "The file's mode is changed."}}
	}
	for _, fragment := range f.TextFragments {
		// Lines that are only added go after the one that is named.
		to := int(fragment.OldPosition + fragment.OldLines - fragment.TrailingContext - 1)
		from := min(int(fragment.OldPosition+fragment.LeadingContext), to)
		lines := textfmt.First(strings.Split(strings.TrimSuffix(fragment.String(), "\n"), "\n"), mostHunkLines)
		for i, line := range lines {
			lines[i] = textfmt.Cut(textfmt.Clean(line), 300)
		}
		hunks = append(hunks, Hunk{File: name, From: max(from, 1), To: max(to, 1), Diff: strings.Join(lines, "\n")})
	}
	return hunks
}
