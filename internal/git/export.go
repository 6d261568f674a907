package git

import (
	"context"
	"path"
	"path/filepath"
	"strings"
)

// A Missing is a submodule, or a file in Git LFS, whose content the clone lacks.
type Missing struct {
	Name      string
	Submodule bool
}

func (m Missing) String() string {
	if m.Submodule {
		return "the submodule " + m.Name + ", since no clone of it here has that commit"
	}
	return "the content of " + m.Name + ", which git lfs fetch origin BASE brings"
}

// Export writes the files of a commit that keep accepts into the folder to, as a checkout would. Names start at the top
// of the repository. A file in Git LFS has its content if that is on this disk, and is otherwise its pointer.
// A submodule is filled in if the working tree's clone of it has the commit, and is otherwise empty.
// It returns what is missing, unless the working tree goes without that too.
func Export(
	ctx context.Context, dir, commit, to string, keep func(name string) bool,
) (missing []Missing, _ error) {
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
	unfilled, err := fillPointers(ctx, index.top, to, withLFSFilter(out))
	return append(missing, unfilled...), err
}

func exportSubmodule(ctx context.Context, top, name, commit, to string) (missing []Missing, _ error) {
	module := filepath.Join(top, name)
	if Top(module) != module {
		// One that is still tracked is only not initialised. Any other was removed or moved.
		if tracked, err := Run(ctx, top, "ls-files", "--", ":(literal)"+name); tracked != "" || err != nil {
			return nil, err
		}
		return []Missing{{name, true}}, nil
	}
	if id, err := Resolve(ctx, module, commit); id == "" {
		return []Missing{{name, true}}, err
	}
	below, err := Export(ctx, module, commit, filepath.Join(to, name), func(string) bool { return true })
	for _, inner := range below {
		missing = append(missing, Missing{name + "/" + inner.Name, inner.Submodule})
	}
	return missing, err
}
