package locate

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A view is the repository as seen from one report.
type view struct {
	*Index
	mount string
	// report is the report's own path.
	report string
	// home is the folder that the report is known to be about, or else the top.
	home string
	// cwd is the folder in which the runner started.
	cwd string
	// bases are the folders that a relative path may start from, the likeliest first.
	bases []string
	// near are the folders in which to look for a file by the end of its path, the narrowest first.
	near []string

	parsed   map[string]frame
	resolved map[lookupKey]match
	scopes   map[string]string
}

// A test is what is known of the failing test, apart from its frames.
type test struct{ scope, file string }

// A lookupKey is a path, and all else that decides which file it stands for.
type lookupKey struct {
	path string
	jvm  bool
	test test
}

// A match is the file that a path stands for. The zero value is no file.
type match struct {
	file    string
	library bool // in the repository, but not the project's own
}

func newView(x *Index, reportPath string, from Origin) *view {
	v := &view{
		Index: x, mount: slashPath(from.Mount),
		parsed: map[string]frame{}, resolved: map[lookupKey]match{}, scopes: map[string]string{},
	}
	cwd := path.Join(x.root, from.Cwd)
	v.cwd, reportPath = cwd, slashPath(reportPath)
	if isAbs(reportPath) {
		reportPath, _ = relativeTo(slashPath(x.top), reportPath)
	} else {
		reportPath = path.Join(x.root, reportPath)
	}
	v.report, v.home = reportPath, "."
	// The report's folders: those within the runner's, and those beside it.
	var within, beside []string
	for _, dir := range ancestors(path.Dir(reportPath)) {
		if _, above := relativeTo(dir, cwd); above {
			break
		}
		if _, ok := relativeTo(cwd, dir); ok {
			within = append(within, dir)
		} else {
			beside = append(beside, dir)
		}
	}
	modules := slices.DeleteFunc(slices.Clone(within), func(dir string) bool { return !x.files().modules[dir] })
	above := ancestors(path.Dir(cwd))
	v.bases = slices.Concat(modules, []string{cwd}, within, beside, above)
	v.near = slices.Concat(within, []string{cwd}, beside, above)
	return v
}

func (v *view) resolve(f frame, t test) match {
	if f.path == "" {
		return match{}
	}
	q := lookupKey{path: f.path, jvm: f.jvm, test: t}
	if f.jvm {
		q.test = test{} // the package says it all, and libraries' frames are then looked up once
	}
	m, ok := v.resolved[q]
	if !ok {
		if file := v.lookUp(q); file != "" && v.exists(file) {
			m = match{file: file, library: isLibrary(v.fromRoot(file)) || v.ignored(file, t)}
		}
		v.resolved[q] = m
	}
	return m
}

// ignored reports whether a file is one that git ignores or does not see, such as
// generated code or a submodule's. A test's own file is the project's all the same.
func (v *view) ignored(file string, t test) bool { return !v.files().all[file] && file != t.file }

func (v *view) fromRoot(file string) string {
	rel, ok := relativeTo(v.root, file)
	if !ok {
		return file
	}
	return rel
}

func (v *view) lookUp(q lookupKey) string {
	if q.jvm {
		return v.jvmFile(q.path)
	}
	p := slashPath(withoutScheme(q.path))
	if !isAbs(p) {
		return v.relative(p, q)
	}
	if rel, ok := relativeTo(v.mount, p); ok && isAbs(v.mount) && v.exists(path.Join(v.root, rel)) {
		return path.Join(v.root, rel)
	}
	if rel, ok := relativeTo(slashPath(v.top), p); ok {
		return rel
	}
	if _, mounted := relativeTo(v.mount, p); mounted && v.mount != "/" {
		return ""
	}
	return v.inOtherCheckout(p, 1)
}

