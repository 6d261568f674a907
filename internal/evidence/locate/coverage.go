package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// Coverage returns the coverage in f by the repository's paths, or nil if f has none. Paths that lead to no file or to
// several are unmatched, and not masked. The path of f is relative to the root, or absolute.
func (x *Index) Coverage(f report.File, from Origin) *report.LineCoverage {
	if f.Coverage == nil {
		return nil
	}
	v := newView(x, f.Path, from)
	places := make(map[string]source, len(f.Coverage.ByFile))
	named := map[string]bool{}
	for spelled := range f.Coverage.ByFile {
		at := v.coveredFile(slashPath(withoutScheme(spelled)), f)
		places[spelled], named[at.file] = at, named[at.file] || !at.guessed
	}

	var placed []*report.LineCoverage
	var files, unmatched, external []string
	for spelled, at := range places {
		if at.guessed && named[at.file] { // a report that names a file outright means another one by any other path
			at.file = ""
		}
		switch {
		case v.files().all[at.file]:
			files = append(files, at.file)
			byFile := map[string]report.Lines{at.file: f.Coverage.ByFile[spelled]}
			placed = append(placed, &report.LineCoverage{ByFile: byFile})
		case at.file != "" || isExternal(slashPath(spelled)):
			external = append(external, spelled)
		default:
			unmatched = append(unmatched, spelled)
		}
	}
	// Generated files and those of libraries are in many a report, and worth naming only if there is nothing else.
	if len(placed) == 0 {
		unmatched = append(unmatched, external...)
	}
	rest := &report.LineCoverage{Unmatched: unmatched, Extensions: extensions(f.Format, append(files, unmatched...))}
	return report.JoinCoverage(append(placed, rest)...)
}

// extensions returns the kinds of file that a report measures. Unmatched paths count, so that their files are missed.
func extensions(format report.Format, paths []string) (kinds []string) {
	if format == report.GoCover {
		kinds = append(kinds, ".go")
	}
	for _, p := range paths {
		if kind := path.Ext(slashPath(p)); kind != "" {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// A source is the file that a path in a coverage report stands for. The zero value is no file.
type source struct {
	file    string
	guessed bool // only the end of the path fits
}

func (v *view) coveredFile(p string, f report.File) source {
	switch {
	case isAbs(p):
		return v.sourceAt(p)
	case f.Format == report.GoCover && len(v.goModules()) > 0 && strings.Contains(p, "/"):
		return source{file: v.goSource(p)}
	case f.Format == report.JaCoCo:
		if file := v.jvmFile(p); file != "" {
			return source{file: file}
		}
	}
	// Under one root the path may fit exactly, and under another by its end.
	var exact, guessed []string
	for _, root := range f.SourceRoots {
		if at := v.sourceAt(path.Join(slashPath(root), p)); at.guessed {
			guessed = append(guessed, at.file)
		} else if at.file != "" {
			exact = append(exact, at.file)
		}
	}
	switch {
	case len(exact) > 0:
		return source{file: soleFile(exact)}
	case len(guessed) > 0:
		return source{soleFile(guessed), true}
	case slices.ContainsFunc(f.SourceRoots, func(root string) bool { return isExternal(slashPath(root) + "/") }):
		return source{}
	}
	return v.sourceAt(p)
}

// goSource returns the file for an import path followed by a file name, or "".
func (v *view) goSource(p string) string {
	files := v.goFiles(path.Dir(p), path.Base(p))
	if len(files) > 1 {
		return v.nearest(files)
	}
	return soleFile(files)
}

// sourceAt returns the source for a path on the runner's disk, or the zero source. A file's name alone is no match.
func (v *view) sourceAt(p string) source {
	if file := v.installedFrom(p); file != "" {
		return source{file, true}
	}
	if file := v.exactFile(p); file != "" {
		return source{file: file}
	}
	if _, mounted := relativeTo(v.mount, p); mounted && isAbs(v.mount) && v.mount != "/" {
		return source{}
	}
	// .NET writes /_/ for the top of the repository.
	if file, ok := strings.CutPrefix(p, "/_/"); ok && v.exists(file) {
		return source{file: file}
	}
	for strings.HasPrefix(p, "../") {
		p = p[len("../"):]
	}
	file := ""
	if candidates := v.files().endingIn(p); len(candidates) == 0 {
		file = v.inOtherCheckout(p, 2)
	} else if strings.Contains(p, "/") {
		file = v.nearest(candidates)
	}
	return source{file, file != ""}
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
	if i := slices.IndexFunc(candidates, v.exists); i >= 0 {
		return candidates[i]
	}
	return ""
}

// installedFrom returns the file of the repository that pip installed at a path, as tox and "pip install ." have it do.
func (v *view) installedFrom(p string) string {
	for _, folder := range []string{"/site-packages/", "/dist-packages/"} {
		if _, end, ok := strings.Cut(p, folder); ok && strings.Contains(end, "/") {
			return v.nearest(slices.DeleteFunc(v.files().endingIn(end), func(file string) bool {
				return v.files().all[strings.TrimSuffix(file, end)+"__init__.py"] // a package within another
			}))
		}
	}
	return ""
}

func isExternal(p string) bool { return isLibrary(p) || systemPath.MatchString(p) }

// soleFile returns the file that every item of the list names, or "" if the list is empty or they differ.
func soleFile(files []string) string {
	if files = slices.Compact(files); len(files) != 1 {
		return ""
	}
	return files[0]
}
