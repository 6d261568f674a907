package locate

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// packageFolder turns "com.shop.Cart.add" into "com/shop/". A method's name may hold anything, dots too.
func packageFolder(method string) string {
	if space := strings.IndexByte(method, ' '); space >= 0 {
		method = method[:space]
	}
	parts := strings.Split(method, ".")
	if len(parts) <= 2 {
		return ""
	}
	return strings.Join(parts[:len(parts)-2], "/") + "/"
}

var packageClause = regexp.MustCompile(`(?m)^\s*package\s+([\pL\w.]+)`)

// jvmFile returns the source file for a package, given as folders, and a file name.
// It returns "" if none fits, or several fit equally well.
func (v *view) jvmFile(p string) string { return v.nearest(v.jvmFiles(p)) }

// jvmFiles returns every file that fits a package and a file name.
func (v *view) jvmFiles(p string) []string {
	folder, name := path.Split(p)
	candidates := v.files().endingIn(p)
	// Kotlin and Scala need not keep a package in folders of its name, and com/shop/ also ends in shop/.
	if len(candidates) == 0 {
		candidates = v.files().endingIn(name)
	}
	return slices.DeleteFunc(candidates, func(file string) bool {
		declared := v.declaredFolder(file)
		return declared != folder && (declared != "" || !strings.HasSuffix("/"+file, "/"+p))
	})
}

// declaredFolder returns the package that a file declares, in the form of packageFolder.
func (x *Index) declaredFolder(file string) string {
	return x.packages.get(file, func() (folder string) {
		for _, m := range packageClause.FindAllStringSubmatch(x.source(file), -1) { // Scala chains them
			if m[1] != "object" {
				folder += strings.ReplaceAll(m[1], ".", "/") + "/"
			}
		}
		return folder
	})
}

// fileOfScope returns the file that a test's class or module is named after, or "" if there is none.
func (v *view) fileOfScope(scope string) string {
	file, ok := v.scopes[scope]
	if !ok && scope != "" {
		file = v.lookUpScope(scope)
		v.scopes[scope] = file
	}
	return file
}

func (v *view) lookUpScope(scope string) string {
	if path.Ext(scope) != "" && len(v.files().byEnd[path.Base(slashPath(scope))]) > 0 {
		if m := v.resolve(frame{path: scope}, test{}); !m.library {
			return m.file
		}
	}
	if !strings.Contains(scope, ".") || strings.ContainsAny(scope, "/ ") {
		return "" // a single word is too weak a sign
	}
	class, _, _ := strings.Cut(scope, "$") // a nested class
	p := strings.ReplaceAll(class, ".", "/")
	ends := []string{p + ".java", p + ".kt", p + ".groovy", p + ".scala", p + ".py"}
	if module := path.Dir(p); strings.Contains(path.Base(module), "test") {
		ends = append(ends, module+".py") // a class within a module
	}
	for _, end := range ends {
		if candidates := v.files().endingIn(end); len(candidates) > 0 {
			return v.nearest(candidates)
		}
	}
	return ""
}
