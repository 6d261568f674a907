package report

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const sarifVersion = "2.1.0"

// sarifReader reads SARIF. Section numbers are those of the specification, version 2.1.0.
type sarifReader struct {
	*jsonWalker
	findingList
	version     string
	hasRuns     bool
	looksLikeIt bool // the schema or a run shows SARIF, perhaps before the version does
	toolFailure string
	entries     int // how many results, rules and the like have been held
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
	Index         *int
	ToolComponent *struct {
		Name, GUID string
		Index      *int
	}
}

type sarifOverride struct {
	invocation    int
	Descriptor    sarifReference
	Configuration struct{ Level string }
}

type sarifArtifact struct {
	URI, URIBaseID string
	Index          *int
}

type sarifLocation struct {
	PhysicalLocation struct {
		ArtifactLocation sarifArtifact
		Region           struct{ StartLine int }
	}
}

// A sarifEntry is a result as the file has it.
type sarifEntry struct {
	Kind, Level, BaselineState, RuleID string
	RuleIndex                          *int
	Rule                               sarifReference
	Message                            sarifMessage
	Locations                          shortList[sarifLocation]
	Suppressions                       shortList[sarifSuppression]
	Provenance                         struct{ InvocationIndex int }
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
	if r.version == "" {
		return r.looksLikeIt && r.err != nil
	}
	return r.version == sarifVersion && (r.hasRuns || r.looksLikeIt || errors.Is(r.err, errCutOff))
}

