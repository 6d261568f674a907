package selftest

import (
	"context"
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// accidents are the reasons for which a gate is red whatever the product is like.
var accidents = []gates.Reason{
	gates.ReasonEngine, gates.ReasonImage, gates.ReasonNetwork, gates.ReasonService, gates.ReasonStart,
	gates.ReasonNoBase,
}

// accident finds a gate that could not be run, unless the self-test asks for just that.
// Otherwise a machine with no engine would pass every self-test that expects setup_failed.
func (t *testRun) accident() error {
	for _, row := range t.result.Run.Gates {
		asked := slices.ContainsFunc(t.result.Assertions, func(a record.Assertion) bool {
			return a.Step == row.Name && a.Property == "reason" && a.Comparison == string(manifest.Equal) && a.Passed
		})
		if slices.Contains(accidents, row.Reason) && !asked {
			return fmt.Errorf("nothing was shown, since %s could not be run (%s): %s",
				row.Name, row.Reason, row.Message)
		}
	}
	return nil
}

// prove notes the gates that a passing self-test has shown red. It also returns those that went red as expected
// and yet prove nothing, being just as red without the edits: for want of a file that git ignores, say.
func (t *testRun) prove(ctx context.Context) (redAnyway []string) {
	for _, row := range t.result.Run.Gates {
		mocked := slices.ContainsFunc(t.mocked, func(step manifest.Step) bool { return step.Gate == row.Name })
		watched := slices.ContainsFunc(t.result.Assertions, func(a record.Assertion) bool {
			return a.Step == row.Name && a.Property != ""
		})
		switch edits := len(t.test.Product.Files) + len(t.test.Product.Remove); {
		case row.Verdict == gates.Passed || row.Verdict == gates.NotRun || mocked || !watched:
		case edits > 0 && alike(row.Ruling, t.unedited(ctx, row.Name)):
			redAnyway = append(redAnyway, row.Name)
		default:
			t.result.ShownRed = append(t.result.ShownRed, row.Name)
		}
	}
	return redAnyway
}

func alike(a, b gates.Ruling) bool {
	sameRC := a.RC == b.RC || a.RC != nil && b.RC != nil && *a.RC == *b.RC
	return a.Verdict == b.Verdict && a.Reason == b.Reason && sameRC &&
		a.Counts.Failed+a.Counts.Errored == b.Counts.Failed+b.Counts.Errored
}

// A control is one gate on an unedited copy of one folder.
type control struct{ dir, gate string }

// unedited runs a gate on the self-test's product without its edits. Self-tests with no mocks share the answer.
func (t *testRun) unedited(ctx context.Context, gate string) gates.Ruling {
	key, shared := control{t.test.Product.Dir, gate}, len(t.test.Mocks) == 0
	if ruling, known := t.controls[key]; known && shared {
		return ruling
	}
	plain := t.newTestRun(manifest.SelfTest{
		ID: t.test.ID + ", unedited", Product: manifest.Product{Dir: key.dir}, Mocks: t.test.Mocks,
		Expect: []manifest.Expectation{{Gates: []string{gate}}},
	}, new(record.SelfTest))
	if t.fail(plain.runGates(ctx)); t.err != nil {
		return gates.Ruling{}
	}
	rows := plain.result.Run.Gates
	ruling := rows[len(rows)-1].Ruling // after those that it needs
	if shared {
		t.controls[key] = ruling
	}
	return ruling
}
