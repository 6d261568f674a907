package locate_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
)

func TestFindings(t *testing.T) {
	top := repository(t, "main.go app/main.go app/web/main.go app/src/a~b.py app/lib/only.c "+
		"a/x/twin.c b/x/twin.c a/short.c=x a/v.c a/v.c~(old)")
	link(t, top, "include", "app/lib")
	link(t, top, "out", repository(t, "far.c"))
	for _, tc := range []struct{ name, root, cwd, file, want string }{
		{"under the mount", "app", "", "/mnt/main.go", "app/main.go"},
		{"a file URI", "app", "", "file:///mnt/src/a%20b.py", "app/src/a b.py"},
		{"on the host", "app", "", top + "/main.go", "main.go"},
		{"from the runner's folder", "app", "web", "main.go", "app/web/main.go"},
		{"from the root", "", "", "./main.go", "main.go"},
		{"above the runner's folder", "app", "web", "../main.go", "app/main.go"},
		{"backslashes", "", "", `app\lib\only.c`, "app/lib/only.c"},
		{"another checkout", "", "", `C:\build\app\lib\only.c`, "app/lib/only.c"},
		{"a unique end", "", "", "lib/only.c", "app/lib/only.c"},
		{"an end that two files have", "", "", "x/twin.c", ""},
		{"a name that one file has", "", "", "only.c", "app/lib/only.c"},
		{"a name after a slash", "", "", "/only.c", "app/lib/only.c"},
		{"a name that two files have", "", "", "twin.c", ""},
		{"a file too short for the line", "", "", "short.c", ""},
		{"a library's file, too long to be ours", "", "", "/opt/dep/a/short.c", ""},
		{"a remark", "", "", `app/lib/only.c (in context of class Shop\Till)`, "app/lib/only.c"},
		{"a name like a remark", "", "", "a/v.c (old)", "a/v.c (old)"},
		{"a loader's query", "", "", "/mnt/app/lib/only.c?x=a/b", "app/lib/only.c"},
		{"a linked folder", "", "", "/mnt/include/only.c", "app/lib/only.c"},
		{"a link that leads out", "", "", "out/far.c", ""},
		{"only the name fits", "", "", "/opt/tool/main.go", ""},
		{"missing under the mount", "", "", "/mnt/gone/app/main.go", ""},
		{"outside", "", "", "../main.go", ""},
		{"a folder", "", "", "app", ""},
		{"no file", "", "", "", ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := report.File{Path: "lint.sarif", Findings: []report.Finding{{File: tc.file, Line: 3}}}
			index := locate.New(t.Context(), top, filepath.Join(top, tc.root))
			want := report.Finding{File: tc.want, Line: 3, Placed: true}
			if tc.want == "" {
				want = f.Findings[0]
			}
			for range 2 {
				if index.Findings(&f, locate.Origin{Mount: "/mnt", Cwd: tc.cwd}); f.Findings[0] != want {
					t.Errorf("got %+v, want %+v", f.Findings[0], want)
				}
			}
		})
	}
}

func TestFindingUnderAMaskedFolder(t *testing.T) {
	top := repository(t, "a.go")
	content := `<checkstyle><file name="/mnt/a.go"><error/></file>` +
		`<file name="/mnt/gone.go"><error/></file></checkstyle>`
	f := report.ReadMasked("r.xml", strings.NewReader(content), strings.NewReplacer("mnt", "***").Replace)
	locate.New(t.Context(), top, top).Findings(&f, locate.Origin{Mount: "/mnt"})
	placed := report.Finding{Level: "warning", File: "a.go", Placed: true}
	other := report.Finding{Level: "warning", File: "/***/gone.go"}
	if len(f.Findings) != 2 || f.Findings[0] != placed || f.Findings[1] != other {
		t.Errorf("got %+v", f.Findings)
	}
}
