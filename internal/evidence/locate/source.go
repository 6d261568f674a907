package locate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A source is the file that a whole path in a report stands for. The zero value is no file.
type source struct {
	file    string
	guessed bool // only the end of the path fits
	// checkout is the start of the path, if that was taken for another copy of the repository.
	checkout string
}

// exactFile returns the file at a path that is under the mount or the top, or relative to where the runner was.
func (v *view) exactFile(p string) string {
	var candidates []string
	if !isAbs(p) {
		for _, base := range v.bases {
			candidates = append(candidates, path.Join(base, p))
		}
	} else if rel, ok := relativeTo(v.mount, p); ok && isAbs(v.mount) {
		candidates = append(candidates, path.Join(v.root, rel))
	}
	if rel, ok := relativeTo(slashPath(v.top), p); ok {
		candidates = append(candidates, rel)
	}
	for _, candidate := range candidates {
		if file := v.realFile(candidate); file != "" {
			return file
		}
	}
	// A runner on the host may have come to the repository through a link.
	if filepath.IsAbs(p) && v.mount == slashPath(path.Join(v.top, v.root)) {
		return v.fileAt(p)
	}
	return ""
}

// mounted reports whether a path lies in the root as the runner saw it. It then means nothing but that place.
func (v *view) mounted(p string) bool {
	_, ok := relativeTo(v.mount, p)
	return ok && isAbs(v.mount) && v.mount != "/"
}

// fromOtherCheckout returns the source for a path in another copy of the repository, or the zero source.
// Two or more of its last elements must fit a file that is long enough to have the line.
func (v *view) fromOtherCheckout(p string, line int) source {
	if isExternal(p) || len(v.files().byEnd[path.Base(p)]) == 0 {
		return source{}
	}
	for end := p; strings.Count(end, "/") >= 2; {
		_, end, _ = strings.Cut(end, "/")
		for _, base := range v.bases {
			switch file := v.realFile(path.Join(base, end)); {
			case !v.files().all[file]:
			case v.hasLine(file, line):
				return source{file, true, strings.TrimSuffix(p, end)}
			default:
				return source{}
			}
		}
	}
	return source{}
}

// choose returns the one candidate that a report means, by the report's folder, then by the module that the report
// is named after, and then by the files' lengths. If several are left it returns "".
func (v *view) choose(candidates []string, line int) string {
	candidates = v.closest(v.realFiles(candidates))
	if len(candidates) > 1 {
		if named := mostNamed(candidates, func(file string) int { return v.naming(v.moduleOf(file)) }); named != nil {
			candidates = named
		}
	}
	return v.soleWithLine(candidates, line)
}

// soleWithLine returns the only candidate, or else the only one that is long enough to have a line, or "".
func (x *Index) soleWithLine(candidates []string, line int) string {
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(file string) bool { return !x.hasLine(file, line) })
	}
	return soleFile(candidates)
}

// closest returns the candidates in the narrowest of the report's folders that has any.
func (v *view) closest(candidates []string) (found []string) {
	for _, dir := range v.near {
		for _, file := range candidates {
			if rel, ok := relativeTo(dir, file); ok && !isLibrary(rel) {
				found = append(found, file)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func isExternal(p string) bool { return isLibrary(p) || systemPath.MatchString(p) }

// soleFile returns the file that every item of the list names, or "" if the list is empty or they differ.
func soleFile(files []string) string {
	if files = slices.Compact(files); len(files) != 1 {
		return ""
	}
	return files[0]
}
