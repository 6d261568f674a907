package report

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const sarifVersion = "2.1.0"

// sarifReader reads SARIF. Section numbers are those of the specification, version 2.1.0.
type sarifReader struct {
	*jsonWalker
	findingList
	version        anyText
	schema         string // in lower case
	hasRuns        bool
	hasTool        bool // a run has a tool with a driver, as nothing but SARIF does
	looksLikeSARIF bool // a run shows SARIF, perhaps before the version does
	toolFailure    string
	entries        int // how many results, rules and the like have been held
}

// A sarifRun holds what results refer to, which may come after them.
type sarifRun struct {
	results    []*sarifResult
	hasResults bool
	driver     *sarifComponent
	extensions []*sarifComponent
	// components finds the driver or an extension by its name or its GUID.
	components  map[string]*sarifComponent
	invocations int
	overrides   []sarifOverride
	artifacts   []sarifArtifact
	bases       map[string]sarifArtifact
	v1Rules     map[string]*sarifRule
}

// A sarifComponent is the tool's driver or one of its extensions.
type sarifComponent struct {
	rules    []*sarifRule
	byID     map[string]*sarifRule
	messages map[string]sarifText
}

type sarifRule struct {
	ID                   string
	DefaultConfiguration struct{ Level string }
	ShortDescription     sarifText
	MessageStrings       map[string]sarifText
}

type sarifText struct{ Text string }

type sarifMessage struct {
	Text, Markdown, ID string
	Arguments          shortList[string]
}

// A sarifReference names a rule.
type sarifReference struct {
	ID            string
	Index         *wholeNumber
	v1Key         string
	ToolComponent *struct {
		Name, GUID string
		Index      *wholeNumber
	}
}

type sarifOverride struct {
	invocation    int
	Descriptor    sarifReference
	Configuration struct{ Level string }
}

type sarifArtifact struct {
	URI, URIBaseID string
	Index          *wholeNumber
}

type sarifRegion struct{ StartLine wholeNumber }

type sarifLocation struct {
	sarifV1Location
	PhysicalLocation struct {
		ArtifactLocation sarifArtifact
		Region           sarifRegion
	}
}

// A sarifEntry is a result as the file has it.
type sarifEntry struct {
	sarifV1Entry
	Kind, Level, BaselineState, RuleID string
	RuleIndex                          *wholeNumber
	Rule                               sarifReference
	Message                            sarifMessage
	Locations                          shortList[sarifLocation]
	Suppressions                       shortList[sarifSuppression]
	Provenance                         struct{ InvocationIndex wholeNumber }
}

type sarifSuppression struct{ Status string }

// A sarifResult is what is kept of a result until its run ends.
type sarifResult struct {
	level            string
	rule             sarifReference
	message          sarifMessage
	artifact         sarifArtifact
	line, invocation int
	suppressed       bool
}

func newSARIFReader(w *jsonWalker) objectReader { return &sarifReader{jsonWalker: w} }

func (r *sarifReader) recognised() bool {
	switch {
	case strings.Contains(r.schema, "sarif"), r.hasTool:
		return true
	case r.version == "":
		return r.looksLikeSARIF && r.err != nil
	case r.version == sarifVersion:
		return r.hasRuns || errors.Is(r.err, errCutOff)
	}
	return r.looksLikeSARIF && anySARIFVersion.MatchString(string(r.version))
}

var (
	anySARIFVersion = regexp.MustCompile(`^(1\.0|2\.[01])\b`)
	// readSARIFVersion leaves out the drafts of 2.0, which differ from each other.
	readSARIFVersion = regexp.MustCompile(`^(1\.0|2\.1)\b`)
)

// checkVersion returns an error for a version in which findings might be spelled otherwise, and so be lost.
func (r *sarifReader) checkVersion() error {
	switch {
	case readSARIFVersion.MatchString(string(r.version)), r.version == "" && strings.Contains(r.schema, sarifVersion):
		return nil
	case r.version == "":
		return errors.New("the log states no version of SARIF; have the tool write " + sarifVersion)
	}
	return fmt.Errorf("the log is of SARIF %s; have the tool write %s", r.version, sarifVersion)
}

func (r *sarifReader) member(key string) bool {
	switch key {
	case "$schema":
		r.decode(&r.schema)
		r.schema = strings.ToLower(r.schema)
	case "version":
		r.decode(&r.version)
	case "runs":
		if r.hasRuns = true; !r.open('[') {
			r.failed("the tool wrote no list of runs") // 3.13.4
			break
		}
		for range r.items() {
			r.run()
		}
	default:
		return false
	}
	return true
}

var errNoSARIFRuns = errors.New("the file has no list at runs")

func (r *sarifReader) finish() File { return r.result(r.end()) }

// result returns what has been read, unless err says that the log is not whole.
func (r *sarifReader) result(err error) File {
	if err = cmp.Or(err, r.checkVersion()); err != nil || !r.hasRuns {
		return malformed(formatSARIF, cmp.Or(err, errNoSARIFRuns))
	}
	f := r.file(formatSARIF)
	f.ToolFailure = r.toolFailure
	return f
}

// failed keeps the first reason why the tool's run failed.
func (r *sarifReader) failed(why string) {
	if r.toolFailure == "" {
		r.toolFailure = r.cleanMessage(why)
	}
}

var errSARIFEntries = fmt.Errorf("one run is over the limit of %d results, rules and artifacts", maxFindings)

