package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Watch follows the content of a repository's tracked files, committed or not. It has an index and objects of its
// own, so the repository stays as it is. It does not look into submodules.
type Watch struct {
	index spareIndex
	// own has the files whose content in the index is the watch's own, and not the repository's.
	own map[string]bool
	// deleted has the entries of the files that are gone, so that one which comes back is compared with its old self.
	deleted map[string]string
}

// NewWatch keeps its files in an empty folder, which the caller removes. Its first look is against the user's index.
func NewWatch(ctx context.Context, dir, folder string) (*Watch, error) {
	w, err := newWatch(ctx, dir, folder)
	if err == nil {
		err = w.index.copyReal(ctx)
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

func newWatch(ctx context.Context, dir, folder string) (*Watch, error) {
	index := spareIndex{top: Top(dir), path: filepath.Join(folder, "index")}
	objects, err := locate(ctx, index.top, "--git-path", "objects")
	if err != nil {
		return nil, err
	}
	own := filepath.Join(folder, "objects")
	index.env = []string{"GIT_OBJECT_DIRECTORY=" + own, "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strconv.Quote(objects)}
	return &Watch{index, map[string]bool{}, map[string]string{}}, os.Mkdir(own, 0o700)
}

// Compare returns how some files differ between folder/before and folder/after, to the repository around dir:
// by its settings and attributes, a new mode or line ending may be no edit. It writes in all three folders.
func Compare(ctx context.Context, dir, folder string, names []string) (edits Edits, _ error) {
	w, err := newWatch(ctx, dir, folder)
	if err != nil {
		return edits, err
	}
	top, env := w.index.top, w.index.env
	repository, err := locate(ctx, top, "--git-dir")
	moveTo := func(side string) error {
		w.index.top = filepath.Join(folder, side)
		w.index.env = slices.Concat(env, []string{"GIT_DIR=" + repository, "GIT_WORK_TREE=" + w.index.top})
		return copyAttributes(top, w.index.top, names)
	}
	if err == nil {
		err = moveTo("before")
	}
	if err == nil {
		err = errors.Join(w.remember(ctx, names), moveTo("after"))
	}
	if err != nil {
		return edits, err
	}
	return w.Look(ctx, func(string) bool { return true })
}

// copyAttributes gives a folder the .gitattributes that apply to some files, other than those among them.
func copyAttributes(from, to string, names []string) error {
	root, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer root.Close()
	seen := map[string]bool{}
	for _, name := range names {
		for dir := path.Dir(name); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			file := path.Join(dir, ".gitattributes")
			if text, unread := os.ReadFile(filepath.Join(from, file)); unread == nil && !slices.Contains(names, file) {
				err = errors.Join(err, root.MkdirAll(dir, 0o700), root.WriteFile(file, text, 0o600))
			}
		}
	}
	return err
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
	if err != nil {
		return edits, err
	}
	committed := slices.DeleteFunc(slices.Clone(changed), func(v version) bool {
		return w.own[v.name] || !counts(v.name)
	})
	pointers, err := findPointers(ctx, w.index.top, committed)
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
	edits.Patch, edits.NoPatch = w.patch(ctx)
	return edits, w.remember(ctx, edits.Files)
}

// changed lists the files whose content or mode is not the index's, each with the id that it has there.
func (w *Watch) changed(ctx context.Context) (changed []version, _ error) {
	var back []string
	for name, entry := range w.deleted {
		if HoldsFile(w.index.top, name) {
			back = append(back, entry)
			delete(w.deleted, name)
		}
	}
	if err := w.index.update(ctx, back); err != nil {
		return nil, err
	}
	// Unlike diff-files, this leaves out a file that differs in its times alone, and notes the new ones.
	out, err := w.index.run(ctx, "",
		"diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff", "--ignore-submodules=all")
	for entry := range slices.Chunk(fields(out), 2) { // ":MODE MODE ID ID STATUS", and a name
		about := strings.Fields(entry[0])
		if len(entry) < 2 || len(about) < 5 {
			return nil, fmt.Errorf("git's list of changed files cannot be read at %q", entry[0])
		}
		changed = append(changed, version{entry[1], about[2]})
		if about[4] == "D" {
			w.deleted[entry[1]] = fmt.Sprintf("%s %s\t%s", about[0][1:], about[2], entry[1])
		}
	}
	return changed, err
}

// HoldsFile reports whether a name below a folder is a file or a link, with no link on the way to it.
func HoldsFile(folder, name string) bool {
	file := filepath.Join(folder, name)
	parent, _ := filepath.EvalSymlinks(filepath.Dir(file))
	info, err := os.Lstat(file)
	return err == nil && parent == filepath.Dir(file) && info.Mode().Type()&^os.ModeSymlink == 0
}

// remember makes the present content of some files the one to compare with.
func (w *Watch) remember(ctx context.Context, names []string) error {
	var present, gone []string
	for _, name := range names {
		if HoldsFile(w.index.top, name) {
			w.own[name], present = true, append(present, name)
		} else {
			gone = append(gone, name)
		}
	}
	update := func(names []string, flags ...string) (err error) {
		if len(names) > 0 {
			args := slices.Concat([]string{"update-index"}, flags, []string{"-z", "--stdin"})
			_, err = w.index.run(ctx, strings.Join(names, "\x00"), args...)
		}
		return err
	}
	return errors.Join(update(gone, "--force-remove"), update(present, "--add", "--remove"))
}

// patch returns the edits to all the files that differ from the index, or else why it cannot.
func (w *Watch) patch(ctx context.Context) ([]byte, error) {
	var patch patchBuffer
	err := w.index.stream(ctx, "", &patch, "diff-files", "--patch", "--binary", "--ignore-submodules=all")
	switch {
	case patch.tooLong:
		return nil, errLongPatch
	case err != nil:
		return nil, err
	}
	return patch.text.Bytes(), nil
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
