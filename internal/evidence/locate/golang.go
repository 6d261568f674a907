package locate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// readGoModules returns the folders of the repository's Go modules, by module path.
func (x *Index) readGoModules() map[string][]string {
	modules := map[string][]string{}
	for _, file := range x.files().byEnd["go.mod"] {
		if module := modfile.ModulePath([]byte(x.source(file))); module != "" {
			modules[module] = append(modules[module], path.Dir(file))
		}
	}
	return modules
}

// goFiles returns the files of a name in the package with an import path.
func (x *Index) goFiles(importPath, name string) (files []string) {
	for module := importPath; module != "." && module != "/" && len(files) == 0; module = path.Dir(module) {
		for _, dir := range x.goModules()[module] {
			if file := path.Join(dir, strings.TrimPrefix(importPath, module), name); x.exists(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// goFile returns the file for a bare name, as package testing prints it for a test in a package, or "".
func (v *view) goFile(name, importPath string) string {
	if files := v.goFiles(importPath, name); len(files) == 1 {
		return files[0]
	} else if len(files) > 1 {
		return v.nearest(files)
	}
	// Some converters keep only the end of the import path, and a helper may lie in another package.
	if files := v.files().endingIn(path.Join(path.Base(importPath), name)); len(files) > 0 {
		return v.nearest(files)
	}
	return v.nearest(v.files().endingIn(name))
}

var goLogCall = regexp.MustCompile(`^\s*\w+(?:\.T\(\))?\.Logf?\(`)

// onlyLogs reports whether a line of Go is a call of t.Log. In a test's output, that looks just like t.Error.
func (x *Index) onlyLogs(at location) bool {
	lines := x.logLines.get(at.file, func() (lines []int) {
		for i, line := range strings.Split(x.source(at.file), "\n") {
			if strings.Contains(line, ".Log") && goLogCall.MatchString(line) {
				lines = append(lines, i+1)
			}
		}
		return lines
	})
	_, found := slices.BinarySearch(lines, at.line)
	return found
}
