package selftest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// compareProperties holds a gate's record, as run.json would have it, against what is expected of it.
func (t *testRun) compareProperties(row gates.Result) {
	document := encode(row)
	for _, e := range t.expectationsOf(row.Name) {
		for _, p := range e.Properties {
			a := compare(p, document)
			a.Step = row.Name
			if !a.Passed && (p.Name == "verdict" || p.Name == "reason") {
				a.Message += " The gate said: " + row.Message
			}
			if len(a.Actual) > mostShown {
				whole := string(a.Actual)
				a.Cut, a.Actual = true, encode(textfmt.Cut(whole, mostShown))
				a.ActualFile = t.keep(t.test.ID, t.test.ID+".actual.json", whole)
			}
			t.result.Assertions = append(t.result.Assertions, a)
		}
	}
}

func compare(p manifest.Property, document json.RawMessage) record.Assertion {
	found, repeated := lookUp(document, strings.Split(p.Name, "."))
	passing := 0
	for _, value := range found {
		if holds(p.Comparison, value, p.Value) {
			passing++
		}
	}
	a := record.Assertion{
		Property: p.Name, Comparison: string(p.Comparison), Line: p.Line, Expected: p.Value, Actual: found[0],
		Passed: passing == len(found) && (p.Values != manifest.One || passing == 1) ||
			p.Values == manifest.Any && passing > 0,
	}
	subject := p.Name
	if repeated {
		a.Values, subject = string(p.Values), quantifiers[p.Values]+p.Name
	}
	if repeated && (len(found) > 1 || found[0] != nil) {
		a.Actual = encode(found)
	}
	if !a.Passed {
		a.Message = fmt.Sprintf("Expected %s %s; actual: %s.",
			subject, demand(p), textfmt.Cut(cmp.Or(string(a.Actual), "absent"), 300))
		if p.Values == manifest.One && len(found) > 1 {
			a.Message += " For several values, say values: all or values: any."
		}
	}
	return a
}

var (
	quantifiers = map[manifest.Quantifier]string{
		manifest.One: "the only ", manifest.All: "every ", manifest.Any: "some ",
	}
	demands = map[manifest.Comparison]string{
		manifest.Equal: "to be", manifest.NotEqual: "not to be",
		manifest.Less: "to be below", manifest.AtMost: "to be at most",
		manifest.Greater: "to be above", manifest.AtLeast: "to be at least",
	}
)

func demand(p manifest.Property) string {
	if p.Comparison != manifest.Exists {
		return demands[p.Comparison] + " " + string(p.Value)
	}
	if string(p.Value) == "true" {
		return "to exist"
	}
	return "not to exist"
}

// lookUp returns the values at a path: one for each entry of every list on the way, and nil where there is none.
// It returns at least one, so that "all" is never true of nothing.
func lookUp(document json.RawMessage, path []string) (values []json.RawMessage, repeated bool) {
	var entries []json.RawMessage
	if json.Unmarshal(document, &entries) == nil && entries != nil {
		for _, entry := range entries {
			found, _ := lookUp(entry, path)
			values = append(values, found...)
		}
		if len(values) == 0 {
			values = []json.RawMessage{nil}
		}
		return values, true
	}
	if len(path) == 0 {
		return []json.RawMessage{document}, false
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(document, &fields) // what is no object has no fields
	return lookUp(fields[path[0]], path[1:])
}

// holds makes one comparison. Nothing is converted, and what is absent passes none but exists: false.
func holds(c manifest.Comparison, actual, expected json.RawMessage) bool {
	if c == manifest.Exists {
		return (actual != nil) == (string(expected) == "true")
	}
	if actual == nil {
		return false
	}
	if c == manifest.Equal || c == manifest.NotEqual {
		return same(actual, expected) == (c == manifest.Equal)
	}
	a, e := as[float64](actual), as[float64](expected)
	return a != nil && e != nil && (c == manifest.Less && *a < *e || c == manifest.AtMost && *a <= *e ||
		c == manifest.Greater && *a > *e || c == manifest.AtLeast && *a >= *e)
}

// same compares two values as text, once each string is spelled in the one way. A number has only one.
func same(a, b json.RawMessage) bool {
	if x, y := as[string](a), as[string](b); x != nil && y != nil {
		return *x == *y
	}
	return bytes.Equal(a, b)
}

// as returns a value if it has the type T, or else nil.
func as[T string | float64](value json.RawMessage) (result *T) {
	if json.Unmarshal(value, &result) != nil {
		return nil
	}
	return result
}

// encode writes a value as one line of JSON, for people to read too.
func encode[T any](value T) json.RawMessage {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // these are types of our own, which always encode
	return bytes.TrimSpace(line.Bytes())
}
