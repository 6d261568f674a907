package page

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

const markup = `</script><!--<script></title></pre></svg>"'><img src=x onerror=console.log(1)><blink>&amp;{{.}}`

var (
	unbroken = strings.Repeat("W", 300)
	hostile  = markup + "\x07\u202e\x1b[31m" + unbroken
	asShown  = markup + `\x07\u202e` + unbroken
)

// hostileRun has the hostile text in every plain string of the record, whatever fields the record gains.
func hostileRun() *record.Record {
	rec, broken := redRun(), brokenRun()
	rec.Gates = append(rec.Gates, broken.Gates[1:]...)
	rec.Issues, rec.Warnings, rec.Shard = broken.Issues, broken.Warnings, broken.Shard
	for _, row := range matrixRun().Gates[5:] {
		row.Cases = nil
		rec.Gates = append(rec.Gates, row)
	}
	rec.Gates[0].Verdict, rec.Gates[0].Modified = gates.Failed, &gates.Modified{Hunks: make([]gates.Hunk, 1)}
	rec.Change = &record.Change{
		Weakened: make([]record.Weakening, 1),
		Accepted: make([]record.Acceptance, 1),
		Renamed:  make([]record.Move, 1),
	}
	fillStrings(reflect.ValueOf(rec))
	for i := range len(rec.Gates) - 2 { // the last two stay cells of one matrix
		rec.Gates[i].MatrixGate = ""
	}
	return rec
}

func fillStrings(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		fillStrings(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			fillStrings(v.Index(i))
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			fillStrings(field)
		}
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() && v.CanSet() {
			v.SetString(hostile)
		}
	}
}

func TestMarkupStaysText(t *testing.T) {
	page := open(t, hostileRun())
	page.openEverything()
	if n := eval[int](page, `document.querySelectorAll("img, blink, script").length`); n != 2 {
		t.Errorf("the page has %d scripts and foreign elements, want its own 2 scripts", n)
	}
	for _, place := range []string{
		"#notices", "#gates b", "#gates .message", "#gates table", ".trouble pre",
		"#failing .name", "#failing .said", "#failing pre", ".cells", "#findings", "#gates dd a", "#vanished",
		"#guard .issue", "#guard .moves", "#timeline", "#flaky", "#found", "#notes .issue", "#others", "footer",
		"#modified pre",
	} {
		page.mentions(place, asShown)
	}
	if eval[bool](page, `/[\x07\x1b\u202e]/.test(document.documentElement.textContent)`) {
		t.Error("a control character reached the page")
	}
	page.search("</script><!--")
	page.shows("#matches", "514 tests match.")
}

func TestNamesThatJavaScriptKnows(t *testing.T) {
	page := open(t, ended(ran("__proto__", 0, 1,
		report.Case{ID: "constructor", State: "toString"}, report.Case{ID: "bad \xff byte", State: report.Passed})))
	page.shows("#found .name", "constructor", "bad \ufffd byte")
	page.shows("#found .status", "errored", "passed")
}

func TestNothingIsWiderThanTheWindow(t *testing.T) {
	for name, rec := range map[string]*record.Record{"red": redRun(), "hostile": hostileRun()} {
		t.Run(name, func(t *testing.T) {
			page := open(t, rec)
			for _, state := range []string{"closed", "open"} {
				for _, width := range []int{320, 800, 1200} {
					page.resize(width, 800)
					if got := eval[int](page, "document.documentElement.scrollWidth"); got > width {
						t.Errorf("with rows %s, a window of %d holds a page of %d", state, width, got)
					}
				}
				page.openEverything()
			}
		})
	}
}

func TestPolicyRefusesWhatThePageDidNotBring(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("the page loaded %s", r.URL)
	}))
	defer server.Close()

	foreign := fmt.Sprintf(`<img src="%[1]s/image"><link rel="stylesheet" href="%[1]s/style">
		<script src="%[1]s/script"></script>
		<iframe src="%[1]s/frame"></iframe><script>document.querySelector("h1").remove()</script></main>`, server.URL)
	page := newTab(t)
	page.visit(save(t, strings.Replace(written(t, greenRun()), "</main>", foreign, 1)))

	page.shows("h1", "Run passed")
	refusals := strings.Join(page.complaints(), "\n")
	if n := strings.Count(refusals, "violates the following Content Security Policy"); n < 5 {
		t.Errorf("the browser refused %d of 5:\n%s", n, refusals)
	}
}
