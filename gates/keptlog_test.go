package gates

import (
	"fmt"
	"io"
	"testing"

	"pgregory.net/rapid"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func TestAKeptLogHasTheStartAndTheEnd(t *testing.T) {
	testbed.Property(t, func(t *rapid.T) {
		const half = 8
		k, all := keptLog{half: half, whole: rapid.Bool().Draw(t, "whole")}, ""
		defer k.close()
		for _, piece := range rapid.SliceOfN(rapid.StringMatching(`[a-z]{0,20}`), 0, 6).Draw(t, "writes") {
			_, _ = io.WriteString(&k, piece)
			all += piece
		}
		from := rapid.IntRange(0, len(all)).Draw(t, "from")
		want := all[from:]
		if start, end := max(from, half), len(all)-half; start < end {
			want = fmt.Sprintf("%s\n… %d bytes of this log are cut here …\n%s", all[from:start], end-start, all[end:])
		}
		if got, _ := io.ReadAll(k.from(int64(from))); string(got) != want {
			t.Fatalf("kept %q, want %q", got, want)
		}
	})
}
