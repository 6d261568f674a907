package report

import (
	"strings"
)

// stoppedTestErrors returns a run error for each Go test that passed on a rerun, but whose failure had kept other
// tests from starting. Running such a test alone says nothing of the others.
func (h history) stoppedTestErrors(passedLate [][]caseRef) (runErrors []Issue) {
	checked := map[testKey]bool{}
	for _, attempts := range passedLate {
		for _, r := range attempts {
			group := testKey{part: r.get().Part, id: stoppedGroup(r)}
			if group.id == "" || checked[group] {
				continue
			}
			checked[group] = true
			if !h.ranAgain(group, r, attempts[len(attempts)-1]) {
				issue := r.get().Issues[0]
				issue.Kind = SystemError
				const stopped = " passed on a rerun, but its failure had stopped the tests after it; rerun all of "
				issue.Message = cutMessage(r.get().ID + stopped + strings.TrimRight(group.id, ":/"))
				runErrors = append(runErrors, issue)
			}
		}
	}
	return runErrors
}

// stoppedGroup returns what the IDs start with of the tests that a failure stopped, or "".
// A crash stops its package, and FailNow on a parent stops that parent's subtests.
func stoppedGroup(r caseRef) string {
	c := r.get()
	if !r.red() || len(c.Issues) == 0 {
		return ""
	}
	text := c.Issues[0].Detail + "\n" + c.Output
	if strings.Contains(text, "FailNow on a parent") {
		if slash := strings.LastIndexByte(c.ID, '/'); slash > strings.Index(c.ID, "::") {
			return c.ID[:slash+1]
		}
	}
	crashed := hasAnyPrefix(goCrash(text), "panic: ", "fatal error: ")
	inGoStream := r.file.Format == formatGoTest
	if inGoStream && (crashed || c.State != AssertError) || crashed && strings.Contains(text, "\ngoroutine ") {
		if pkg, _, ok := strings.Cut(c.ID, "::"); ok {
			return pkg + "::"
		}
	}
	return ""
}

// ranAgain reports whether the last attempt was part of a rerun of its whole group. That shows in a member
// which never failed, and yet is in the last attempt's file: after it, a second time, or apart from the failure.
func (h history) ranAgain(group testKey, failed, last caseRef) bool {
	seen := map[testKey]bool{}
	for i := range last.file.Cases {
		key := h.keyOf(caseRef{last.file, i})
		name, member := strings.CutPrefix(key.id, group.id)
		if !member || strings.Contains(name, "/") || len(h.attempts[key]) > 0 {
			continue
		}
		if i > last.index || seen[key] || last.file != failed.file {
			return true
		}
		seen[key] = true
	}
	return false
}
