package gates

import (
	"fmt"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// conclude judges an attempt and, if it is red, adds what its log says of the cause. That never changes the verdict.
func (r *gateRun) conclude(g rules, a attempt) Result {
	result := judge(g, a)
	if result.Verdict == Passed || a.log == nil {
		return result
	}
	explained := result.Reason == ReasonTestsFailed || len(a.found.Findings.Items) > 0
	if !explained && result.Reason != ReasonInterrupted {
		result.LogErrors = r.reader.Index.LogErrors(logscan.Errors(a.log.lastStep()), a.outcome.origin())
	}
	if len(result.LogErrors) > 0 {
		first := result.LogErrors[0]
		result.Message += " " + textfmt.Sentence(fmt.Sprintf("the first error is at %s:%d: %s", first.File, first.Line, textfmt.Line(first.Message, 200)))
	}
	result.Warnings = append(result.Warnings, r.unseenWarnings(a)...)
	if result.Verdict == Killed || result.Reason == ReasonBadReport {
		if test := r.runningTest(a); test != "" {
			result.Message += fmt.Sprintf(" The test %s was running.", textfmt.Line(test, 300))
		}
	}
	return result
}

// runningTest names the test that had not ended, by a report that was being streamed or else by the log.
func (r *gateRun) runningTest(a attempt) string {
	for _, path := range a.cutOff {
		if content, err := r.reader.OpenMasked(path); err == nil {
			test := logscan.RunningTest(content)
			if _ = content.Close(); test != "" {
				return test
			}
		}
	}
	return logscan.RunningTest(a.log.lastStep())
}
