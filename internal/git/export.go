package git

import (
	"context"
	"path"
	"path/filepath"
	"strings"
)

// Export writes the files of a commit that keep accepts into the folder to, as a checkout would. Names start at the top
// of the repository. A file in Git LFS has its content if that is on this disk, and is otherwise its pointer.
// A submodule is filled in if the working tree's clone of it has the commit, and is otherwise empty.
// It returns those that are empty though the working tree has them.
func Export(
	ctx context.Context, dir, commit, to string, keep func(name string) bool,
) (missing []string, _ error) {
	index, err := newSpareIndex(dir)
	if err != nil {
		return nil, err
	}
	defer index.remove()
	listing, err := Run(ctx, index.top, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	var entries, attributes, names []string
	for _, entry := range fields(listing) {
		about, name, _ := strings.Cut(entry, "\t")
		if path.Base(name) == ".gitattributes" {
			attributes = append(attributes, entry)
		}
		if !keep(name) {
			continue
		}
		entries, names = append(entries, entry), append(names, name)
		if id, ok := strings.CutPrefix(about, "160000 commit "); ok {
			lacked, err := exportSubmodule(ctx, index.top, name, id, to)
			if err != nil {
				return nil, err
			}
			missing = append(missing, lacked...)
		}
	}
	if err := index.update(ctx, entries); err != nil {
		return nil, err
	}
	if _, err := index.run(ctx, "", "checkout-index", "--all", "--force", "--prefix="+to+"/"); err != nil {
		return nil, err
	}
	// The commit's own attributes say what is in LFS, even those that were not written.
	if err := index.update(ctx, attributes); err != nil {
		return nil, err
	}
	out, err := index.run(ctx, strings.Join(names, "\x00"), "check-attr", "--cached", "--stdin", "-z", "filter")
	if err != nil {
		return nil, err
	}
	return missing, fillPointers(ctx, index.top, to, withLFSFilter(out))
}

func exportSubmodule(ctx context.Context, top, name, commit, to string) (missing []string, _ error) {
	module := filepath.Join(top, name)
	if Top(module) != module {
		return nil, nil
	}
	if id, err := Resolve(ctx, module, commit); id == "" {
		return []string{name}, err
	}
	below, err := Export(ctx, module, commit, filepath.Join(to, name), func(string) bool { return true })
	for _, inner := range below {
		missing = append(missing, name+"/"+inner)
	}
	return missing, err
}
