package change

import (
	"slices"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/record"
)

func TestAFileIsUncheckedOnlyIfMostOfItsMutantsWereTried(t *testing.T) {
	for _, tc := range []struct {
		survived, notTried int
		want               bool
	}{{2, 0, false}, {3, 0, true}, {3, 3, true}, {3, 60, false}, {40, 20, true}} {
		all := slices.Concat(
			slices.Repeat([]record.Mutant{{File: "a.py", Outcome: record.Survived}}, tc.survived),
			slices.Repeat([]record.Mutant{{File: "a.py", Outcome: record.NotTried}}, tc.notTried))
		if got := len(uncheckedFiles(all)) > 0; got != tc.want {
			t.Errorf("%+v: got %t", tc, got)
		}
	}
}
