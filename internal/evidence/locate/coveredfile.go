package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// coveredFile returns the source for one file of a coverage report, or the zero source.
func (v *view) coveredFile(l listedFile, f report.File) source {
	p, last := l.path, len(l.lines)
	switch {
	case isAbs(p):
		return v.sourceAt(p, last)
	case f.Format == report.GoCover && len(v.goModules()) > 0 && strings.Contains(p, "/"):
		return source{file: v.goSource(p, last)}
	case f.Format == report.JaCoCo:
		if candidates := v.realFiles(v.jvmFiles(p)); len(candidates) > 0 {
			return v.jvmSource(candidates, l, f)
		}
	}
	// Under one root the path may fit exactly, and under another by its end.
	var exact []string
	var guessed []source
	for _, root := range f.SourceRoots {
		if at := v.sourceAt(path.Join(slashPath(root), p), last); at.guessed {
			guessed = append(guessed, at)
		} else if at.file != "" {
			exact = append(exact, at.file)
		}
	}
	switch {
	case len(exact) > 0:
		return source{file: v.soleWithLine(exact, last)}
	case slices.ContainsFunc(guessed, func(at source) bool { return at.file != guessed[0].file }):
		return source{}
	case len(guessed) > 0:
		return guessed[0]
	case slices.ContainsFunc(f.SourceRoots, func(root string) bool { return isExternal(slashPath(root) + "/") }):
		return source{}
	}
	return v.sourceAt(p, last)
}

// goSource returns the file for an import path followed by a file name, or "".
func (v *view) goSource(p string, last int) string {
	files := v.realFiles(v.goFiles(path.Dir(p), path.Base(p)))
	if len(files) > 1 {
		return v.choose(files, last)
	}
	return soleFile(files)
}

// jvmSource picks among the files that have a package and a name. A single one is taken whatever its length, since
// Kotlin numbers inlined code past the end of a file.
func (v *view) jvmSource(candidates []string, l listedFile, f report.File) source {
	if files, known := v.inGroup(candidates, l.group); known {
		return source{file: v.soleWithLine(files, len(l.lines))}
	}
	for group, files := range f.ByGroup {
		if _, twice := files[l.spelled]; twice && group != l.group { // the report's folder cannot speak for both
			return source{file: v.soleWithLine(candidates, len(l.lines)), guessed: true}
		}
	}
	return source{file: v.choose(candidates, len(l.lines))}
}

// sourceAt returns the source for a path on the runner's disk, or the zero source. A file's name alone is no match,
// and neither is the end of a path if that file is too short to have the last line.
func (v *view) sourceAt(p string, last int) source {
	exact := v.exactFile(p)
	if file := v.installedFrom(p, last); file != "" && file != exact {
		return source{file: file, guessed: true}
	}
	if exact != "" || v.mounted(p) {
		return source{file: exact}
	}
	// .NET writes /_/ for the top of the repository.
	if file, ok := strings.CutPrefix(p, "/_/"); ok && v.realFile(file) != "" {
		return source{file: v.realFile(file)}
	}
	for strings.HasPrefix(p, "../") {
		p = p[len("../"):]
	}
	candidates := v.files().endingIn(p)
	if len(candidates) == 0 {
		return v.fromOtherCheckout(p, last)
	}
	file := v.choose(candidates, last)
	_, inHome := relativeTo(v.home, file)
	if file == "" || !inHome || !strings.Contains(p, "/") || !v.hasLine(file, last) {
		return source{}
	}
	return source{file: file, guessed: true}
}

// installedFrom returns the file of the repository that pip installed at a path, as tox and "pip install ." have it do.
func (v *view) installedFrom(p string, last int) string {
	for _, folder := range []string{"/site-packages/", "/dist-packages/"} {
		if _, end, ok := strings.Cut(p, folder); ok && strings.Contains(end, "/") {
			file := v.choose(slices.DeleteFunc(v.files().endingIn(end), func(file string) bool {
				return v.files().all[strings.TrimSuffix(file, end)+"__init__.py"] // a package within another
			}), last)
			if file != "" && v.hasLine(file, last) {
				return file
			}
		}
	}
	return ""
}
