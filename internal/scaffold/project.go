package scaffold

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Project is a folder with tests, or with a tool that checks it, and gets one gate. It is the data of a toolchain's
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

	// Inputs are the gate's. Placeholders names the files that they leave out and its build needs, from its folder.
	Inputs, Placeholders []string `json:"-"`

	kind *toolchain
	repo *repository
	// command is how the repository runs the toolchain here, if that is known.
	command task
	// workflowPnpm is the version of pnpm that a workflow sets up.
	workflowPnpm string
}

// Command returns how the repository runs the toolchain here, or "".
func (p Project) Command() string { return p.command.text }

// RunsTests tells a gate with tests from one that lints, checks types or formats.
func (p Project) RunsTests() bool { return p.kind.role == runsTests }

// HasMatrix reports whether the gate runs on several versions.
func (p Project) HasMatrix() bool { return len(p.Versions) > 1 && p.RunsTests() }

// OwnVolume names a cache that no other gate or cell has, for a tool that cannot share one between containers.
func (p Project) OwnVolume(tool string) string {
	if p.HasMatrix() {
		return tool + "-" + p.Gate + "-" + p.Version("")
	}
	return tool + "-" + p.Gate
}

// Language names the gate's key in a matrix.
func (p Project) Language() string { return p.kind.language.name }

// Version returns the gate's version of its language: the matrix's, or the one that the project's own files state,
// or a workflow's, or the default.
func (p Project) Version(stated string) string {
	if p.HasMatrix() {
		return expression("matrix." + p.Language())
	}
	return cmp.Or(stated, newest(p.Versions), p.kind.image().defaultVersion)
}

// Builds reports whether the gate has a Dockerfile.
func (p Project) Builds() bool { return p.kind.builds != nil && p.kind.builds(p) }

// BuildContext returns the folder for the Dockerfile of a toolchain that has no ready image.
func (p Project) BuildContext() string { return p.Path("ci/" + p.kind.template) }

// recognise returns the projects in a folder and below it, and notes on what they leave out.
func recognise(top *folder, repo *repository) (projects []Project, notes []string) {
	byRole := map[role][]Project{}
	var visit func(f *folder, covered []string)
	visit = func(f *folder, covered []string) {
		checked := slices.Clone(covered)
		for i := range toolchains {
			t := &toolchains[i]
			marker := t.markerIn(f, repo)
			if marker == "" || slices.Contains(checked, t.template) {
				continue
			}
			byRole[t.role] = append(byRole[t.role], Project{
				folder: f, Toolchain: t.title, Marker: f.Path(marker), command: repo.command(t, f), kind: t, repo: repo,
			})
			checked = append(checked, t.template)
			if t.covers != nil && t.covers(f) {
				covered = append(slices.Clip(covered), t.template)
			}
		}
		notes = append(notes, notesOn(f, checked)...)
		for _, child := range f.children {
			visit(child, covered)
		}
	}
	visit(top, nil)
	for _, r := range roles {
		nameGates(byRole[r], string(r))
		projects = append(projects, byRole[r]...)
	}
	return projects, notes
}

// notesOn returns notes on the files of a folder that get no gate, or that its gate does not honour. kinds holds the
// templates whose gates check the folder.
func notesOn(f *folder, kinds []string) []string {
	var notes []string
	note := func(name, text string) { notes = append(notes, fmt.Sprintf("%s %s.", f.Path(name), text)) }
	has := func(templates ...string) bool {
		return slices.ContainsFunc(templates, func(t string) bool { return slices.Contains(kinds, t) })
	}
	if markers := f.Files(pythonMarker); len(markers) > 0 && !has("python") && f.Dir != "docs" {
		note(markers[0], "gets no gate for tests, since there is no test_*.py or *_test.py beside or below it")
	}
	if locks := f.Files("{pdm,Pipfile}.lock"); len(locks) > 0 && has("python") {
		note(locks[0], "is not read by pip; to test with its versions, change the gate's preamble")
	}
	if f.Has("package.json") && !isNodeWorkspace(f) && !has("jest", "vitest", "mocha") {
		note("package.json", "gets no gate for tests, since it names none of Jest, Vitest and Mocha")
	}
	if framework := f.Find(dotnetProjects, windowsFramework); framework != "" && isDotnetTests(f) {
		note(f.Files(dotnetProjects)[0],
			"targets "+framework+", whose tests need Windows; give dotnet a --framework that Linux has")
	}
	return notes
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
		tool := strings.TrimSuffix(p.kind.template, "-"+stem)
		suffix := cmp.Or(slug(p.Dir), tool)
		if inFolder[p.Dir] > 1 {
			suffix = slug(p.Dir + "-" + tool)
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
