package logscan_test

import (
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
)

func TestDidNotLoad(t *testing.T) {
	for testcase, want := range map[string]bool{
		`classname="" name="test_a"><error message="collection failure">E   ImportError: no</error>`:   true,
		`classname="unittest.loader._FailedTest" name="test_a"><error message="Failed to import"/>`:    true,
		`classname="Test suite failed to run" name="a.spec.ts"><error>Cannot find module</error>`:      true,
		`classname="test_a" name="test_b"><error message="failed on setup with &quot;OSError&quot;"/>`: false,
		`classname="test_a" name="test_b"><failure message="collection failure"/>`:                     false,
		`classname="Test suite failed to run" name="is printed">`:                                      false,
	} {
		f := report.Read("r.xml", strings.NewReader(`<testsuite name="s"><testcase `+testcase+`</testcase></testsuite>`))
		if got := logscan.DidNotLoad(f.Cases[0]); got != want {
			t.Errorf("%s: got %v", testcase, got)
		}
	}
}
