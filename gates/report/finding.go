package report

import "fmt"

// Level says how serious a finding is.
type Level string

// The levels.
const (
	LevelError   Level = "error"
	LevelWarning Level = "warning"
	LevelNote    Level = "note"
)

// Age says whether a finding came with the change.
type Age string

// The ages.
const (
	AgeNew     Age = "new"
	AgeOld     Age = "old"          // the base has it too
	AgeUnknown Age = "not_compared" // it lies off the changed lines, and was not sought on the base
)

// A Finding is one thing that a linter or an analyser reports.
type Finding struct {
	Level   Level  `json:"level"`
	Rule    string `json:"rule"`
	Message string `json:"message"`
	// File is a plain path as the tool spelled it or, if Placed, relative to the top of the repository.
	// It may be empty.
	File string `json:"file"`
	// Line is 0 for a finding about the whole file.
	Line int `json:"line"`
	// Placed is set by a caller that has the repository, and says that File is one of its files.
	Placed bool `json:"placed,omitempty"`
	// Changed is set by a caller that knows the change, and says that the finding is on one of its lines.
	Changed bool `json:"changed,omitempty"`
	// Age is set by the same caller.
	Age Age `json:"age,omitempty"`
	// RawFile is the original path, if masking or cutting changed File. It must never be shown.
	RawFile string `json:"-"`
}

// The limits past which a findings file is refused.
const (
	maxFindings    = 500_000
	maxFindingText = 64 << 20
)

var (
	errFindings    = fmt.Errorf("the file is over the limit of %d findings", maxFindings)
	errFindingText = fmt.Errorf("the rules, messages and paths of the findings are over the limit of %d MiB",
		maxFindingText>>20)
)

// A findingList gathers the findings of one file.
type findingList struct {
	findings   []Finding
	suppressed int
	textSize   int
}

// keep masks and cuts the texts of a finding, and adds it. Past a limit it returns errFindings or errFindingText.
func (l *findingList) keep(cl cleaner, f Finding) error {
	f.Rule, f.Message, f.Line = cl.cleanMessage(f.Rule), cl.cleanMessage(f.Message), max(f.Line, 0)
	if shown := cl.cleanMessage(f.File); shown != f.File {
		f.File, f.RawFile = shown, f.File
	}
	l.findings = append(l.findings, f)
	l.textSize += len(f.Rule) + len(f.Message) + len(f.File) + len(f.RawFile)
	switch {
	case len(l.findings) > maxFindings:
		return errFindings
	case l.textSize > maxFindingText:
		return errFindingText
	}
	return nil
}

func (l *findingList) file(format Format) File {
	return File{Class: Findings, Format: format, Findings: l.findings, Suppressed: l.suppressed}
}
