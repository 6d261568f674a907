package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Watch follows the content of a repository's tracked files, committed or not. It has an index and objects of its
// own, so the repository stays as it is. It does not look into submodules.
type Watch struct{ index spareIndex }

// NewWatch keeps its files in an empty folder, which the caller removes. Its first look is against the user's index.
func NewWatch(ctx context.Context, dir, folder string) (*Watch, error) {
	index := spareIndex{top: Top(dir), path: filepath.Join(folder, "index")}
	objects, err := locate(ctx, index.top, "--git-path", "objects")
	if err != nil {
		return nil, err
	}
	own := filepath.Join(folder, "objects")
	index.env = []string{"GIT_OBJECT_DIRECTORY=" + own, "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strconv.Quote(objects)}
	return &Watch{index}, errors.Join(os.Mkdir(own, 0o700), index.copyReal(ctx))
}

// Edits names files from the top of the repository, with the patch that edits them so.
type Edits struct {
	Files []string
	Patch []byte
	// NoPatch says why there is no Patch.
	NoPatch error
}

// Look returns how the files that counts picks have changed since the last look.
func (w *Watch) Look(ctx context.Context, counts func(name string) bool) (edits Edits, _ error) {
	changed, err := w.changed(ctx)
	if err != nil || len(changed) == 0 {
		return edits, err
	}
	pointers, err := findPointers(ctx, w.index.top, slices.DeleteFunc(slices.Clone(changed), func(v version) bool {
		return !counts(v.name)
	}))
	if err != nil {
		return edits, err
	}
	var others []string
	for _, v := range changed {
		same := false
		if p, inLFS := pointers[v]; inLFS {
			same, _ = p.standsFor(filepath.Join(w.index.top, v.name)) // one that cannot be read is not the same
		}
		if counts(v.name) && !same {
			edits.Files = append(edits.Files, v.name)
		} else {
			others = append(others, v.name)
		}
	}
	if err := w.remember(ctx, others); err != nil || len(edits.Files) == 0 {
		return edits, err
	}
	var patch patchBuffer
	edits.Patch, edits.NoPatch = patch.result(w.index.stream(ctx, "", &patch, diffFiles("--patch", "--binary")...))
	return edits, w.remember(ctx, edits.Files)
}

func diffFiles(flags ...string) []string {
	return append([]string{"diff-files", "--no-renames", "--ignore-submodules=all"}, flags...)
}

// changed lists the files whose content or mode is not the index's, each with the id that it has there.
func (w *Watch) changed(ctx context.Context) (changed []version, _ error) {
	out, err := w.index.run(ctx, "", diffFiles("--raw", "-z")...)
	if err != nil || out == "" {
		return nil, err
	}
	// Those may differ in their times alone.
	_, err = w.index.run(ctx, "", "update-index", "-q", "--ignore-submodules", "--unmerged", "--refresh")
	if err == nil {
		out, err = w.index.run(ctx, "", diffFiles("--raw", "-z")...)
	}
	for entry := range slices.Chunk(fields(out), 2) { // ":MODE MODE ID ID STATUS", and a name
		if about := strings.Fields(entry[0]); len(entry) == 2 && len(about) == 5 {
			changed = append(changed, version{entry[1], about[2]})
		}
	}
	return changed, err
}

// remember makes the present content of some files the one to compare with.
func (w *Watch) remember(ctx context.Context, names []string) error {
	var present strings.Builder
	var gone []string
	for _, name := range names {
		file := filepath.Join(w.index.top, name)
		folder, _ := filepath.EvalSymlinks(filepath.Dir(file))
		info, err := os.Lstat(file)
		if err == nil && folder == filepath.Dir(file) && info.Mode().Type()&^os.ModeSymlink == 0 {
			present.WriteString(name + "\x00")
		} else {
			gone = append(gone, name)
		}
	}
	var err error
	if len(gone) > 0 {
		_, err = w.index.run(ctx, strings.Join(gone, "\x00"), "update-index", "--force-remove", "-z", "--stdin")
	}
	if err == nil && present.Len() > 0 {
		_, err = w.index.run(ctx, present.String(), "update-index", "--add", "--remove", "-z", "--stdin")
	}
	return err
}

// PatchBetween returns the patch that turns the files in folder/a into those in folder/b, or else why there is none.
func PatchBetween(ctx context.Context, folder string) ([]byte, error) {
	var patch patchBuffer
	env := append(withoutUserSettings(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(folder))
	args := []string{"diff", "--no-index", "--no-prefix", "--no-renames", "--binary", "a", "b"}
	_, err := stream(ctx, folder, env, "", args, &patch)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 && patch.text.Len() > 0 {
		err = nil // they differ
	}
	return patch.result(err)
}

// maxPatch is the size past which a patch is not read.
const maxPatch = 16 << 20

var errLongPatch = fmt.Errorf("it is over the limit of %d MiB", maxPatch>>20)

// A patchBuffer holds what git prints, and stops it at the limit.
type patchBuffer struct {
	text    bytes.Buffer
	tooLong bool
}

func (b *patchBuffer) Write(p []byte) (int, error) {
	if b.tooLong = b.text.Len()+len(p) > maxPatch; b.tooLong {
		return 0, errLongPatch
	}
	return b.text.Write(p)
}

// result takes the error of the command that wrote to the buffer.
func (b *patchBuffer) result(err error) ([]byte, error) {
	switch {
	case b.tooLong:
		return nil, errLongPatch
	case err != nil:
		return nil, err
	}
	return b.text.Bytes(), nil
}
