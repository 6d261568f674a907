package locate_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
)

func coverageOf(format report.Format, roots []string, paths ...string) report.File {
	c := &report.LineCoverage{ByFile: map[string]report.Lines{}}
	for _, p := range paths {
		c.ByFile[p] = "10"
	}
	return report.File{Path: "out/coverage", Format: format, Coverage: c, SourceRoots: roots}
}

func TestCoveragePaths(t *testing.T) {
	top := repository(t, `util.py src/util.py lib/util.py src/é~b.py
		src/shop/__init__.py src/shop/cart.py src/shop/json/codec.py
		web/package.json web/src/index.js src/index.js a/x/twin.c b/x/twin.c a/only.c
		svc/go.mod=module~example.test/svc svc/main.go svc/db/db.go
		jvm/src/main/java/com/shop/Cart.java=package~com.shop; jvm/src/main/kotlin/Till.kt=package~com.shop`)
	for _, tc := range []struct {
		name              string
		format            report.Format
		root, cwd, report string
		sources           []string
		path, want        string
	}{
		{name: "under the mount", path: "/mnt/src/é b.py", want: "src/é b.py"},
		{name: "a manifest below the top", root: "src", path: "/mnt/util.py", want: "src/util.py"},
		{name: "on the host", path: top + "/util.py", want: "util.py"},
		{name: "from the runner's folder", cwd: "web", path: "./src/index.js", want: "web/src/index.js"},
		{
			name:   "from the report's module",
			report: "web/coverage/lcov.info",
			path:   "src/index.js",
			want:   "web/src/index.js",
		},
		{name: "from a build folder", path: "../a/only.c", want: "a/only.c"},
		{name: "another checkout", path: `C:\build\a\only.c`, want: "a/only.c"},
		{name: "a deterministic build of .NET", path: "/_/util.py", want: "util.py"},
		{name: "a unique end", path: "shop/cart.py", want: "src/shop/cart.py"},
		{name: "an end that two files have", path: "x/twin.c"},
		{name: "a name alone", path: "only.c"},
		{name: "only the name fits", path: "/opt/tool/util.py"},
		{name: "missing under the mount", path: "/mnt/gone/a/only.c"},
		{name: "outside", path: "../only.c"},
		{name: "a library", path: "/opt/node_modules/dep/src/index.js"},

		{
			name: "installed by pip",
			path: "/home/u/.local/lib/python3.13/site-packages/shop/cart.py",
			want: "src/shop/cart.py",
		},
		{name: "a library named as a subpackage", path: "/usr/lib/python3/dist-packages/json/codec.py"},

		{name: "a source before the root", sources: []string{"/mnt/src"}, path: "util.py", want: "src/util.py"},
		{name: "a relative source", sources: []string{"lib"}, path: "util.py", want: "lib/util.py"},
		{name: "an empty source", sources: []string{""}, path: "util.py", want: "util.py"},
		{
			name:    "the source that has it",
			sources: []string{"/mnt/lib", "/mnt/src"},
			path:    "shop/cart.py",
			want:    "src/shop/cart.py",
		},
		{name: "two sources that have it", sources: []string{"/mnt/lib", "/mnt/src"}, path: "util.py"},
		{name: "a source in another checkout", sources: []string{"/app/lib"}, path: "util.py", want: "lib/util.py"},
		{name: "the file system as the source", sources: []string{"/"}, path: "mnt/util.py", want: "util.py"},
		{name: "a library as the source", sources: []string{"/venv/site-packages/dep"}, path: "util.py"},

		{name: "an import path", format: report.GoCover, path: "example.test/svc/db/db.go", want: "svc/db/db.go"},
		{name: "another module", format: report.GoCover, path: "other.test/svc/db/db.go"},
		{
			name:   "a Java package",
			format: report.JaCoCo,
			path:   "com/shop/Cart.java",
			want:   "jvm/src/main/java/com/shop/Cart.java",
		},
		{
			name:   "Kotlin outside its package's folder",
			format: report.JaCoCo,
			path:   "com/shop/Till.kt",
			want:   "jvm/src/main/kotlin/Till.kt",
		},
		{name: "another package", format: report.JaCoCo, path: "org/other/Till.kt"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := coverageOf(tc.format, tc.sources, tc.path)
			if tc.report != "" {
				f.Path = tc.report
			}
			want := &report.LineCoverage{
				ByFile:     map[string]report.Lines{},
				Unmatched:  []string{tc.path},
				Extensions: []string{filepath.Ext(tc.path)},
			}
			if tc.want != "" {
				want.Files, want.Lines, want.Covered, want.ByFile[tc.want], want.Unmatched = 1, 2, 1, "10", nil
			}
			index := locate.New(t.Context(), top, filepath.Join(top, tc.root))
			got := index.Coverage(f, locate.Origin{Mount: "/mnt", Cwd: tc.cwd})
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func TestCoverageOfSeveralPaths(t *testing.T) {
	top := repository(t, "src/a.c src/b.c")
	f := coverageOf("lcov", nil, "src/a.c", "src/b.c", "/usr/include/stdio.h", "gone.cc")
	f.Coverage.ByFile["/mnt/src/a.c"] = "01"
	f.Coverage.ByFile["/opt/other/src/b.c"] = "11"
	want := &report.LineCoverage{
		Files: 2, Lines: 4, Covered: 3, ByFile: map[string]report.Lines{"src/a.c": "11", "src/b.c": "10"},
		Unmatched: []string{"/opt/other/src/b.c", "gone.cc"}, Extensions: []string{".c", ".cc"},
	}
	if diff := cmp.Diff(want, locate.New(t.Context(), top, top).Coverage(f, locate.Origin{Mount: "/mnt"})); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
