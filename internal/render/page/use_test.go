package page

import (
	"slices"
	"testing"
)

func TestSearch(t *testing.T) {
	page := open(t, redRun())
	for query, want := range map[string][]string{
		"DISCOUNT cart":    {"test_cart.test_discount_is_rounded"},
		"table[411]":       {"test_prices.test_table[411]"},
		"deadlock":         {"test_orders.test_two_buyers"},
		"test_cart.py:42":  {"test_cart.test_discount_is_rounded"},
		"part_001 flow[6]": {"test_orders.test_flow[6]"},
		".*":               nil,
	} {
		page.search(query)
		page.shows("#found .name", want...)
	}
	page.press("Escape")
	page.shows("#matches", "511 tests match.")
}

func TestFilters(t *testing.T) {
	page := open(t, redRun())
	page.shows("#filters span", "511", "1", "1", "1", "2", "507")
	for state, want := range map[string][]string{
		"failed": {"failed"}, "errored": {"timed out"}, "flaky": {"flaky"}, "skipped": {"skipped", "skipped"},
	} {
		page.click("#filters label:has([value=" + state + "])")
		page.shows("#found .status", want...)
	}

	page.click("#filters label:has([value=passed])")
	page.choose("#scope", "run:integration")
	page.shows("#filters span", "96", "0", "1", "1", "0", "95")
	page.shows("#matches", "95 tests match.")
	page.choose("#order", "reported")
	page.shows("#found .test:first-child .name", "test_orders.test_flow[0]")
	page.choose("#order", "slowest")
	page.shows("#found .test:first-child .time", "2.4s")

	page.click("#gates .gate:nth-child(2) summary")
	page.click("#gates [data-source=unit]")
	page.shows("#matches", "415 tests match.")
}

func TestOtherResultsAreFoundButHaveNoSay(t *testing.T) {
	rec := greenRun()
	rec.Report = redRun().Report
	page := open(t, rec)
	page.shows("h1", "Run passed")
	page.shows("#failures")
	page.mentions("#others", "no say", "web/allure-results", "1 failed", "earlier call")

	page.search("checkout")
	page.shows("#found .name")
	page.click("#elsewhere")
	page.shows("#found .name", "web.checkout refund button")
	page.shows("#found .tag", "merged: no say")

	page.click("#others summary")
	page.click("[data-origin=earlier]")
	page.shows("#found .tag", "earlier: no say", "earlier: no say")
}

func TestKeyboard(t *testing.T) {
	page := open(t, redRun())
	page.press("j", "j", "j", "k")
	page.shows(":focus > b", "unit")
	page.press("Enter")
	page.shows("#gates [open] b", "unit")
	page.press("e")
	page.shows("#gates [open] b", "lint", "unit", "integration", "release-notes")
	page.press("e")
	page.shows("#gates [open] b")

	page.search("test_table")
	page.press("Enter")
	page.shows(":focus .name", "test_prices.test_table[0]")
	page.press("p", "n", "n", "p")
	page.shows(":focus .name", "test_prices.test_table[50]")
	page.shows("#found .pager span", "51–100 of 412")

	page.press("/", "Escape", "Tab", "Tab", "Tab", "ArrowRight")
	page.shows("#found .name", "test_cart.test_discount_is_rounded")

	page.press("?")
	page.shows("#keys h2", "Keys")
	page.press("Escape")
	page.shows("#keys h2")
}

func TestTabReachesEveryControlAndShowsIt(t *testing.T) {
	page := open(t, brokenRun())
	controls := len(page.texts("a, button, select, summary, [tabindex], #query, input:checked"))
	for i := range controls {
		page.press("Tab")
		if !eval[bool](page, `{
			const focused = document.activeElement;
			focused !== document.body && getComputedStyle(focused.closest("label") ?? focused).outlineStyle === "solid";
		}`) {
			t.Fatalf("after %d of %d tabs, the focus is not to be seen", i+1, controls)
		}
	}
	page.shows(":focus .name", "system.test_boot[2]")
}

func TestTheme(t *testing.T) {
	page := open(t, greenRun())
	expect := func(when string, dark bool) {
		t.Helper()
		rgb := eval[[]int](page, `getComputedStyle(document.body).backgroundColor.match(/\d+/g).map(Number)`)
		if got := slices.Max(rgb) < 128; got != dark {
			t.Errorf("%s, the background is %v", when, rgb)
		}
	}
	page.preferScheme("dark")
	expect("on a dark system", true)
	page.preferScheme("light")
	expect("on a light system", false)
	page.click("#theme")
	expect("after the button", true)
	page.visit(page.url)
	expect("after loading again", true)
	page.press("t")
	expect("after the key", false)
	page.preferScheme("dark")
	expect("following the system again", true)
	page.search("t")
	expect("after typing the key into the search", true)
}
