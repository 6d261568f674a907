package locate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

type byFile = map[string]report.Lines

func link(t *testing.T, top, name, target string) {
	t.Helper()
	if err := os.Symlink(target, filepath.Join(top, name)); err != nil {
		t.Fatal(err)
	}
}

// lcov makes a report of entries such as "a.c=2,1", which has one DA line for a.c.
func lcov(entries ...string) (text string) {
	for _, entry := range entries {
		at := strings.LastIndexByte(entry, '=')
		text += "SF:" + entry[:at] + "\nDA:" + entry[at+1:] + "\nend_of_record\n"
	}
	return text
}

// jacoco makes a report of entries such as `api nr="1" ci="1"`, which is a line of till/Tax.kt in the group api.
func jacoco(entries ...string) (text string) {
	for _, entry := range entries {
		group, line, _ := strings.Cut(entry, " ")
		text += `<group name="` + group + `"><package name="till"><sourcefile name="Tax.kt"><line ` + line +
			`/></sourcefile></package></group>`
	}
	return "<report>" + text + "</report>"
}

func placeCoverage(t *testing.T, top, name, content string) *report.LineCoverage {
	t.Helper()
	f := report.Read(name, strings.NewReader(content))
	if f.Class != report.Coverage {
		t.Fatalf("the report is %+v", f)
	}
	return locate.New(t.Context(), top, top).Coverage(f, locate.Origin{Mount: "/mnt"})
}

func TestCoverageGoesOnlyToTheFileThatIsMeant(t *testing.T) {
	const (
		c        = "src/main.c src/io.c src/fmt.c"
		packages = "package.json src/a.ts libs/ui/package.json libs/ui/src/a.ts " +
			"libs/ui-kit/package.json libs/ui-kit/src/a.ts libs/ui-kit/src/b.ts"
		modules = "api/pom.xml=<project><artifactId>till-rest</artifactId></project> api/src/till/Tax.kt " +
			"cli/pom.xml cli/src/till/Tax.kt gen/pom.xml"
		ran, missed = ` nr="1" ci="1"`, ` nr="1" mi="1"`
	)
	for _, tc := range []struct {
		name, files, report, content string
		want                         byFile
	}{
		{"a query", "A.vue", "r", lcov("/mnt/A.vue?vue&type=script&src=a/b=1,0"), byFile{"A.vue": "0"}},
		{"loaders", "A.vue", "r", lcov("node_modules/vue-loader/i.js??r!./A.vue?vue=1,0"), byFile{"A.vue": "0"}},
		{"a compiled template", "A.vue", "r", lcov("A.vue=1,0", "A.vue?vue&type=template=1,1"), byFile{"A.vue": "0"}},
		{"a file as a string", "a.js", "r", lcov("a.js?raw=1,1"), byFile{}},

		{"a library", c, "r", lcov("/mnt/src/main.c=1,1", "/opt/z/src/io.c=1,1"), byFile{"src/main.c": "1"}},
		{"a library beside us", c, "r", lcov("src/main.c=1,1", "../z/src/io.c=1,1"), byFile{"src/main.c": "1"}},
		{"too long to be ours", c, "r", lcov("/opt/z/src/io.c=90,1"), byFile{}},
		{
			"a library and another checkout", c, "r",
			lcov("/b/src/main.c=1,1", "/b/src/io.c=1,0", "/opt/z/src/io.c=1,1"),
			byFile{"src/main.c": "1", "src/io.c": "0"},
		},
		{"two checkouts", c, "r", lcov("/b/src/io.c=1,0", `D:\a\src\io.c=1,1`), byFile{"src/io.c": "1"}},

		{"collected by path", packages, "cov/libs/ui/lcov.info", lcov("src/a.ts=1,1"), byFile{"libs/ui/src/a.ts": "1"}},
		{"collected by name", packages, "cov/ui-kit.info", lcov("src/a.ts=1,1"), byFile{"libs/ui-kit/src/a.ts": "1"}},
		{"the top's own", packages, "cov/lcov.info", lcov("src/a.ts=1,1"), byFile{"src/a.ts": "1"}},
		{
			"the one folder with every path", packages, "cov/1.info", lcov("src/a.ts=1,1", "src/b.ts=1,0"),
			byFile{"libs/ui-kit/src/a.ts": "1", "libs/ui-kit/src/b.ts": "0"},
		},
		{
			"a file that the report's module lacks", packages, "libs/ui/cov/lcov.info",
			lcov("src/a.ts=1,1", "src/b.ts=1,1"), byFile{"libs/ui/src/a.ts": "1"},
		},

		{
			"groups by folder and by artifact", modules, "r", jacoco("till-rest"+ran, "cli"+missed),
			byFile{"api/src/till/Tax.kt": "1", "cli/src/till/Tax.kt": "0"},
		},
		{"groups that say nothing", modules, "api/r", jacoco("one"+ran, "two"+missed), byFile{}},
		{"the group of another module", "gen/pom.xml api/pom.xml api/till/Tax.kt", "r", jacoco("gen" + ran), byFile{}},
		{"groups of one file", "till/Tax.kt", "r", jacoco("unit"+missed, "e2e"+ran), byFile{"till/Tax.kt": "1"}},
		{"a module's collected report", modules, "cov/cli/r.xml", jacoco(ran), byFile{"cli/src/till/Tax.kt": "1"}},
		{
			"the only one that is long enough", "common/till/Tax.kt jvm/till/Tax.kt=a¶b¶c¶d", "r",
			jacoco(` nr="4" ci="1"`), byFile{"jvm/till/Tax.kt": "---1"},
		},
		{"two that are long enough", "common/till/Tax.kt jvm/till/Tax.kt", "r", jacoco(` nr="3" ci="1"`), byFile{}},
		{"inlined past the end", "till/Tax.kt=x", "r", jacoco(` nr="3" ci="1"`), byFile{"till/Tax.kt": "--1"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got := placeCoverage(t, repository(t, tc.files), tc.report, tc.content)
			if diff := cmp.Diff(tc.want, got.ByFile); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func TestCoverageThroughLinks(t *testing.T) {
	top := repository(t, "lib/a.h lib/b.h lib/c.h node_modules/.keep")
	link(t, top, "include", "lib")
	link(t, top, "b.h", filepath.Join(top, "lib/b.h"))
	link(t, top, "node_modules/lib", "../lib")
	content := lcov("/mnt/include/a.h=1,0", "lib/a.h=2,1", "b.h=1,1", "node_modules/lib/c.h=1,0")
	want := byFile{"lib/a.h": "01", "lib/b.h": "1", "lib/c.h": "0"}
	if diff := cmp.Diff(want, placeCoverage(t, top, "r", content).ByFile); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestKindsOfFileThatAreMeasuredWithoutBeingPlaced(t *testing.T) {
	repo := testbed.NewRepo(t)
	repo.Write(testbed.Files{".gitignore": "build\n", "build/a.js": "1\n", "a.py": "1\n", "b.c": "1\n", "c.h": "1\n"})
	content := lcov("build/a.js=1,1", "a.py=1,1", "/usr/include/x.hpp=1,1") +
		"SF:b.c\nFNF:2\nFNH:0\nend_of_record\nSF:c.h\nFNF:0\nend_of_record\n"
	want := &report.LineCoverage{
		Files: 1, Lines: 1, Covered: 1,
		ByFile: byFile{"a.py": "1", "c.h": ""}, Extensions: []string{".c", ".h", ".js", ".py"},
	}
	if diff := cmp.Diff(want, placeCoverage(t, repo.Dir, "r", content)); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
