package page

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// A tab is a page in a browser profile of its own, used as a reader would use it.
// The test fails if the page throws, breaks its policy or asks for anything but itself.
type tab struct {
	tb      testing.TB
	browser *chromium
	session string
	url     string
}

func open(tb testing.TB, rec *record.Record) *tab {
	tb.Helper()
	t := newTab(tb)
	t.visit(save(tb, written(tb, rec)))
	return t
}

// save puts a page into a file and returns its address.
func save(tb testing.TB, page string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		tb.Fatal(err)
	}
	return "file://" + path
}

func newTab(tb testing.TB) *tab {
	tb.Helper()
	t := &tab{tb: tb, browser: browser(tb)}
	created := t.call("Target.createBrowserContext", nil)
	context := decode[struct{ BrowserContextID string }](tb, created).BrowserContextID
	target := decode[struct{ TargetID string }](tb,
		t.call("Target.createTarget", params{"url": "about:blank", "browserContextId": context})).TargetID
	t.session = decode[struct{ SessionID string }](tb,
		t.call("Target.attachToTarget", params{"targetId": target, "flatten": true})).SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		t.call(domain+".enable", nil)
	}
	t.call("Emulation.setFocusEmulationEnabled", params{"enabled": true})
	t.resize(1200, 900)
	tb.Cleanup(func() {
		for _, complaint := range t.complaints() {
			tb.Error(complaint)
		}
		t.session = ""
		t.call("Target.disposeBrowserContext", params{"browserContextId": context})
	})
	return t
}

// complaints returns what the page did wrong since it was last asked.
func (t *tab) complaints() []string {
	t.call("Runtime.evaluate", params{"expression": "0"})
	var complaints []string
	for _, e := range t.browser.events {
		if e.Session != t.session {
			continue
		}
		switch e.Method {
		case "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded":
			complaints = append(complaints, fmt.Sprintf("%s: %s", e.Method, e.Params))
		case "Network.requestWillBeSent":
			url := decode[struct{ Request struct{ URL string } }](t.tb, e.Params).Request.URL
			if url != t.url && !strings.HasPrefix(url, "data:") {
				complaints = append(complaints, "the page asked for "+url)
			}
		}
	}
	t.browser.events = nil
	return complaints
}

func decode[T any](tb testing.TB, raw json.RawMessage) T {
	tb.Helper()
	var v T
	if err := json.Unmarshal(raw, &v); err != nil {
		tb.Fatalf("decoding %s: %v", raw, err)
	}
	return v
}

func (t *tab) call(method string, p params) json.RawMessage {
	t.tb.Helper()
	result, err := t.browser.call(t.session, method, p)
	if err != nil {
		t.tb.Fatalf("%s: %v", method, err)
	}
	return result
}

func (t *tab) visit(url string) {
	t.tb.Helper()
	t.url = url
	before := len(t.browser.events)
	t.call("Page.navigate", params{"url": url})
	loaded := func(m message) bool { return m.Session == t.session && m.Method == "Page.loadEventFired" }
	if slices.ContainsFunc(t.browser.events[before:], loaded) {
		return
	}
	if _, err := t.browser.await(loaded); err != nil {
		t.tb.Fatalf("loading the page: %v", err)
	}
}

func (t *tab) resize(width, height int) {
	t.call("Emulation.setDeviceMetricsOverride",
		params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
}

func (t *tab) preferScheme(scheme string) {
	t.call("Emulation.setEmulatedMedia",
		params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
}

// eval returns the value of a JavaScript expression.
func eval[T any](t *tab, expression string) T {
	t.tb.Helper()
	reply := decode[struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}](t.tb, t.call("Runtime.evaluate", params{"expression": expression, "returnByValue": true, "awaitPromise": true}))
	if reply.ExceptionDetails != nil {
		t.tb.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

// settle waits until the page has been drawn.
func (t *tab) settle() {
	eval[bool](t, "new Promise(done => requestAnimationFrame(() => setTimeout(done, 0, true)))")
}

// press presses keys in turn: a character, or one that is named below.
func (t *tab) press(keys ...string) {
	named := map[string]struct {
		code int
		text string
	}{"Tab": {9, ""}, "Enter": {13, "\r"}, "Escape": {27, ""}, "ArrowRight": {39, ""}, "ArrowDown": {40, ""}}
	for _, key := range keys {
		k, ok := named[key]
		if !ok {
			k.text = key
		}
		t.call("Input.dispatchKeyEvent",
			params{"type": "keyDown", "key": key, "text": k.text, "windowsVirtualKeyCode": k.code})
		t.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": k.code})
	}
	t.settle()
}

// search replaces the query by typing.
func (t *tab) search(query string) {
	eval[bool](t, "document.activeElement.blur(), true")
	t.press(strings.Split("/"+query, "")...)
}

// click clicks the middle of the first element that matches.
func (t *tab) click(selector string) {
	t.tb.Helper()
	at := eval[struct{ X, Y float64 }](t, fmt.Sprintf(`{
		const target = document.querySelector(%q);
		target.scrollIntoView({block: "center"});
		const box = target.getBoundingClientRect();
		({x: box.x + box.width / 2, y: box.y + box.height / 2});
	}`, selector))
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		t.call("Input.dispatchMouseEvent",
			params{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1})
	}
	t.settle()
}

// choose picks an option of a menu.
func (t *tab) choose(selector, value string) {
	t.tb.Helper()
	eval[bool](t, fmt.Sprintf(`Object.assign(document.querySelector(%q), {value: %q})
		.dispatchEvent(new Event("input", {bubbles: true}))`, selector, value))
}

// texts returns the text of each visible element that matches.
func (t *tab) texts(selector string) []string {
	t.tb.Helper()
	return eval[[]string](t, fmt.Sprintf(
		"[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent.trim())", selector))
}

// shows checks the texts of the visible elements that match.
func (t *tab) shows(selector string, want ...string) {
	t.tb.Helper()
	if diff := cmp.Diff(want, t.texts(selector), cmpopts.EquateEmpty()); diff != "" {
		t.tb.Errorf("%s (-want +got):\n%s", selector, diff)
	}
}

// mentions checks that the text which a reader can see in an element holds each phrase.
func (t *tab) mentions(selector string, phrases ...string) {
	t.tb.Helper()
	text := eval[string](t, fmt.Sprintf("document.querySelector(%q).innerText", selector))
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.tb.Errorf("%s does not show %q in:\n%.3000s", selector, phrase, text)
		}
	}
}

func (t *tab) openEverything() {
	eval[bool](t, `document.querySelectorAll("details").forEach(row => row.open = true), true`)
	t.settle()
}