// relative returns the file for a path that starts in a folder that the report does not name, or "".
func (v *view) relative(p string, q lookupKey) string {
	if strings.HasSuffix(p, ".go") && !strings.ContainsAny(q.path, `/\`) {
		return v.goFile(p, q.test.scope)
	}
	for _, base := range v.bases {
		if file := path.Join(base, p); v.files().all[file] {
			return file
		}
	}
	for _, base := range v.bases {
		if file := path.Join(base, p); filepath.IsLocal(file) && v.exists(file) {
			return file
		}
	}
	for strings.HasPrefix(p, "../") {
		p = p[len("../"):]
	}
	candidates := v.files().endingIn(p)
	switch first, _, _ := strings.Cut(p, "/"); {
	case slices.Contains(candidates, q.test.file):
		return q.test.file
	case len(candidates) > 0:
		return v.nearest(candidates)
	case strings.Contains(first, "."): // an import path, such as "go test -trimpath" leaves
		return cmp.Or(v.nearest(v.goFiles(path.Dir(p), path.Base(p))), v.inOtherCheckout(p, 2))
	}
	return v.inOtherCheckout(p, 2)
}

// inOtherCheckout returns the file for a path in another copy of the repository, such as one in an image or on
// another machine, or "". At least the given number of its last elements must fit.
func (v *view) inOtherCheckout(p string, atLeast int) string {
	if isLibrary(p) || systemPath.MatchString(p) || len(v.files().byEnd[path.Base(p)]) == 0 {
		return ""
	}
	for strings.Count(p, "/") >= atLeast {
		_, p, _ = strings.Cut(p, "/")
		for _, base := range v.bases {
			if file := path.Join(base, p); v.files().all[file] {
				return file
			}
		}
	}
	return ""
}

// nearest returns the one candidate that is closest to the report, or "" if several are equally close.
func (v *view) nearest(candidates []string) string {
	for _, dir := range v.near {
		var found []string
		for _, file := range candidates {
			if rel, ok := relativeTo(dir, file); ok && !isLibrary(rel) && v.exists(file) {
				if found = append(found, file); len(found) > 1 {
					return ""
				}
			}
		}
		if len(found) == 1 {
			return found[0]
		}
	}
	return ""
}

var (
	// installedFolders hold what a package manager fetched.
	installedFolders = []string{"node_modules", "site-packages", "dist-packages", ".venv", ".tox", "_deps"}
	// vendorFolders hold copies of other projects.
	vendorFolders = []string{"vendor", "third_party", "third-party", "thirdparty", "3rdparty"}
	// systemPath matches where toolchains keep their own sources and their caches.
	systemPath = regexp.MustCompile(`^/usr/(local/)?(lib|lib64|include|share|go|bundle)/|^/rustc/|/hostedtoolcache/|` +
		`/lib/python\d|/lib/ruby/|/gems/|/\.cargo/|/cargo/registry/|/\.rustup/|` +
		`/pkg/mod/|@v\d|/go[\d.][^/]*/src/|(^|/src/)(testing|runtime|reflect)/\w+\.go$|^internal/.*\.js$`)
)

func isLibrary(p string) bool {
	for folder := range strings.SplitSeq(p, "/") {
		if slices.Contains(installedFolders, folder) || slices.Contains(vendorFolders, folder) {
			return true
		}
	}
	return false
}

// withoutScheme turns a URL of a file, a bundle or a development server into a path.
func withoutScheme(p string) string {
	scheme, rest, ok := strings.Cut(p, "://")
	if !ok {
		return p
	}
	if unescaped, err := url.PathUnescape(rest); err == nil {
		rest = unescaped
	}
	_, rest, _ = strings.Cut(rest, "/") // the host
	if scheme == "file" && !isAbs(rest) {
		return "/" + rest
	}
	return rest
}

func slashPath(p string) string { return path.Clean(strings.ReplaceAll(p, `\`, "/")) }

// isAbs reports whether p is absolute on Unix or Windows, since a report may come from either.
func isAbs(p string) bool { return strings.HasPrefix(p, "/") || len(p) > 2 && p[1:3] == ":/" }

// relativeTo returns p relative to dir, if it is dir or lies within it. Both are clean.
func relativeTo(dir, p string) (rel string, ok bool) {
	switch dir {
	case p:
		return ".", true
	case ".":
		return p, !isAbs(p)
	}
	if rel, ok = strings.CutPrefix(p, strings.TrimSuffix(dir, "/")+"/"); !ok {
		return "", false
	}
	return rel, true
}

// ancestors returns dir and the folders above it, up to the top. For a folder outside, that is only the top.
func ancestors(dir string) (dirs []string) {
	for ; dir != "." && filepath.IsLocal(dir); dir = path.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return append(dirs, ".")
}
