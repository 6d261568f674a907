package report

import (
	"cmp"
	"encoding/json"
)

// The parts of SARIF 1.0.0 that later versions spell otherwise. The C# compiler writes that version by default.
// Since the version may come last in a log, both spellings are always read.

type sarifV1Entry struct {
	RuleKey              string
	SuppressionStates    shortList[string]
	FormattedRuleMessage struct {
		FormatID  string
		Arguments shortList[string]
	}
}

type sarifV1Location struct{ ResultFile, AnalysisTarget sarifV1File }

type sarifV1File struct {
	sarifArtifact
	Region sarifRegion
}

type sarifV1Rule struct {
	ID, DefaultLevel, ShortDescription string
	MessageFormats                     map[string]string
}

// UnmarshalJSON takes a message that is only a string too.
func (m *sarifMessage) UnmarshalJSON(data []byte) error {
	type object sarifMessage
	// The data is valid JSON, so the only errors are those of type.
	if data[0] == '"' {
		_ = json.Unmarshal(data, &m.Text)
	} else {
		_ = json.Unmarshal(data, (*object)(m))
	}
	return nil
}

// v1Rules reads the rules of a run, which are an object by their keys.
func (r *sarifReader) v1Rules(run *sarifRun) {
	run.v1Rules = map[string]*sarifRule{}
	for key := range r.object() {
		var old sarifV1Rule
		r.decode(&old)
		rule := &sarifRule{ID: cmp.Or(old.ID, key), ShortDescription: sarifText{old.ShortDescription}}
		rule.DefaultConfiguration.Level = old.DefaultLevel
		rule.MessageStrings = make(map[string]sarifText, len(old.MessageFormats))
		for id, text := range old.MessageFormats {
			rule.MessageStrings[id] = sarifText{text}
		}
		run.v1Rules[key] = rule
		r.countEntries(1 + len(old.MessageFormats))
	}
}

// upgrade moves what a result has in the old spelling to the new one.
func (e *sarifEntry) upgrade() {
	switch e.Level {
	case "pass", "notApplicable":
		e.Kind = e.Level
	case "default":
		e.Level = ""
	}
	if len(e.SuppressionStates) > 0 {
		e.Suppressions = append(e.Suppressions, sarifSuppression{})
	}
	if old := e.FormattedRuleMessage; old.FormatID != "" && e.Message.Text == "" {
		e.Message = sarifMessage{ID: old.FormatID, Arguments: old.Arguments}
	}
	if len(e.Locations) == 0 {
		return
	}
	at := &e.Locations[0]
	if old := cmp.Or(at.ResultFile, at.AnalysisTarget); old.URI != "" {
		at.PhysicalLocation.ArtifactLocation, at.PhysicalLocation.Region = old.sarifArtifact, old.Region
	}
}