// countEntries counts n more things that are kept until the run ends. Past the limit it sets errSARIFEntries.
func (r *sarifReader) countEntries(n int) {
	if r.entries += n; r.entries > maxFindings {
		r.err = cmp.Or(r.err, errSARIFEntries)
	}
}

func (r *sarifReader) run() {
	run := sarifRun{
		driver:     &sarifComponent{},
		components: map[string]*sarifComponent{},
		bases:      map[string]sarifArtifact{},
	}
	r.entries = 0
	for key := range r.object() {
		switch key {
		case "tool":
			r.looksLikeSARIF = true
			r.tool(&run)
		case "results":
			r.looksLikeSARIF = true
			r.results(&run)
		case "invocations":
			r.looksLikeSARIF = true
			for range r.array() {
				r.invocation(&run)
			}
		case "rules":
			r.v1Rules(&run)
		case "toolNotifications", "configurationNotifications": // version 1.0.0
			r.notifications()
		case "artifacts":
			for artifact := range decodeEach[struct{ Location sarifArtifact }](r.jsonWalker) {
				run.artifacts = append(run.artifacts, artifact.Location)
				r.countEntries(1)
			}
		case "originalUriBaseIds":
			for id := range r.object() {
				var base sarifArtifact
				r.decode(&base)
				run.bases[id] = base
				r.countEntries(1)
			}
		default:
			r.skip()
		}
	}
	if !run.hasResults {
		r.failed("the tool wrote no list of results, which means that it did not finish") // 3.14.23
	}
	r.resolve(&run)
}

func (r *sarifReader) tool(run *sarifRun) {
	for key := range r.object() {
		switch key {
		case "driver":
			r.hasTool = true
			run.driver = r.component(run)
		case "extensions":
			for range r.array() {
				run.extensions = append(run.extensions, r.component(run))
			}
		default:
			r.skip()
		}
	}
}

func (r *sarifReader) component(run *sarifRun) *sarifComponent {
	c := &sarifComponent{byID: map[string]*sarifRule{}}
	r.countEntries(1)
	for key := range r.object() {
		switch key {
		case "name", "guid":
			var name string
			r.decode(&name)
			run.components[name] = c
		case "globalMessageStrings":
			r.decode(&c.messages)
			r.countEntries(len(c.messages))
		case "rules":
			for item := range decodeEach[sarifRule](r.jsonWalker) {
				rule := *item
				c.rules = append(c.rules, &rule)
				c.byID[rule.ID] = cmp.Or(c.byID[rule.ID], &rule)
				r.countEntries(1 + len(rule.MessageStrings))
			}
		default:
			r.skip()
		}
	}
	return c
}

func (r *sarifReader) invocation(run *sarifRun) {
	successful := true
	for key := range r.object() {
		switch key {
		case "executionSuccessful":
			r.decode(&successful)
		case "toolExecutionNotifications", "toolConfigurationNotifications":
			r.notifications()
		case "ruleConfigurationOverrides":
			for override := range decodeEach[sarifOverride](r.jsonWalker) {
				override.invocation = run.invocations
				run.overrides = append(run.overrides, *override)
				r.countEntries(1)
			}
		default:
			r.skip()
		}
	}
	if run.invocations++; !successful {
		r.failed("the tool says that its run was not successful")
	}
}

func (r *sarifReader) notifications() {
	for note := range decodeEach[sarifEntry](r.jsonWalker) {
		if strings.EqualFold(note.Level, "error") {
			r.failed(note.asNotification())
		}
	}
}

// asNotification returns the message for an error of the tool itself, which has the shape of a result.
func (e *sarifEntry) asNotification() string {
	text := cmp.Or(strings.TrimSpace(e.Message.Text), "the tool reports an error of its own")
	if len(e.Locations) == 0 || e.Locations[0].PhysicalLocation.ArtifactLocation.URI == "" {
		return text
	}
	at := e.Locations[0].PhysicalLocation
	if at.Region.StartLine > 0 {
		return fmt.Sprintf("%s:%d: %s", pathOfURI(at.ArtifactLocation.URI), at.Region.StartLine, text)
	}
	return pathOfURI(at.ArtifactLocation.URI) + ": " + text
}

func (r *sarifReader) results(run *sarifRun) {
	if run.hasResults = r.open('['); !run.hasResults {
		return
	}
	var e sarifEntry
	for range r.items() {
		e = sarifEntry{}
		r.decode(&e)
		if e.upgrade(); !strings.EqualFold(cmp.Or(e.Kind, "fail"), "fail") || e.BaselineState == "absent" {
			continue
		}
		contested := func(s sarifSuppression) bool { return s.Status == "underReview" || s.Status == "rejected" }
		result := &sarifResult{
			level: e.Level, rule: e.Rule, message: e.Message, invocation: max(int(e.Provenance.InvocationIndex), 0),
			suppressed: len(e.Suppressions) > 0 && !slices.ContainsFunc(e.Suppressions, contested),
		}
		result.rule.ID, result.rule.v1Key = cmp.Or(e.RuleID, e.Rule.ID), e.RuleKey
		if e.RuleIndex != nil && *e.RuleIndex >= 0 {
			result.rule.Index = e.RuleIndex
		}
		if len(e.Locations) > 0 {
			at := e.Locations[0].PhysicalLocation
			result.artifact, result.line = at.ArtifactLocation, int(at.Region.StartLine)
		}
		run.results = append(run.results, result)
		r.countEntries(1 + len(e.Message.Arguments)/8)
	}
}
