package gates

import (
	"time"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/store/passes"
)

// facts is all that is known of one run of a gate, with no judgement in it. Its JSON is what a stored pass holds.
type facts struct {
	// Attempts are those at a gate as a whole: the runner's, or else the one that kept it from starting.
	Attempts []attempt
	// Listed is set once a split gate has its list of parts. Parts holds those that fell to this run.
	Listed   []string
	Parts    []partFacts
	Warnings []warning
	// Unchecked is as in workspace.Modified. The pass is not reused while git tracks one of those files.
	Unchecked []string

	// The rest is about this run, and is not stored. log, patch and artifacts are the names that the Store gave.
	aftermath
	span
	reused     *Reuse
	log, patch string
	artifacts  []string
}

// aftermath is what all of a gate's attempts and parts left behind, where that can make it red.
type aftermath struct {
	// tooManyArtifacts names the limit that they passed.
	tooManyArtifacts string
	// modified is what the runner did to tracked files, and unwatched says why that is not known.
	modified  *Modified
	unwatched string
	// uncompared says why its findings could not be sought on the base, where that is no fault of the base.
	uncompared string
	// unmatchedOutputs lists the entries that match nothing new, and staleOutputs the old files that they match.
	unmatchedOutputs, staleOutputs []string
	badOutputs                     string
	// systemError is true if git or the disk is the cause of one of those.
	systemError bool
}

type partFacts struct {
	ID       string
	Attempts []attempt
	span
}

// A span is when something began, and how long it took.
type span struct {
	started time.Time
	seconds float64
}

func spanSince(started time.Time) span {
	return span{started, float64(time.Since(started).Milliseconds()) / 1000}
}

// A Hold says why a gate or a check was not started. The zero value holds nothing back.
type Hold struct {
	// Needs names a needed gate that did not pass, and FirstRed the gate that stopped the run under FailFast.
	Needs, FirstRed string
	// Skipped names the gate that was left out: this one, or one that it needs.
	Skipped string
	// Ended is true if the run had ended, and Missing if no shard of a merge has a result.
	Ended, Missing bool
}

// An attempt is what is known of one step: a runner, or what barred its way.
type attempt struct {
	Hold Hold
	// BadInputs says why the inputs could not be copied, and BadList what is wrong with the list of parts.
	BadInputs, BadList string
	EmptyList          bool
	// LacksBase is true if the gate is to be given a base, and there is none.
	LacksBase bool
	// SystemError is true if it was git or the disk that kept the step from starting.
	SystemError bool

	Role    Role
	Timeout time.Duration
	Outcome Outcome
	Marker  *string // the first line of the setup marker, if the step wrote one
	Wiped   bool    // the step deleted the marker's folder
	Overdue bool    // it was the whole run's deadline that ended the context

	Found    evidence.Evidence
	Files    []File
	contents []passes.File // of Files
	Unread   []string
	// Printed counts the findings that were read from its output.
	Printed int

	diagnosis
}

// A diagnosis is what the log of a red step says of the cause. It has no say in the verdict.
type diagnosis struct {
	logTail     string
	logErrors   []report.Issue
	runningTest string
	// unseen names the files of the project that the step speaks of, and that its copy lacks.
	unseen []string
}

// only returns the facts of a gate that came to one attempt.
func only(a attempt) facts { return facts{Attempts: []attempt{a}} }

// allAttempts lists the attempts at the gate and at its parts.
func (f *facts) allAttempts() (all []*attempt) {
	add := func(attempts []attempt) {
		for i := range attempts {
			all = append(all, &attempts[i])
		}
	}
	add(f.Attempts)
	for _, p := range f.Parts {
		add(p.Attempts)
	}
	return all
}

// lastAttempts lists the attempts that decide: the gate's last, or each part's.
func (f *facts) lastAttempts() (last []*attempt) {
	add := func(attempts []attempt) {
		if len(attempts) > 0 {
			last = append(last, &attempts[len(attempts)-1])
		}
	}
	add(f.Attempts)
	for _, p := range f.Parts {
		add(p.Attempts)
	}
	return last
}

// mask hides secrets in the facts, before they are stored or anything is made of them.
// Reports and logs were masked as they were read, but those of a stored pass only for the secrets of its day.
func (f *facts) mask(hide evidence.Rewrite) {
	if hide == nil { // there is no secret
		return
	}
	for _, a := range f.allAttempts() {
		hide.Each(&a.BadInputs, &a.BadList, &a.Outcome.Cause)
		hide.All(a.unseen, a.Unread)
		a.Found.RewriteTexts(hide)
		for i := range a.Files {
			hide.Each(&a.Files[i].Path)
		}
	}
	hide.All(f.Listed, f.Unchecked, f.staleOutputs)
	hide.Each(&f.unwatched, &f.uncompared, &f.badOutputs)
	if f.modified != nil { // a patch with a secret gives no hunks
		hide.All(f.modified.Files)
	}
	for i := range f.Parts {
		hide.Each(&f.Parts[i].ID)
	}
	for _, w := range f.Warnings {
		hide.All(w.Subjects)
	}
}
