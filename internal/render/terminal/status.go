package terminal

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
)

const (
	redrawEvery = 200 * time.Millisecond
	eraseLine   = "\r\x1b[K"
)

// A status is the last line of a terminal, which says what is running while the logs are held back.
type status struct {
	out         io.Writer
	total, done int
	running     []activity
	shown       bool
	midLine     bool
}

type activity struct {
	gate             string
	since            time.Time
	parts, partsDone int
}

// ShowProgress keeps a status line for so many gates on a terminal, until stop is called.
func (c *Console) ShowProgress(total int) (stop func()) {
	if c.screen == nil {
		return func() {}
	}
	c.status = &status{out: c.out, total: total}
	quit, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for {
			select {
			case <-quit:
				return
			case now := <-time.After(redrawEvery):
				width, _, _ := term.GetSize(int(c.screen.Fd()))
				c.mu.Lock()
				c.status.draw(c.Paint(Faint, textfmt.Cut(c.status.line(now), max(width, 20)-1)))
				c.mu.Unlock()
			}
		}
	}()
	return func() {
		close(quit)
		<-ended
		_, _ = c.Write(nil)
	}
}

// Progress takes note of a gate or a part that begins or ends.
func (c *Console) Progress(e gates.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.status != nil {
		c.status.note(e, time.Now())
	}
}

func (s *status) note(e gates.Event, now time.Time) {
	switch i := slices.IndexFunc(s.running, func(a activity) bool { return a.gate == e.Gate }); {
	case i < 0:
		s.running = append(s.running, activity{gate: e.Gate, since: now})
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
	pieces := []string{fmt.Sprintf("%d/%d gates done", s.done, s.total)}
	for _, a := range s.running {
		piece := a.gate + " " + textfmt.Duration(now.Sub(a.since).Truncate(time.Second))
		if a.parts > 0 {
			piece += fmt.Sprintf(" (%d/%d parts)", a.partsDone, a.parts)
		}
		pieces = append(pieces, piece)
	}
	return strings.Join(pieces, " · ")
}

func (s *status) draw(line string) {
	if len(s.running) > 0 && !s.midLine {
		fmt.Fprint(s.out, eraseLine, line)
		s.shown = true
	}
}

// hide takes the line away before other text is written.
func (s *status) hide(next []byte) {
	if s == nil {
		return
	}
	if s.shown {
		fmt.Fprint(s.out, eraseLine)
	}
	s.shown, s.midLine = false, len(next) > 0 && next[len(next)-1] != '\n'
}
