package view

import (
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// SelfTestsHeadline counts each verdict of concluded self-tests, the worst first.
func SelfTestsHeadline(s *record.SelfTests) string {
	var tallies []string
	for _, verdict := range []record.Outcome{record.Cancelled, record.Error, record.Failed, record.Passed} {
		if n := s.Count(verdict); n > 0 {
			tallies = append(tallies, fmt.Sprintf("%d %s", n, verdict))
		}
	}
	if len(tallies) == 0 {
		return "the manifest has no selftests, so nothing was shown"
	}
	return "self-tests: " + strings.Join(tallies, ", ") + " · " + textfmt.Seconds(s.Seconds)
}

// NeverRed says which gates were never shown red, or returns "" if there were neither gates nor self-tests.
func NeverRed(s *record.SelfTests) string {
	switch {
	case len(s.NeverRed) > 0:
		return "Never shown red by an unmocked self-test: " + strings.Join(s.NeverRed, ", ") + "."
	case len(s.Cases) > 0:
		return "Every gate was shown red."
	}
	return ""
}
