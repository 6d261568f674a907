package locate

import (
	"cmp"
	"path"
	"path/filepath"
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
	files := map[string]string{"": ""}
	for i := range f.Findings {
		finding := &f.Findings[i]
		if finding.Placed {
			continue
		}
		spelled := cmp.Or(finding.RawFile, finding.File)
		file, ok := files[spelled]
		if !ok {
			file = v.findingFile(slashPath(withoutScheme(spelled)))
			files[spelled] = file
		}
		if file != "" && x.exists(file) {
			finding.File, finding.Placed = file, true
		}
		finding.RawFile = ""
	}
}

// findingFile returns the repository's file for the path of a finding, or "".
// A linter writes whole paths, so unlike in a stack trace a file's name alone is no match.
func (v *view) findingFile(p string) string {
	if isAbs(p) {
		rel, mounted := relativeTo(v.mount, p)
		if file := path.Join(v.root, rel); mounted && isAbs(v.mount) && v.exists(file) {
			return file
		}
		if rel, ok := relativeTo(slashPath(v.top), p); ok {
			return rel
		}
		if mounted && v.mount != "/" {
			return ""
		}
		return v.inOtherCheckout(p, 2)
	}
	for _, base := range v.bases {
		if file := path.Join(base, p); filepath.IsLocal(file) && v.exists(file) {
			return file
		}
	}
	if !strings.Contains(p, "/") {
		return ""
	}
	return v.nearest(v.files().endingIn(p))
}
