package plan

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// String lays the plan out as plain text.
func (p Plan) String() string {
	var t text
	if p.Precondition != nil {
		t.WriteString("Before any gate\n")
		t.step(*p.Precondition)
		t.WriteString("\n")
	}
	for i, g := range p.Gates {
		fmt.Fprintf(&t, "%d. %s\n", i+1, g.Name)
		t.line("needs", strings.Join(g.Needs, ", "))
		t.line("inputs", g.Inputs)
		for _, step := range g.Steps {
			t.step(step)
		}
		t.line("split", g.Split)
		t.line("evidence", g.Evidence)
		t.line("artifacts", strings.Join(g.Artifacts, ", "))
		t.line("outputs", strings.Join(g.Outputs, ", "))
		if g.Optional {
			t.line("optional", "yes, so its verdict is kept out of the run's")
		}
		if g.Retries > 0 {
			t.line("retries", strconv.Itoa(g.Retries))
		}
		t.line("timeout", g.Timeout)
		t.line("reuse", g.Reuse)
		t.WriteString("\n")
	}
	if len(p.Skipped) > 0 {
		fmt.Fprintf(&t, "Skipped: %s\n\n", strings.Join(p.Skipped, ", "))
	}
	if p.Notes != "" {
		fmt.Fprintf(&t, "%d. release-notes\n", len(p.Gates)+1)
		t.line("checks", p.Notes+" against git tags and history")
		t.WriteString("\n")
	}
	t.change(p.Change)
	t.WriteString("The report step\n")
	writesTo := p.Reports
	if p.Exploratory {
		writesTo += ", apart from the canonical results, since the run is exploratory"
	}
	t.line("writes to", writesTo)
	if p.Render != nil {
		t.step(*p.Render)
	}
	return t.String()
}

type text struct{ strings.Builder }

func (t *text) step(s Step) {
	t.line(s.Role, s.Command)
	t.line("  arguments", textfmt.Quote(s.Arguments))
	if s.Image == "" {
		t.line("  where", "on the host, unpinned and not isolated")
		return
	}
	t.line("  image", s.Image)
	t.line("  pin", s.Pin)
	t.line("  network", s.Network)
	t.line("  mounts", strings.Join(s.Mounts, "\n"))
	t.line("  env", strings.Join(s.Env, ", "))
}

func (t *text) line(label, value string) {
	for line := range strings.Lines(textfmt.Clean(value)) {
		fmt.Fprintf(t, "   %-13s %s\n", label, strings.TrimRight(line, "\n"))
		label = ""
	}
}
