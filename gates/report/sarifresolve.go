package report

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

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
		override := overridden[setting{result.invocation, rule}]
		level := Level(strings.ToLower(cmp.Or(result.level, override, rule.DefaultConfiguration.Level)))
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
	if rule := run.v1Rules[cmp.Or(ref.v1Key, ref.ID)]; rule != nil {
		return c, rule
	}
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
func itemAt[T any](items []T, index *wholeNumber) (item T, ok bool) {
	if index == nil || *index < 0 || int(*index) >= len(items) {
		return item, false
	}
	return items[*index], true
}

var sarifPlaceholder = regexp.MustCompile(`\{\{|\}\}|\{\d+\}`)

// text looks a message up and fills in its arguments (3.11.5, 3.11.7).
func (m *sarifMessage) text(c *sarifComponent, rule *sarifRule) string {
	byID := cmp.Or(rule.MessageStrings[m.ID].Text, c.messages[m.ID].Text)
	text := cmp.Or(m.Text, byID, m.Markdown, rule.ShortDescription.Text)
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
