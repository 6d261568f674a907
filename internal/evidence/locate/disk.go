package locate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// realFile returns the regular file of the repository that a path leads to, through any links, or "".
func (x *Index) realFile(file string) string {
	if !filepath.IsLocal(file) {
		return ""
	}
	return x.targets.get(file, func() string { return x.fileAt(filepath.Join(x.top, filepath.FromSlash(file))) })
}

// realFiles returns the distinct files that some paths lead to.
func (x *Index) realFiles(paths []string) (files []string) {
	for _, p := range paths {
		if file := x.realFile(p); file != "" {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// fileAt is [Index.realFile] for an absolute path on the host.
func (x *Index) fileAt(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return ""
	}
	file, err := filepath.Rel(x.top, target)
	if err != nil || !filepath.IsLocal(file) {
		return ""
	}
	return filepath.ToSlash(file)
}

// hasLine reports whether a file is long enough to have a line.
func (x *Index) hasLine(file string, line int) bool {
	return line <= 1 || line <= x.lengths.get(file, func() int {
		return strings.Count(strings.TrimSuffix(x.source(file), "\n"), "\n") + 1
	})
}
