package report

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// rspecReader reads the output of "rspec --format json".
type rspecReader struct {
	jsonReport
	hasExamples bool
	// hasRSpecExample is set by an example that is plainly RSpec's, since other JSON has examples too.
	hasRSpecExample bool
	messages        shortList[string]
	summary         struct {
		Examples      *looseNumber `json:"example_count"`
		Failures      looseNumber  `json:"failure_count"`
		ErrorsOutside looseNumber  `json:"errors_outside_of_examples_count"`
	}
}

type rspecExample struct {
	Description     string      `json:"description"`
	FullDescription string      `json:"full_description"`
	Status          string      `json:"status"`
	FilePath        string      `json:"file_path"`
	LineNumber      looseNumber `json:"line_number"`
	RunTime         looseNumber `json:"run_time"`
	PendingMessage  string      `json:"pending_message"`
	Exception       *struct {
		Class, Message string
		Backtrace      textList
	} `json:"exception"`
}

var errNoRSpecExamples = errors.New("the report has no list of examples")

func newRSpecReader(w *jsonWalker) objectReader {
	return &rspecReader{jsonReport: jsonReport{jsonWalker: w}}
}

func (r *rspecReader) recognised() bool {
	return r.hasRSpecExample || r.summary.Examples != nil ||
		r.hasExamples && (isLimit(r.err) || errors.Is(r.err, errCutOff))
}

func (r *rspecReader) member(key string) bool {
	switch key {
	case "messages":
		r.decode(&r.messages)
	case "summary":
		r.decode(&r.summary)
	case "examples":
		r.hasExamples = true
		for e := range decodeEach[rspecExample](r.jsonWalker) {
			r.hasRSpecExample = r.hasRSpecExample || e.Status != "" && cmp.Or(e.FullDescription, e.FilePath) != ""
			r.add(r.toCase(e), 0)
		}
	default:
		return false
	}
	return true
}

func (r *rspecReader) toCase(e *rspecExample) Case {
	id := r.caseID(strings.TrimPrefix(e.FilePath, "./"), cmp.Or(e.FullDescription, e.Description))
	c := Case{ID: id, State: Passed, Seconds: validSeconds(float64(e.RunTime))}
	hint := Hint{File: e.FilePath, Line: e.LineNumber.count()}
	switch e.Status {
	case "passed":
	case "pending":
		c.State, c.Output, c.ExpectedFailure = Skipped, r.cleanText(e.PendingMessage), e.Exception != nil
	case "failed":
		var message, trace string
		if x := e.Exception; x != nil {
			message, trace = x.Message, r.cleanText(x.Backtrace.join("\n"))
			if x.Class != "" && !strings.HasPrefix(x.Class, "RSpec::") {
				message = x.Class + ": " + message
			}
		}
		c.addIssue(r.newIssue(AssertError, message, trace, hint))
		c.explain("")
	default:
		c.addIssue(r.unknownStatus(e.Status, hint))
	}
	return c
}

func (r *rspecReader) finish() File {
	err := r.end()
	if err == nil && !r.hasExamples {
		err = errNoRSpecExamples
	}
	r.checkTotal("failure_count", r.summary.Failures, r.redCases)
	if r.summary.ErrorsOutside > 0 {
		r.errorsOutside()
	}
	return r.file(formatRSpec, err)
}

// errorsOutside picks the errors from the messages, which also hold notices such as the filters in use.
func (r *rspecReader) errorsOutside() {
	texts := slices.DeleteFunc(slices.Clone(r.messages), func(m string) bool {
		return !hasAnyPrefix(strings.TrimSpace(m), "An error occurred", "While loading")
	})
	if len(texts) == 0 {
		texts = []string{"An error occurred outside of examples.\n" + strings.Join(r.messages, "\n")}
	}
	for _, text := range texts {
		text = r.cleanText(text)
		message, _, _ := strings.Cut(text, "\n# ") // the backtrace
		r.runErrors = append(r.runErrors, r.newIssue(ScriptError, summarize(message), text, Hint{}))
	}
}
