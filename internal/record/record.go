// Package record holds run.json, the account of one call. Every rendering is drawn from it alone.
package record

import (
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// Schema is the version of the format that this program writes.
const Schema = 1

// NotesRow is the name of the release-notes check among a record's gates.
const NotesRow = "release-notes"

// A Record describes one call. Verdict and ExitCode are nil until the call has ended.
type Record struct {
	Schema      int            `json:"schema"`
	Verdict     *gates.Verdict `json:"verdict"`
	Complete    bool           `json:"complete"`
	ExitCode    *int           `json:"exit_code"`
	Exploratory bool           `json:"exploratory"`
	// OptionalFailed and Skipped name the rows that did not pass, and have no say in the verdict.
	OptionalFailed []string `json:"optional_failed,omitempty"`
	Skipped        []string `json:"skipped,omitempty"`

	ID       string    `json:"id"`
	Version  string    `json:"version"`
	Started  time.Time `json:"started"`
	Seconds  float64   `json:"seconds"`
	Commit   string    `json:"commit"`
	Manifest string    `json:"manifest_sha256"`
	Lock     string    `json:"lock_sha256,omitempty"`
	// File is the manifest, from the top of the repository, or "" for a call that had none.
	File string `json:"file,omitempty"`
	// Reports is the reports folder, from the top of the repository.
	Reports string `json:"reports,omitempty"`
	// Repository is the web address of the repository, in a workflow.
	Repository string `json:"repository,omitempty"`
	// Dirty is true if tracked files differed from Commit when the run began, or were changed without that being red.
	Dirty bool `json:"dirty,omitempty"`
	// BaseRef is the base that the run was told to use, as it was typed.
	BaseRef string `json:"base_ref,omitempty"`
	// Skip names the gates that the run was told to leave out.
	Skip []string `json:"skip,omitempty"`
	// Selected names the rows that the call set out to judge.
	Selected []string `json:"selected"`
	Shard    *Shard   `json:"shard,omitempty"`

	Issues   []Issue        `json:"issues"`
	Warnings []string       `json:"warnings"`
	Counts   report.Counts  `json:"counts"`
	Gates    []gates.Result `json:"gates"`
	// Coverage holds the totals of all gates, once the call has ended.
	Coverage *report.LineCoverage `json:"coverage,omitempty"`

	// Notes is the detail behind the row named NotesRow.
	Notes    *releasenotes.Report `json:"release_notes,omitempty"`
	Change   *Change              `json:"change,omitempty"`
	Baseline *Changes             `json:"baseline,omitempty"`
	Report   *Report              `json:"report,omitempty"`
}

// A Shard says which part of a partition a run took.
type Shard struct {
	Index int `json:"index"`
	Of    int `json:"of"`
	// Work names the rows that were divided.
	Work []string `json:"work"`
	// Partition is equal in all shards that divided the same work in the same way.
	Partition string `json:"partition"`
}

// IssueKind sorts a run's issues for programs.
type IssueKind string

// The kinds of issue.
const (
	WriteError    IssueKind = "report_write_error"
	BadShare      IssueKind = "bad_share"
	WrongCheckout IssueKind = "wrong_checkout"
	Interrupted   IssueKind = "interrupted"
)

// An Issue is a problem of the run itself. Any issue makes the run red, whatever its gates say.
type Issue struct {
	Kind    IssueKind `json:"kind"`
	Message string    `json:"message"`
}

// A Report says what the report step did.
type Report struct {
	// Page is the HTML page's name in the reports folder.
	Page string `json:"page,omitempty"`
	// Done lists what the step did, a phrase each.
	Done []string `json:"done"`
	// Merged holds the results that report.merge took in. They have no say in any verdict.
	Merged []Merged `json:"merged,omitempty"`
	// Earlier holds the results that earlier calls at this commit left in the results folder.
	// They have no say in this call's verdict.
	Earlier []gates.Result `json:"earlier,omitempty"`
}

// Merged is what one folder of report.merge held.
type Merged struct {
	Folder string        `json:"folder"`
	Counts report.Counts `json:"counts"`
	Cases  []report.Case `json:"cases"`
}

// Changes compares a run with a baseline.
type Changes struct {
	// Commit is the baseline's.
	Commit       string `json:"commit"`
	NewlyFailing []Test `json:"newly_failing"`
	Fixed        []Test `json:"fixed"`
	NewlySkipped []Test `json:"newly_skipped"`
	Vanished     []Test `json:"vanished"`
}

// A Test names a case within a run.
type Test struct {
	Gate string `json:"gate"`
	ID   string `json:"id"`
}
