package page

import (
	"reflect"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
)

func TestChangedLinesAreShownRunAndMissed(t *testing.T) {
	page := open(t, sample.MissedLines(gates.Failed, gates.ReasonCoverage))
	page.mentions("#coverage h2", "Tests ran 2 of 5 changed lines (40%), and 5 of 8 lines (62.5%) in all.")
	page.mentions("#coverage div.source", "src/new.py")
	const rows = `[...document.querySelectorAll("#coverage [open] tr")]
		.map(row => row.cells[0].textContent + row.cells[1].textContent).join()`
	if got, want := eval[string](page, rows), "1,2run,3missed,4,5missed,6missed"; got != want {
		t.Errorf("the rows are %s, want %s", got, want)
	}
	page.mentions("#coverage details:not([open])", "src/ok.py")
	page.openEverything()
	page.mentions("#coverage", "Not every changed line is shown")
}

func TestSourceStaysText(t *testing.T) {
	rec := sample.MissedLines(gates.Failed, gates.ReasonCoverage)
	fillStrings(reflect.ValueOf(rec.Change))
	page := open(t, rec)
	page.mentions("#coverage summary", asShown)
	page.mentions("#coverage .listing", asShown)
	if eval[bool](page, `document.documentElement.scrollWidth > innerWidth || !!document.querySelector("img, blink")`) {
		t.Error("the source has widened the page, or become markup")
	}
}
