package locate

import (
	"cmp"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// Findings gives each finding of f that names a file of the repository that file's path from
// the top, and marks it as placed. The path of f is relative to the root, or absolute.
func (x *Index) Findings(f *report.File, from Origin) {
	if len(f.Findings) == 0 {
		return
	}
	v := newView(x, f.Path, from)
	sources := map[string]source{"": {}}
	for i := range f.Findings {
		finding := &f.Findings[i]
		if finding.Placed {
			continue
		}
		spelled := cmp.Or(finding.RawFile, finding.File)
		at, ok := sources[spelled]
		if !ok {
			at = v.findingFile(v.plainPath(spelled))
			sources[spelled] = at
		}
		if at.file != "" && (!at.guessed || x.hasLine(at.file, finding.Line)) {
			finding.File, finding.Placed = at.file, true
		}
		finding.RawFile = ""
	}
}

// findingFile returns the source for the path of a finding, or the zero source. The other findings have no say,
// so that a finding has the same file in every run that has it.
func (v *view) findingFile(p string) source {
	if file := v.exactFile(p); file != "" || v.mounted(p) {
		return source{file: file}
	}
	if isAbs(p) {
		if at := v.fromOtherCheckout(p, 0); at.file != "" || isExternal(p) {
			return at
		}
	}
	// A tool may name files from the folder that it was given, and Checkov puts a slash before that.
	candidates := v.realFiles(v.files().endingIn(strings.TrimPrefix(p, "/")))
	if strings.Contains(p, "/") && !isAbs(p) {
		candidates = v.closest(candidates)
	}
	return source{file: soleFile(candidates), guessed: true}
}
