package report

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func isAllureResult(name string) bool { return strings.HasSuffix(name, "-result.json") }

// allureAttachment asks for the UUID too, so that a report on attachments is still read.
var allureAttachment = regexp.MustCompile(`^[0-9a-fA-F-]{32,36}-attachment(\.|$)`)

func isAllureAttachment(name string) bool { return allureAttachment.MatchString(name) }

var errNoAllureResult = errors.New("the file is named as an Allure result, but does not hold exactly one")

// allureReader reads one Allure result, which is one attempt at one test.
type allureReader struct {
	*jsonWalker
	attempt
	named  bool // the file has the name of a result
	hasKey bool

	name, fullName, status string
	details                struct{ Message, Trace string }
	labels, parameters     shortList[allurePair]
}

type allurePair struct {
	Name, Mode string
	Value      anyText
	Excluded   bool
}

func newAllureReader(w *jsonWalker) objectReader {
	return &allureReader{jsonWalker: w, named: isAllureResult(w.fileName)}
}

func (r *allureReader) recognised() bool { return r.named && (r.hasKey || r.err != nil) }

func (r *allureReader) member(key string) bool {
	if !r.named {
		return false
	}
	switch key {
	case "uuid":
		r.skip()
	case "historyId":
		r.decode(&r.historyID)
	case "name":
		r.decode(&r.name)
	case "fullName":
		r.decode(&r.fullName)
	case "status":
		r.decode(&r.status)
	case "statusDetails":
		r.decode(&r.details)
	case "start":
		r.decode(&r.start)
	case "stop":
		r.decode(&r.stop)
	case "labels":
		r.decode(&r.labels)
	case "parameters":
		r.decode(&r.parameters)
	default:
		return false
	}
	r.hasKey = true
	return true
}

func (r *allureReader) finish() File {
	if !r.atEnd() || r.err != nil || !r.hasKey {
		return malformed(formatAllure, cmp.Or(r.err, errNoAllureResult))
	}
	c := Case{ID: r.id(), State: Passed}
	if r.start > 0 {
		c.Seconds = validSeconds((r.stop - r.start) / 1000)
	}
	message, trace := r.details.Message, r.cleanText(r.details.Trace)
	hint := Hint{Scope: cmp.Or(r.label("testClass"), r.label("package"), r.fullName)}
	switch strings.ToLower(r.status) {
	case "passed":
	case "skipped":
		c.State, c.Output, c.ExpectedFailure = Skipped, r.cleanText(message), strings.HasPrefix(message, "XFAIL")
	case "failed":
		c.addIssue(r.newIssue(AssertError, message, trace, hint))
	case "broken":
		c.addIssue(r.newIssue(errorKind(message), message, trace, hint))
	default:
		c.addIssue(r.newIssue(SystemError, cmp.Or(message, "the status is "+cmp.Or(r.status, "missing")), trace, hint))
	}
	if c.State.Red() {
		c.explain("")
	}
	r.historyID = r.variant()
	return File{Class: Whole, Format: formatAllure, Cases: []Case{c}, attempt: r.attempt}
}

// id is the test's full name, which its variants share, and the parameters that tell them apart.
func (r *allureReader) id() string {
	var values []string
	for _, p := range r.parameters {
		if !p.Excluded && p.Mode != "masked" && p.Mode != "hidden" {
			values = append(values, string(p.Value))
		}
	}
	id := r.caseID("", cmp.Or(r.fullName, r.name, r.historyID, unnamed))
	if len(values) > 0 {
		id += "[" + r.caseID("", strings.Join(values, ", ")) + "]"
	}
	return id
}

func (r *allureReader) label(name string) string {
	for _, l := range r.labels {
		if l.Name == name {
			return string(l.Value)
		}
	}
	return ""
}

// variant returns a key for the attempts at this test, or "" if it has none. The key adds the test's name and
// parameters to the history ID, since some adapters give all variants of a test the same one.
func (r *allureReader) variant() string {
	if r.historyID == "" || len(r.parameters) == maxListed {
		return ""
	}
	var parameters []string
	for _, p := range r.parameters {
		if !p.Excluded {
			parameters = append(parameters, fmt.Sprint(fingerprint(p.Name), fingerprint(string(p.Value))))
		}
	}
	slices.Sort(parameters)
	return strconv.FormatUint(fingerprint(strings.Join(append(parameters, r.historyID, r.fullName), "\x00")), 16)
}

// mergeAllureRetries makes one case of the results in a directory that share a history.
func mergeAllureRetries(results []*File) (cases []Case) {
	type history struct{ dir, id string }
	var groups [][]caseRef
	index := map[history]int{}
	for _, f := range results {
		key := history{path.Dir(filepath.ToSlash(f.Path)), f.attempt.historyID}
		for n := range f.Cases {
			i, ok := index[key]
			if !ok || key.id == "" {
				i, groups = len(groups), append(groups, nil)
				index[key] = i
			}
			groups[i] = append(groups[i], caseRef{f, n})
		}
	}
	for _, attempts := range groups {
		slices.SortStableFunc(attempts, func(a, b caseRef) int {
			return cmp.Or(cmp.Compare(a.start(), b.start()), cmp.Compare(a.file.attempt.stop, b.file.attempt.stop),
				a.get().State.severity()-b.get().State.severity())
		})
		cases = append(cases, outcome(attempts))
	}
	return cases
}
