package plan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A Change is how the change would be judged.
type Change struct {
	Base   string   `json:"base"`
	Code   []string `json:"code"`
	Tests  []string `json:"tests,omitempty"`
	Checks []string `json:"checks"`
}

func changeOf(s *pipeline.Selection) *Change {
	if !s.Change {
		return nil
	}
	asked := s.Manifest.Change
	c := &Change{Code: asked.Code, Tests: asked.Tests, Checks: []string{}}
	c.Base = "the event's, or else where HEAD left origin's default branch"
	if s.Base != "" {
		c.Base = "where HEAD left " + s.Base
	}
	if asked.MinCoverage != nil {
		c.Checks = append(c.Checks, fmt.Sprintf("that tests ran %v%% of the changed lines, or missed at most %s",
			*asked.MinCoverage, textfmt.Count(asked.AllowMissed, "line")))
	}
	if asked.Guard {
		c.Checks = append(c.Checks,
			"that the base's tests still run, and that its settings are not loosened; "+
				"unless the base's tests are stored, the gates that count tests run there too",
			"that edited tests and settings hide no failure; where code changed too, the base's run on it")
	}
	if asked.Mutate > 0 {
		c.Checks = append(c.Checks,
			"that tests notice mutants of the changed lines, for at most "+textfmt.Duration(asked.Mutate))
	}
	return c
}

func (t *text) change(c *Change) {
	if c == nil {
		return
	}
	fmt.Fprintf(t, "The %s\n", record.ChangeRow)
	t.line("base", c.Base)
	t.line("code", strings.Join(c.Code, ", "))
	t.line("tests", strings.Join(c.Tests, ", "))
	t.line("checks", cmp.Or(strings.Join(c.Checks, "\n"), "nothing, with no min_coverage, guard or mutate"))
	t.WriteString("\n")
}
