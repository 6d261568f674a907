package textfmt_test

import (
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

func TestWording(t *testing.T) {
	letters := []string{"a", "b", "c"}
	for i, tc := range [][2]string{
		{textfmt.Count(1, "test"), "1 test"},
		{textfmt.Count(0, "test"), "0 tests"},
		{textfmt.List(letters, 1, "; "), "a; and 2 more"},
		{textfmt.List(letters, 3, ", "), "a, b, c"},
		{textfmt.LastLines("a\nb\nc\n\n", 2), "b\nc"},
		{textfmt.LastLines("a", 2), "a"},
		{textfmt.Sentence("él ran. \n"), "Él ran."},
		{textfmt.Duration(90 * time.Second), "1m30s"},
		{textfmt.Duration(time.Hour), "1h"},
		{textfmt.Seconds(2.26), "2.3s"},
		{textfmt.Seconds(119.7), "2m"},
		{textfmt.Cut("äöüß", 3), "äö…"},
		{textfmt.Line(" a\r\n\tb ", 3), "a b"},
		{textfmt.Clean("\x1b[1;31ma\x1b[0m\x07\u202eb\rc"), "ab\nc"},
		{textfmt.Clean("\x1b]8;;https://a.test\x1b\\a\x1b]8;;\x1b\\"), "a"},
		{textfmt.Quote([]string{"a/b::c", "it's", "", "$x"}), `a/b::c 'it'\''s' '' '$x'`},
	} {
		if got, want := tc[0], tc[1]; got != want {
			t.Errorf("row %d: got %q, want %q", i, got, want)
		}
	}
}
