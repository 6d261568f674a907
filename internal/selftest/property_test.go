package selftest

import (
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
)

func TestComparisons(t *testing.T) {
	const document = `{"n":1,"text":"1","markup":"<","none":null,"yes":true,"empty":[],"counts":{"total":2.5},
		"cases":[{"state":"passed","flaky":true,"issues":[{"line":3},{"line":9}]},{"state":"passed"}],` +
		`"one":[{"id":"a"}]}`
	for want, checks := range map[bool][]string{
		true: {
			`one n eq 1`, `one text eq "1"`, `one markup eq "\u003c"`,
			`one none eq null`, `one yes eq true`, `one counts.total eq 2.5`,
			`one n ne 2`, `one n ne "1"`, `one none ne 0`,
			`one n lt 2`, `one n le 1`, `one n gt 0`, `one n ge 1`,
			`any none exists true`, `all gone exists false`, `all empty exists false`, `all n.below exists false`,
			`all cases.state eq "passed"`, `any cases.flaky eq true`, `any cases.issues.line gt 8`, `one one.id eq "a"`,
		},
		false: {
			`one n eq "1"`, `one text eq 1`, `one yes eq "true"`, `one yes eq 1`,
			`one none eq 0`, `one none eq ""`, `one n ne 1`,
			`one gone eq null`, `one gone ne 1`, `one gone lt 1`, `one none le 0`, `one text le 1`,
			`one n lt 1`, `one n le 0`, `one n gt 1`, `one n ge 2`,
			`all none exists false`, `any gone exists true`, `any empty exists true`,
			`all cases.flaky exists false`, `all cases.flaky exists true`,
			`one cases.state eq "passed"`, `all cases.flaky eq true`, `any cases.state eq "skipped"`,
			`all cases.issues.line gt 0`,
			`all empty eq 1`, `all empty.state ne "passed"`, `any empty ne 1`,
		},
	} {
		for _, check := range checks {
			w := strings.Fields(check)
			property := manifest.Property{
				Values:     manifest.Quantifier(w[0]),
				Name:       w[1],
				Comparison: manifest.Comparison(w[2]),
				Value:      []byte(w[3]),
			}
			a := compare(property, []byte(document))
			if a.Passed != want || (a.Message == "") != want {
				t.Errorf("%s: passed is %v, with the message %q", check, a.Passed, a.Message)
			}
		}
	}
}
