package report_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

func TestSARIFOfVersion1(t *testing.T) {
	f := read("Till.sarif", `{"runs": [{"tool": {"name": "csc"}, "results": [
		{"ruleId": "CS1", "level": "error", "message": "no",
			"locations": [{"resultFile": {"uri": "file:///w/A.cs", "region": {"startLine": 4}}}]},
		{"ruleId": "CS2", "ruleKey": "CS2-1", "formattedRuleMessage": {"formatId": "f", "arguments": ["x"]},
			"locations": [{"analysisTarget": {"uri": "B.cs"}}]},
		{"ruleId": "CS1", "level": "error", "suppressionStates": ["suppressedInSource"]},
		{"ruleId": "CS1", "level": "pass"}],
		"rules": {"CS2-1": {"id": "CS2", "defaultLevel": "error", "messageFormats": {"f": "{0} is unused"}}},
		"toolNotifications": [{"level": "error", "message": "an analyser crashed"}]}], "version": "1.0.0"}`)
	want := []report.Finding{
		{Level: report.LevelError, Rule: "CS1", Message: "no", File: "/w/A.cs", Line: 4},
		{Level: report.LevelError, Rule: "CS2", Message: "x is unused", File: "B.cs"},
	}
	if diff := cmp.Diff(want, f.Findings); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	if f.Suppressed != 1 || f.ToolFailure != "an analyser crashed" {
		t.Errorf("got %+v", f)
	}
}

func TestALineIsReadHoweverItIsWritten(t *testing.T) {
	contents := []string{`<checkstyle><file name="a"><error severity="error" line="2.0"/></file></checkstyle>`}
	for _, two := range []string{`2`, `2.0`, `"2"`, `2e0`} {
		contents = append(contents, sarif(`{"tool": {"driver": {"rules": [{}, {},
			{"defaultConfiguration": {"level": "error"}}]}}, "results": [{"ruleIndex": `+two+`,
			"locations": [{"physicalLocation": {"region": {"startLine": `+two+`}}}]}]}`))
	}
	for _, content := range contents {
		got := read("lint", content).Findings
		if len(got) != 1 || got[0].Line != 2 || got[0].Level != report.LevelError {
			t.Errorf("%s has %+v", content, got)
		}
	}
}
