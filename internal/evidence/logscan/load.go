package logscan

import (
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// DidNotLoad reports whether an errored case is no test, but the entry that pytest, unittest or Jest
// writes for a test file that it could not load.
func DidNotLoad(c report.Case) bool {
	if c.State != report.ScriptError {
		return false
	}
	return len(c.Issues) > 0 && c.Issues[0].Message == "collection failure" ||
		strings.HasPrefix(c.ID, "unittest.loader._FailedTest") ||
		strings.HasPrefix(c.ID, "Test suite failed to run")
}
