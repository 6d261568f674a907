package terminal

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

const (
	redrawEvery = 200 * time.Millisecond
	// statusAfter and heartbeatAfter are how long the output must have been silent.
	statusAfter    = time.Second
	heartbeatAfter = time.Minute
	eraseLine      = "\r\x1b[K"
)

// A status tracks the running gates and the last write to the console.
type status struct {
	total, done int
	running     []activity

	written time.Time
	midLine bool
	shown   bool // the status line is on the screen
}

type activity struct {
	gate             string
	since, until     time.Time
	parts, partsDone int
}

// ShowProgress shows that a run of so many gates is alive while it prints nothing, until stop is called.
// A terminal gets a status line that is redrawn. A log gets a line each minute.
func (c *Console) ShowProgress(total int) (stop func()) {
	c.status = &status{total: total, written: time.Now()}
	quit, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for {
			select {
			case <-quit:
				return
			case now := <-time.After(redrawEvery):
				c.showAlive(now)
			}
		}
	}()
	return func() {
		close(quit)
		<-ended
		_, _ = c.Write(nil)
	}
}

func (c *Console) showAlive(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch s, silence := c.status, now.Sub(c.status.written); {
	case len(s.running) == 0:
	case c.screen != nil && !s.midLine && silence >= statusAfter:
		width, _, _ := term.GetSize(int(c.screen.Fd()))
		fmt.Fprint(c.out, eraseLine, c.Paint(Faint, textfmt.Cut(s.line(now), max(width, 20)-1)))
		s.shown = true
	case silence >= heartbeatAfter:
		if s.midLine {
			fmt.Fprintln(c.out)
		}
		_, _ = c.write([]byte(c.Paint(Faint, "» still running: "+s.line(now)) + "\n"))
	}
}

// write takes the status line away before it writes. The caller holds the lock.
func (c *Console) write(p []byte) (int, error) {
	if s := c.status; s != nil {
		if s.shown {
			fmt.Fprint(c.out, eraseLine)
		}
		s.shown, s.midLine, s.written = false, len(p) > 0 && p[len(p)-1] != '\n', time.Now()
	}
	return c.out.Write(p)
}

// Progress takes note of a gate or a part that begins or ends. A trial prints nothing else, so it gets a line.
func (c *Console) Progress(e gates.Event) {
	if e.Trial != "" && e.Part == "" && !e.Done {
		fmt.Fprintln(c, c.Paint(Faint, textfmt.Line("» trial of "+e.Gate+": "+e.Trial, 300)))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.status != nil {
		c.status.note(e, time.Now())
	}
}

func (s *status) note(e gates.Event, now time.Time) {
	switch i := slices.IndexFunc(s.running, func(a activity) bool { return a.gate == e.Gate }); {
	case i < 0:
		s.running = append(s.running, activity{gate: e.Gate, since: now, until: e.Until, parts: e.Parts})
	case e.Trial != "" && e.Part == "":
		s.running = slices.Delete(s.running, i, i+1)
	case e.Part == "":
		s.running, s.done = slices.Delete(s.running, i, i+1), s.done+1
	default:
		s.running[i].parts = e.Parts
		if e.Done {
			s.running[i].partsDone++
		}
	}
}

func (s *status) line(now time.Time) string {
	var pieces []string
	for _, a := range s.running {
		piece := a.gate + " " + textfmt.Duration(now.Sub(a.since).Truncate(time.Second))
		if left := a.until.Sub(now); left > 0 {
			piece += fmt.Sprintf(" (%d/%d mutants, at most %s left)",
				a.partsDone, a.parts, textfmt.Duration(left.Truncate(time.Second)))
		} else if a.parts > 0 {
			piece += fmt.Sprintf(" (%d/%d parts)", a.partsDone, a.parts)
		}
		pieces = append(pieces, piece)
	}
	return strings.Join(append(pieces, fmt.Sprintf("%d/%d gates done", s.done, s.total)), " · ")
}