func (r *sarifReader) member(key string) bool {
	switch key {
	case "$schema":
		var schema string
		r.decode(&schema)
		r.looksLikeIt = r.looksLikeIt || strings.Contains(strings.ToLower(schema), "sarif")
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

func (r *sarifReader) finish() File {
	if err := r.end(); err != nil || !r.hasRuns {
		return malformed(SARIF, cmp.Or(err, errNoSARIFRuns))
	}
	f := r.file(SARIF)
	f.ToolFailure = r.toolFailure
	return f
}

// failed keeps the first reason why the tool's run failed.
func (r *sarifReader) failed(why string) {
	if r.toolFailure == "" {
		r.toolFailure = r.shorten(why)
	}
}

var errSARIFEntries = fmt.Errorf("one run is over the limit of %d results, rules and artifacts", maxFindings)

// hold counts one more thing that is kept until the run ends.
func (r *sarifReader) hold(n int) {
	if r.entries += n; r.entries > maxFindings {
		r.err = cmp.Or(r.err, errSARIFEntries)
	}
}

func (r *sarifReader) run() {
	run := sarifRun{driver: &sarifComponent{}, components: map[string]*sarifComponent{}, bases: map[string]sarifArtifact{}}
	r.entries = 0
	for key := range r.object() {
		switch key {
		case "tool":
			r.looksLikeIt = true
			r.tool(&run)
		case "results":
			r.looksLikeIt = true
			r.results(&run)
		case "invocations":
			r.looksLikeIt = true
			for range r.array() {
				r.invocation(&run)
			}
		case "artifacts":
			for artifact := range decodeEach[struct{ Location sarifArtifact }](r.jsonWalker) {
				run.artifacts = append(run.artifacts, artifact.Location)
				r.hold(1)
			}
		case "originalUriBaseIds":
			for id := range r.object() {
				var base sarifArtifact
				r.decode(&base)
				run.bases[id] = base
				r.hold(1)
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
	r.hold(1)
	for key := range r.object() {
		switch key {
		case "name", "guid":
			var name string
			r.decode(&name)
			run.components[name] = c
		case "globalMessageStrings":
			r.decode(&c.messages)
			r.hold(len(c.messages))
		case "rules":
			for item := range decodeEach[sarifRule](r.jsonWalker) {
				rule := *item
				c.rules = append(c.rules, &rule)
				c.byID[rule.ID] = cmp.Or(c.byID[rule.ID], &rule)
				r.hold(1 + len(rule.MessageStrings))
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
			for note := range decodeEach[sarifEntry](r.jsonWalker) {
				if strings.EqualFold(note.Level, "error") {
					r.failed(note.asNotification())
				}
			}
		case "ruleConfigurationOverrides":
			for override := range decodeEach[sarifOverride](r.jsonWalker) {
				override.invocation = run.invocations
				run.overrides = append(run.overrides, *override)
				r.hold(1)
			}
		default:
			r.skip()
		}
	}
	if run.invocations++; !successful {
		r.failed("the tool says that its run was not successful")
	}
}

// asNotification words an error of the tool itself, which has the shape of a result.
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
		if r.decode(&e); !strings.EqualFold(cmp.Or(e.Kind, "fail"), "fail") || e.BaselineState == "absent" {
			continue
		}
		contested := func(s sarifSuppression) bool { return s.Status == "underReview" || s.Status == "rejected" }
		result := &sarifResult{
			level: e.Level, rule: e.Rule, message: e.Message, invocation: max(e.Provenance.InvocationIndex, 0),
			suppressed: len(e.Suppressions) > 0 && !slices.ContainsFunc(e.Suppressions, contested),
		}
		result.rule.ID = cmp.Or(e.RuleID, e.Rule.ID)
		if e.RuleIndex != nil && *e.RuleIndex >= 0 {
			result.rule.Index = e.RuleIndex
		}
		if len(e.Locations) > 0 {
			at := e.Locations[0].PhysicalLocation
			result.artifact, result.line = at.ArtifactLocation, at.Region.StartLine
		}
		run.results = append(run.results, result)
		r.hold(1 + len(e.Message.Arguments)/8)
	}
}

// resolve turns the results of a run that has ended into findings.
func (r *sarifReader) resolve(run *sarifRun) {
	type setting struct {
		invocation int
		rule       *sarifRule
	}
	overridden := map[setting]string{}
	for _, o := range run.overrides {
		_, rule := run.rule(o.Descriptor)
		overridden[setting{o.invocation, rule}] = o.Configuration.Level
	}
	r.findings = slices.Grow(r.findings, len(run.results))
	for i := 0; i < len(run.results) && r.err == nil; i++ {
		result := run.results[i]
		run.results[i] = nil
		component, rule := run.rule(result.rule)
		level := Level(strings.ToLower(cmp.Or(result.level, overridden[setting{result.invocation, rule}], rule.DefaultConfiguration.Level)))
		switch {
		case level == "none":
			continue
		case result.suppressed:
			r.suppressed++
			continue
		case level != LevelError && level != LevelNote:
			level = LevelWarning
		}
		r.err = r.keep(r.cleaner, Finding{
			Level: level, Rule: cmp.Or(result.rule.ID, rule.ID), Message: result.message.text(component, rule),
			File: run.path(result.artifact), Line: result.line,
		})
	}
}

// rule finds a rule by its index, or else by its ID. One that the tool does not describe is made up.
func (run *sarifRun) rule(ref sarifReference) (*sarifComponent, *sarifRule) {
	c := run.driver
	if in := ref.ToolComponent; in != nil {
		extension, _ := itemAt(run.extensions, in.Index)
		c = cmp.Or(extension, run.components[cmp.Or(in.GUID, in.Name)], run.components[in.Name], c)
	}
	if rule, ok := itemAt(c.rules, ref.Index); ok {
		return c, rule
	}
	if rule := c.byID[ref.ID]; rule != nil {
		return c, rule
	}
	rule := &sarifRule{ID: ref.ID}
	// A result's ID may have one more level than its rule's, as in "CA1000/static" (3.27.5).
	if parent := c.byID[ref.ID[:max(0, strings.LastIndexByte(ref.ID, '/'))]]; parent != nil && parent.ID != "" {
		return c, parent
	}
	if c.byID == nil {
		c.byID = map[string]*sarifRule{}
	}
	c.byID[ref.ID] = rule
	return c, rule
}

// itemAt returns the item that an index names. SARIF writes no index as -1, or not at all.
func itemAt[T any](items []T, index *int) (item T, ok bool) {
	if index == nil || *index < 0 || *index >= len(items) {
		return item, false
	}
	return items[*index], true
}

var sarifPlaceholder = regexp.MustCompile(`\{\{|\}\}|\{\d+\}`)

// text looks a message up and fills in its arguments (3.11.5, 3.11.7).
func (m *sarifMessage) text(c *sarifComponent, rule *sarifRule) string {
	text := cmp.Or(m.Text, rule.MessageStrings[m.ID].Text, c.messages[m.ID].Text, m.Markdown, rule.ShortDescription.Text)
	if len(m.Arguments) == 0 || len(text) > maxText {
		return text
	}
	room := maxText // arguments that are used many times must not blow the text up
	return sarifPlaceholder.ReplaceAllStringFunc(text, func(placeholder string) string {
		i, err := strconv.Atoi(strings.Trim(placeholder, "{}"))
		switch {
		case len(placeholder) == len("{{"):
			return placeholder[:1]
		case err != nil || i >= len(m.Arguments) || room < 0:
			return placeholder
		}
		room -= len(m.Arguments[i])
		return m.Arguments[i]
	})
}

// maxBases bounds a chain of base URIs, which a faulty file may close into a ring.
const maxBases = 16

// path applies the bases of an artifact's URI (3.4.4). A base that the run does not define leaves it relative.
func (run *sarifRun) path(a sarifArtifact) string {
	if listed, ok := itemAt(run.artifacts, a.Index); ok && a.URI == "" {
		a = listed
	}
	uri := a.URI
	for range maxBases {
		if uri == "" || absoluteURI.MatchString(uri) || a.URIBaseID == "" {
			break
		}
		if a = run.bases[a.URIBaseID]; a.URI != "" {
			uri = strings.TrimSuffix(a.URI, "/") + "/" + uri
		}
	}
	return pathOfURI(uri)
}

var (
	absoluteURI = regexp.MustCompile(`^(?:[/\\]|[A-Za-z][\w+.-]*:[/\\])`)
	fileScheme  = regexp.MustCompile(`^(?i:file:(?://localhost\b|//)?)`)
	drivePath   = regexp.MustCompile(`^/[A-Za-z]:[/\\]`)
)

// pathOfURI decodes a URI of a file. Many tools write a plain path, which stays as it is.
func pathOfURI(uri string) string {
	path := fileScheme.ReplaceAllLiteralString(uri, "")
	if decoded, err := url.PathUnescape(path); err == nil {
		path = strings.ToValidUTF8(decoded, "\ufffd")
	}
	if drivePath.MatchString(path) {
		return path[1:]
	}
	return path
}
