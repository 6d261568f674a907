package page

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAMatrixIsOneGateWithAGrid(t *testing.T) {
	page := open(t, matrixRun())
	page.shows("#gates .card > .gate > .line > b", "unit", "docs", "build", "lint")
	page.shows(".cells th", "python", "db postgres", "db sqlite", "3.11", "3.12", "3.13")
	page.shows(".cells a",
		"40 passed, 2 attempts", "40 passed, reused", "40 passed", "1 failed", "40 passed", "1 failed")
	page.mentions(".matrix", "6 cells: 2 failed, 4 passed.", "3.11-postgres: It passed on a retry.",
		"gatehouse run unit-3.12-sqlite unit-3.13-sqlite")

	page.shows("#failing .from", "unit (3.12-sqlite, 3.13-sqlite)", "docs")
	page.shows("#failing .command", "tests/test_cart.py::test_total")
	page.search("test_total")
	page.shows("#found .from", "unit-3.12-sqlite", "unit-3.13-sqlite")

	page.click(".cells .fail")
	page.shows(":target .command", "gatehouse run unit-3.12-sqlite", "gatehouse shell unit-3.12-sqlite")
}

func TestCausesComeFirst(t *testing.T) {
	page := open(t, matrixRun())
	page.shows("#states .status", "2 failed", "1 test file did not load", "238 passed")
	page.mentions(".totals", "240 tests")
	page.shows("#failing .test:last-child .body > .said", "ModuleNotFoundError: No module named 'sphinx'")
	page.shows(".trouble .issue:first-child .dotted > *", "error in the log", "src/cart.c:14")
}

func TestFindingsAndReuse(t *testing.T) {
	page := open(t, matrixRun())
	page.shows("#findings tbody .status", "error", "warning", "note")
	page.shows("#findings .place", "src/a.py:3", "/lib/b.py:4", "src/a.py")
	page.mentions("#findings", "1 error, 1 warning, 1 note, 2 suppressed", "F401", "os is unused")
	page.mentions("#verdicts", "1 of those reused")
	page.mentions(".matrix > .line", "3.11-sqlite: reused from commit b81d04c9a7e2, run on 2026-03-01 12:00 UTC")
}

func TestCaretsPointAtTheirColumn(t *testing.T) {
	page := open(t, matrixRun())
	offset := eval[float64](page, `(() => {
		const text = document.querySelector("#failing .said").firstChild;
		const left = (at) => {
			const r = new Range();
			r.setStart(text, at);
			r.setEnd(text, at + 1);
			return r.getBoundingClientRect().left;
		};
		return Math.abs(left(text.data.indexOf("^")) - left(text.data.indexOf("- mmmm") + 3));
	})()`)
	if offset > 0.5 {
		t.Errorf("the caret is %.1f pixels off", offset)
	}
}

func TestLinksOpenLogsAndArtifacts(t *testing.T) {
	for link, name := range map[string]string{
		`a[href$=".log"]`: "logs/build.log",
		`a[href$=".txt"]`: "artifacts/build/out/a #1?.txt",
	} {
		address := save(t, written(t, matrixRun()))
		file := filepath.Join(filepath.Dir(strings.TrimPrefix(address, "file://")), name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte("the content"), 0o644); err != nil {
			t.Fatal(err)
		}
		page := newTab(t)
		page.visit(address)
		target := newTab(t)
		target.visit(eval[string](page, "document.querySelector('"+link+"').href"))
		target.shows("pre", "the content")
	}
}
