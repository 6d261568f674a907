package git

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// fillPointers replaces the pointers among some files of a copy with their content, where the repository has it.
// It returns the others, unless the working tree has a pointer there too.
func fillPointers(ctx context.Context, top, to string, names map[string]bool) (missing []Missing, _ error) {
	if len(names) == 0 {
		return nil, nil
	}
	store, err := openLFSStore(ctx, top)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		file := filepath.Join(to, name)
		p, ok, err := readPointer(file)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if !ok {
			continue
		}
		source, err := store.find(ctx, p, name)
		if err == nil && source != "" {
			err = overwrite(file, source)
		} else if _, pointerToo, _ := readPointer(filepath.Join(top, name)); !pointerToo {
			missing = append(missing, Missing{Name: name})
		}
		if err != nil {
			return nil, err
		}
	}
	return missing, nil
}

// An lfsStore is all the LFS content that is on disk: the objects that git-lfs keeps, and the working files.
type lfsStore struct {
	top, objects string
	// bySize holds the working files. It is nil until it is needed.
	bySize map[int64][]string
}

func openLFSStore(ctx context.Context, top string) (*lfsStore, error) {
	repository, err := locate(ctx, top, "--git-common-dir")
	if err != nil {
		return nil, err
	}
	storage, err := search(ctx, top, "config", "--get", "lfs.storage")
	return &lfsStore{top: top, objects: filepath.Join(pathFrom(repository, cmp.Or(storage, "lfs")), "objects")}, err
}

// find returns a file with the content that a pointer names, or "". name is where the pointer was committed.
func (s *lfsStore) find(ctx context.Context, p pointer, name string) (string, error) {
	found, err := firstMatch(p, filepath.Join(s.objects, p.oid[:2], p.oid[2:4], p.oid), filepath.Join(s.top, name))
	if found != "" {
		return found, nil
	}
	if s.bySize == nil {
		names, err := Files(ctx, s.top)
		if err != nil {
			return "", err
		}
		s.bySize = map[int64][]string{}
		for _, name := range names {
			file := filepath.Join(s.top, name)
			if info, err := os.Lstat(file); err == nil {
				s.bySize[info.Size()] = append(s.bySize[info.Size()], file)
			}
		}
	}
	if found, _ = firstMatch(p, s.bySize[p.size]...); found != "" { // the file has moved
		return found, nil
	}
	return "", err
}

// firstMatch returns an error only if no file matches, and one of them is there and could not be read.
func firstMatch(p pointer, files ...string) (_ string, unread error) {
	for _, file := range files {
		same, err := p.matches(file)
		if same {
			return file, nil
		}
		if !isAbsent(err) {
			unread = cmp.Or(unread, err)
		}
	}
	return "", unread
}

// overwrite copies, since a gate could write through a link to the user's file.
func overwrite(file, source string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(file, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
