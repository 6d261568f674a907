package locate

import (
	"cmp"
	"path"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// A listedFile is a file as a coverage report has it, and the source that it stands for.
type listedFile struct {
	spelled, path, group string
	lines                report.Lines
	source
}

// Coverage returns the coverage in f by the repository's paths, or nil if f has none. Paths that lead to no file or to
// several are unmatched, and not masked. A file with missed code and no lines is left out, like one that f does not
// list, but its extension counts. The path of f is relative to the root, or absolute.
func (x *Index) Coverage(f report.File, from Origin) *report.LineCoverage {
	if f.Coverage == nil {
		return nil
	}
	rest := &report.LineCoverage{}
	if f.Format == report.GoCover {
		rest.Extensions = []string{".go"}
	}
	var placed []*report.LineCoverage
	var external []listedFile
	for _, l := range newView(x, f.Path, from).listedFiles(f) {
		switch {
		case generatedModule.MatchString(l.spelled):
			external = append(external, l)
		case x.files().all[l.file] && l.lines == "" && f.MissedCode[l.spelled]:
		case x.files().all[l.file]:
			placed = append(placed, &report.LineCoverage{ByFile: map[string]report.Lines{l.file: l.lines}})
		case isLibrary(l.file) || l.file == "" && isExternal(l.path):
			external = append(external, l)
			continue
		case l.file != "": // compiled or generated, and so of a kind that is measured
			external = append(external, l)
		default:
			rest.Unmatched = append(rest.Unmatched, l.spelled)
		}
		rest.Extensions = append(rest.Extensions, l.extension())
	}
	// Generated files and those of libraries are in many a report, and worth naming only if there is nothing else.
	if len(placed) == 0 {
		for _, l := range external {
			rest.Unmatched, rest.Extensions = append(rest.Unmatched, l.spelled), append(rest.Extensions, l.extension())
		}
	}
	rest.Extensions = slices.DeleteFunc(rest.Extensions, func(kind string) bool { return kind == "" })
	return report.JoinCoverage(append(placed, rest)...)
}

func (l listedFile) extension() string { return path.Ext(cmp.Or(l.file, l.path)) }

// listedFiles returns the files of a report, each with its source if it has one.
func (v *view) listedFiles(f report.File) (listed []listedFile) {
	groups := f.ByGroup
	if groups == nil {
		groups = map[string]map[string]report.Lines{"": f.Coverage.ByFile}
	}
	for group, files := range groups {
		for spelled, lines := range files {
			l := listedFile{spelled: spelled, path: v.plainPath(spelled), group: group, lines: lines}
			listed = append(listed, l)
		}
	}
	if f.Format != report.JaCoCo && f.Format != report.GoCover {
		v.findBase(rootedPaths(listed, f.SourceRoots))
	}
	for i, l := range listed {
		listed[i].source = v.coveredFile(l, f)
	}
	dropDoubtfulGuesses(listed)
	return listed
}

// rootedPaths returns the distinct paths of a report, under its source folder if it has one.
func rootedPaths(listed []listedFile, roots []string) (paths []string) {
	if len(roots) > 1 {
		return nil // each path is under only one of them
	}
	for _, l := range listed {
		if len(roots) == 1 && !isAbs(l.path) {
			l.path = path.Join(slashPath(roots[0]), l.path)
		}
		paths = append(paths, l.path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// dropDoubtfulGuesses takes the source from each path that fits only by its end, if the rest of the report speaks
// against it. A report that names a file outright means another one by any other path. And a folder elsewhere is a
// copy of the repository only if no file is named outright, and it has most of the files. Otherwise it is a library.
func dropDoubtfulGuesses(listed []listedFile) {
	named, elsewhere := map[string]bool{}, map[string]bool{}
	byCheckout := map[string]map[string]bool{}
	for _, l := range listed {
		switch {
		case l.file != "" && !l.guessed:
			named[l.file] = true
		case l.checkout != "":
			if byCheckout[l.checkout] == nil {
				byCheckout[l.checkout] = map[string]bool{}
			}
			byCheckout[l.checkout][l.file], elsewhere[l.file] = true, true
		}
	}
	for i, l := range listed {
		inLibrary := l.checkout != "" && (len(named) > 0 || 2*len(byCheckout[l.checkout]) <= len(elsewhere))
		if inLibrary || l.guessed && named[l.file] {
			listed[i].source = source{}
		}
	}
}
