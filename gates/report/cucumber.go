package report

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// cucumberReader reads the JSON that Cucumber writes in Ruby, JavaScript and on the JVM: a list of features.
type cucumberReader struct {
	jsonReport
	// background is the outcome of the background just read, which belongs to the next scenario.
	background cucumberOutcome
}

// A cucumberStep is a step or a hook.
type cucumberStep struct {
	Keyword, Name string
	Line          looseNumber
	Result        cucumberResult
	// Before and After are the hooks of a single step.
	Before, After shortList[struct{ Result cucumberResult }]
}

type cucumberResult struct {
	Status       string
	Duration     looseNumber // in nanoseconds
	ErrorMessage string      `json:"error_message"`
}

// A cucumberOutcome sums up steps and hooks.
type cucumberOutcome struct {
	failures []Issue
	// unrunnable is the first step that is undefined or ambiguous, or has an unknown status.
	unrunnable []Issue
	skipped    bool
	seconds    float64
}

var listOfObjects = regexp.MustCompile(`^\[\s*(?:\{|[` + "\ufffd" + `\x00]*$)`)

// isCucumberStart reports whether head starts any list of objects. The keys that show a feature may come late in it.
func isCucumberStart(head []byte) bool { return listOfObjects.Match(head) }

func readCucumber(in input) File {
	r := cucumberReader{jsonReport: jsonReport{jsonWalker: newJSONWalker(in)}}
	recognised := false
	for range r.array() {
		if recognised = r.feature() || recognised; !recognised {
			break
		}
	}
	switch {
	case recognised:
		return r.file(formatCucumber, r.end())
	case errors.Is(r.err, errCutOff):
		return noEvidence()
	}
	return otherFile()
}

// feature reads an item of the list, and reports whether it is a feature or breaks off like one.
func (r *cucumberReader) feature() bool {
	var (
		name, uri  string
		hasContent bool
		first      = len(r.cases)
	)
	for key := range r.object() {
		hasContent = hasContent || key == "keyword" || key == "elements"
		switch key {
		case "name":
			r.decode(&name)
		case "uri":
			r.decode(&uri)
		case "elements":
			for range r.array() {
				r.element()
			}
		default:
			r.skip()
		}
	}
	r.unexplained, r.background = append(r.unexplained, r.background.failures...), cucumberOutcome{}
	r.prefixIDs(r.cases[first:], cmp.Or(name, baseName(uri)))
	file := strings.TrimPrefix(uri, "classpath:")
	if !strings.HasPrefix(file, "file:/") {
		file = strings.TrimPrefix(file, "file:")
	}
	setHints(r.cases[first:], func(h *Hint) { h.File = file })
	return hasContent && (uri != "" || r.err != nil)
}

// element reads a scenario or a background.
func (r *cucumberReader) element() {
	var (
		outcome               = r.background
		name, kind, keyword   string
		line, stepLine, start looseNumber
	)
	for key := range r.object() {
		switch key {
		case "name":
			r.decode(&name)
		case "type":
			r.decode(&kind)
		case "keyword":
			r.decode(&keyword)
		case "line":
			r.decode(&line)
		case "start_timestamp":
			r.decode(&start)
		case "before", "steps", "after":
			for step := range decodeEach[cucumberStep](r.jsonWalker) {
				r.step(&outcome, step)
				stepLine = max(stepLine, step.Line)
			}
		default:
			r.skip()
		}
	}
	if strings.EqualFold(cmp.Or(kind, keyword), "background") {
		r.background = outcome
		return
	}
	r.background = cucumberOutcome{}
	if 0 < stepLine && stepLine < line { // a row of examples, which has the name and the steps of its outline
		name += fmt.Sprintf(" (line %d)", line.count())
	}
	c := outcome.toCase(line.count())
	c.ID = r.caseID("", name)
	r.add(c, float64(start))
}

func (r *cucumberReader) step(o *cucumberOutcome, s *cucumberStep) {
	results := []cucumberResult{s.Result}
	for _, hook := range slices.Concat(s.Before, s.After) {
		results = append(results, hook.Result)
	}
	hint := Hint{Line: s.Line.count(), Exact: s.Line > 0}
	for _, result := range results {
		o.seconds += float64(result.Duration) / 1e9
		switch status := strings.ToLower(result.Status); {
		case status == "passed":
		case status == "pending", status == "skipped":
			o.skipped = true
		case status == "failed":
			o.failures = append(o.failures, r.newIssue(AssertError, "", r.cleanText(result.ErrorMessage), hint))
		case o.unrunnable == nil:
			step := strings.TrimSpace(s.Keyword + s.Name)
			message := fmt.Sprintf(`the step "%s" is %s`, step, cmp.Or(status, "without a result"))
			o.unrunnable = []Issue{r.newIssue(ScriptError, message, r.cleanText(result.ErrorMessage), hint)}
		}
	}
}

// toCase makes a case, still without an ID, of a scenario that starts at a line.
func (o cucumberOutcome) toCase(line int) Case {
	c := Case{State: Passed, Seconds: validSeconds(o.seconds)}
	if o.skipped {
		c.State = Skipped
	}
	issues := o.failures // they come first: the steps after a failure never ran, defined or not
	if len(issues) == 0 {
		issues = o.unrunnable
	}
	for _, issue := range issues {
		issue.Hint.Line = cmp.Or(issue.Hint.Line, line)
		c.addIssue(issue)
	}
	c.explain("")
	return c
}
