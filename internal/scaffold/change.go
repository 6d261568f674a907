package scaffold

import "slices"

// A Change is the section of a manifest that tells a project's code from its tests.
type Change struct{ Code, Tests []string }

// changeOf returns globs for the files of the projects, or nil if they hold no code.
func changeOf(projects []Project) *Change {
	code, tests := globList{seen: map[string]bool{}}, globList{seen: map[string]bool{}}
	for _, p := range projects {
		switch l := p.kind.language; {
		case !p.RunsTests():
		case l == dotnet && isDotnetTests(p.folder) && p.parent != nil: // its code is in the projects beside it
			code.add(p.parent, l.code)
			tests.add(p.folder, []string{"."})
		default:
			if !code.add(p.folder, l.code) && (l != python || !code.add(p.folder, pythonPackages(p.folder))) {
				code.add(p.folder, l.fallbackCode)
			}
			tests.add(p.folder, l.tests)
		}
	}
	if len(code.globs) == 0 {
		return nil
	}
	return &Change{Code: code.globs, Tests: tests.globs}
}

// A globList holds globs from the root, each of which matches a file that those before it do not.
type globList struct {
	globs []string
	seen  map[string]bool
}

// add takes globs from a folder, and reports whether any of them matches a file.
func (l *globList) add(f *folder, globs []string) (matched bool) {
	for _, glob := range globs {
		files := f.matches(glob)
		if slices.ContainsFunc(files, func(file string) bool { return !l.seen[file] }) {
			l.globs = append(l.globs, f.Glob(glob))
		}
		for _, file := range files {
			matched, l.seen[file] = true, true
		}
	}
	return matched
}
