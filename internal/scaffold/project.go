package scaffold

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Project is a folder with tests or with a linter's settings, and gets one gate. It is the data of a toolchain's
// template.
type Project struct {
	*folder `json:"-"`

	Gate      string `json:"gate"`
	Toolchain string `json:"toolchain"`
	// Marker is the file that it was recognised by, from the root.
	Marker string `json:"marker"`

	// Versions are those of its language or tool that the repository's workflows use, oldest first.
	Versions []string `json:"versions,omitempty"`
	// OnlyNewFindings is set for a linter that a workflow holds only to the lines that a change touches.
	OnlyNewFindings bool `json:"-"`

	kind *toolchain
	// workflowPnpm is the version of pnpm that a workflow sets up.
	workflowPnpm string
}

// HasMatrix reports whether the gate runs on several versions.
func (p Project) HasMatrix() bool { return len(p.Versions) > 1 && !p.kind.linter }

// Language names the gate's key in a matrix.
func (p Project) Language() string { return p.kind.language.name }

// Version returns the gate's version of its language: the matrix's, or the one that the project's own files state,
// or a workflow's, or the default.
func (p Project) Version(stated string) string {
	if p.HasMatrix() {
		return expression("matrix." + p.Language())
	}
	return cmp.Or(stated, newest(p.Versions), p.kind.language.defaultVersion)
}

// Builds reports whether the gate has a Dockerfile.
func (p Project) Builds() bool { return p.kind.builds != nil && p.kind.builds(p) }

// BuildContext returns the folder for the Dockerfile of a toolchain that has no ready image.
func (p Project) BuildContext() string { return p.Path("ci/" + p.kind.template) }

// recognise returns the projects in a folder and below it, and notes on what they leave out.
func recognise(top *folder) (projects []Project, notes []string) {
	var visit func(f *folder, covered []string)
	visit = func(f *folder, covered []string) {
		tested := slices.Clone(covered)
		for i := range toolchains {
			t := &toolchains[i]
			markers := f.Files(t.marker)
			if len(markers) == 0 || slices.Contains(tested, t.template) || t.fits != nil && !t.fits(f) {
				continue
			}
			projects = append(projects, Project{folder: f, Toolchain: t.title, Marker: f.Path(markers[0]), kind: t})
			tested = append(tested, t.template)
			if t.covers != nil && t.covers(f) {
				covered = append(slices.Clip(covered), t.template)
			}
		}
		notes = append(notes, notesOn(f, tested)...)
		for _, child := range f.children {
			visit(child, covered)
		}
	}
	visit(top, nil)
	linters := slices.DeleteFunc(slices.Clone(projects), func(p Project) bool { return !p.kind.linter })
	projects = slices.DeleteFunc(projects, func(p Project) bool { return p.kind.linter })
	nameGates(projects, "unit")
	nameGates(linters, "lint")
	return append(projects, linters...), notes
}

// nameGates names a single gate stem. With several, it appends each one's folder, its toolchain or both.
func nameGates(projects []Project, stem string) {
	if len(projects) == 1 {
		projects[0].Gate = stem
		return
	}
	inFolder, used := map[string]int{}, map[string]bool{}
	for _, p := range projects {
		inFolder[p.Dir]++
	}
	for i, p := range projects {
		suffix := cmp.Or(slug(p.Dir), p.kind.template)
		if inFolder[p.Dir] > 1 {
			suffix = slug(p.Dir + "-" + p.kind.template)
		}
		name := stem + "-" + suffix
		for n := 2; used[name]; n++ {
			name = fmt.Sprintf("%s-%s-%d", stem, suffix, n)
		}
		projects[i].Gate, used[name] = name, true
	}
}

var notInAName = regexp.MustCompile(`[^a-z0-9]+`)

// slug makes the end of a path fit for a name.
func slug(path string) string {
	const most = 60
	name := notInAName.ReplaceAllString(strings.ToLower(path), "-")
	return strings.Trim(name[max(0, len(name)-most):], "-")
}
