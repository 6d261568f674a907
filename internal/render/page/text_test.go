package page

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestVisible(t *testing.T) {
	for in, want := range map[string]string{
		"plain\ttext\nünï 日本":            "plain\ttext\nünï 日本",
		"\x1b[1;31mred\x1b[0m\x1b[K":     "red",
		"one\r\ntwo\rthree":              "one\ntwo" + `\x0d` + "three",
		"\x00\x07\x1b]0;title\x7f\u0085": `\x00\x07\x1b]0;title\x7f\u0085`,
		"ok\u202edeliaf":                 `ok\u202edeliaf`,
	} {
		if got := visible(in); got != want {
			t.Errorf("visible(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestClipKeepsBothEndsAndWholeCharacters(t *testing.T) {
	text := "first " + strings.Repeat("語", 100) + " last"
	if got := clip(text, len(text)); got != text {
		t.Errorf("a text within the limit became %q", got)
	}
	for limit := 20; limit < 30; limit++ {
		got := clip(text, limit)
		if !utf8.ValidString(got) || !strings.HasPrefix(got, "first") || !strings.HasSuffix(got, "last") ||
			!strings.Contains(got, "bytes left out") {
			t.Errorf("clip(text, %d) = %q", limit, got)
		}
	}
}

func TestDuration(t *testing.T) {
	for seconds, want := range map[float64]string{
		0.012: "12ms", 0.9999: "1s", 31.44: "31.4s", 59.99: "1m", 68: "1m 08s", 3599.9: "1h", 7500: "2h 05m",
	} {
		if got := duration(seconds); got != want {
			t.Errorf("duration(%v) = %q, want %q", seconds, got, want)
		}
	}
}
