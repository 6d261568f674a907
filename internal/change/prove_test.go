package change

import (
	"reflect"
	"slices"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

func TestProve(t *testing.T) {
	gate := func(verdict gates.Verdict, cases ...report.Case) []gates.Result {
		ruling := gates.Ruling{Verdict: verdict, Counts: report.Count(cases)}
		return []gates.Result{{Name: "unit", Cases: cases, Ruling: ruling}}
	}
	test := func(state report.State, message string) report.Case {
		return report.Case{ID: "t", State: state, Issues: []report.Issue{{Kind: state, Message: message}}}
	}
	passes, fails := test(report.Passed, ""), test(report.AssertError, "2 != 3")
	green := gate(gates.Passed, passes)
	thrown := func(message string) []gates.Result { return gate(gates.Failed, test(report.ScriptError, message)) }
	for _, tc := range []struct {
		name     string
		now, old []gates.Result
		want     record.ProofOutcome
	}{
		{"red now", gate(gates.Failed, fails), nil, record.RedNow},
		{"an assertion", green, gate(gates.Failed, fails), record.Proved},
		{"an exception", green, gate(gates.Failed, test(report.ScriptError, "NullPointerException")), record.Proved},
		{"a missing module", green, thrown("ModuleNotFoundError: No module named 'tax'"), record.Inconclusive},
		{"a missing name", green, thrown("AttributeError: module 'cart' has no attribute 'tax'"), record.Inconclusive},
		{"a missing function", green, thrown("TypeError: cart.tax is not a function"), record.Inconclusive},
		{"a null value", green, thrown("AttributeError: 'NoneType' object has no attribute 'tax'"), record.Proved},
		{"a failure before a hang", green, gate(gates.Killed, fails), record.Proved},
		{"a hang", green, gate(gates.Failed, test(report.TimeoutError, "")), record.Inconclusive},
		{"a crash", green, gate(gates.Failed, test(report.SystemError, "")), record.Inconclusive},
		{
			"a fixture", green,
			gate(gates.Failed, test(report.ScriptError, `failed on setup with "ImportError"`)), record.Inconclusive,
		},
		{
			"another id", green,
			gate(gates.Failed, report.Case{ID: "module", State: report.ScriptError}), record.Inconclusive,
		},
		{"no build", green, gate(gates.SetupFailed), record.Inconclusive},
		{
			"flaky now", gate(gates.Passed, report.Case{ID: "t", State: report.Passed, Flaky: true}),
			gate(gates.Failed, fails), record.Inconclusive,
		},
		{"skipped now", gate(gates.Passed, test(report.Skipped, "")), gate(gates.Failed, fails), record.Inconclusive},
		{"skipped on the old code", green, gate(gates.Passed, test(report.Skipped, "")), record.Inconclusive},
		{"green on both", green, green, record.Unproved},
	} {
		got, proofs, message := Prove(tc.now, tc.old)
		if got != tc.want || (len(proofs) == 1) != (got == record.Proved) {
			t.Errorf("%s: got %s with %v (%s), want %s", tc.name, got, proofs, message, tc.want)
		}
	}
}

func TestWhatIsPutBackForTheOldCode(t *testing.T) {
	code := []File{
		{Path: "src/added"}, {Path: "src/edited", Old: "src/edited"},
		{Path: "src/gone", Old: "src/gone", Deleted: true}, {Path: "src/new", Old: "lib/old"},
	}
	got := CodeFiles(&Change{Files: append(slices.Clone(code),
		File{Path: "tests/helper", Old: "src/helper"},
		File{Path: "src/a_test", Old: "src/a_test"}, File{Path: "README", Old: "README"},
	)}, Scope{Dir: ".", Code: []string{"src"}, Tests: []string{"tests", "**/*_test"}})
	if !reflect.DeepEqual(got, append(code, File{Path: "src/helper", Old: "src/helper", Deleted: true})) {
		t.Errorf("got %v", got)
	}
}
