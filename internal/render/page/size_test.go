package page

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
	"time"
)

func TestAHugeRunKeepsTheDocumentSmall(t *testing.T) {
	page := open(t, hugeRun())
	expectSmall := func(when string) {
		t.Helper()
		n := eval[int](page, `document.querySelectorAll("*").length`)
		t.Logf("%s: %d elements", when, n)
		if n > 6000 {
			t.Errorf("%s, the document has too many elements", when)
		}
	}
	expectSmall("once loaded")
	page.shows("#matches", "100,000 tests match.")
	page.click("#failing .next")
	page.shows("#failing .pager span", "21–40 of 5,000")
	page.openEverything()
	expectSmall("with every row open")
	page.mentions("#gates", "99,751 more")

	page.search("[099999]")
	page.shows("#found .name", "com.example.shop.orders.OrderServiceTest.computesTotal[099999]")
	expectSmall("after a search")
}

func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

// compare runs work and a baseline in turn, and reports the work's time and its ratio to the baseline's.
func compare(b *testing.B, unit string, work, baseline func()) {
	var ours, theirs time.Duration
	for b.Loop() {
		ours += timed(work)
		theirs += timed(baseline)
	}
	b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
	b.ReportMetric(float64(ours)/float64(theirs), unit)
}

// BenchmarkWrite compares writing the page with encoding the record as JSON.
func BenchmarkWrite(b *testing.B) {
	rec := hugeRun()
	size := len(written(b, rec))
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	compare(
		b,
		"x-json",
		func() { check(Write(io.Discard, rec)) },
		func() { check(json.NewEncoder(io.Discard).Encode(rec)) },
	)
	b.ReportMetric(float64(size)/1e6, "MB/page")
}

// BenchmarkOpen compares opening the page with opening a file that holds its cases and shows nothing.
func BenchmarkOpen(b *testing.B) {
	text := written(b, hugeRun())
	whole := save(b, text)
	inert := save(b, `<!doctype html><meta charset="utf-8">`+text[strings.LastIndex(text, "<script"):])
	visitor := func(url string) func() {
		page := newTab(b)
		return func() {
			page.visit(url)
			page.settle()
		}
	}
	compare(b, "x-inert", visitor(whole), visitor(inert))
}

// BenchmarkSearch compares two keys that each search every case with two that do nothing.
func BenchmarkSearch(b *testing.B) {
	page := open(b, hugeRun())
	page.press("/")
	compare(b, "x-idle", func() { page.press("9", "Escape") }, func() { page.press("ArrowRight", "ArrowRight") })
}
