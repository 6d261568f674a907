package buildkit

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/docker/go-units"
)

// Field numbers of a StatusResponse and its parts, from BuildKit's control.proto.
const (
	statusSteps     = 1
	statusTransfers = 2
	statusLogs      = 3
	statusWarnings  = 4

	stepID      = 1
	stepName    = 3
	stepCached  = 4
	stepStarted = 5
	stepError   = 7

	transferName    = 1
	transferStep    = 2
	transferCurrent = 4
	transferTotal   = 5

	logStep     = 1
	logText     = 4
	warningText = 3
)

const (
	transferEvery = 2 * time.Second
	// tailLines is how much of a failed step's output is repeated at the end.
	tailLines   = 20
	maxLineSize = 64 << 10
)

// unpacking names the steps that only deal with the archive, and would puzzle a reader.
var unpacking = []string{"[internal] load remote build context", "copy /context /"}

// A printer writes a build's progress as plain lines. Steps run side by side, so each line has its step's number.
type printer struct {
	out   io.Writer
	steps map[string]*step
	order []*step
	// last printed the latest line, and failed is the first with an error. Later errors only follow from that one.
	last, failed *step
	transferAt   time.Time
}

type step struct {
	number int
	name   string
	cached bool
	// partial is output that has no line break yet.
	partial string
	tail    []string
}

func newPrinter(out io.Writer) *printer {
	return &printer{out: out, steps: map[string]*step{}, transferAt: time.Now()}
}

func (p *printer) print(status message) {
	for update := range status.all(statusSteps) {
		p.update(update)
	}
	for transfer := range status.all(statusTransfers) {
		s, total := p.steps[transfer.text(transferStep)], transfer.number(transferTotal)
		if s != nil && total > 0 && time.Since(p.transferAt) >= transferEvery {
			p.transferAt = time.Now()
			p.line(s, fmt.Sprintf("%s: %s of %s", transfer.text(transferName),
				units.HumanSize(float64(transfer.number(transferCurrent))), units.HumanSize(float64(total))))
		}
	}
	for log := range status.all(statusLogs) {
		if s := p.steps[log.text(logStep)]; s != nil {
			p.output(s, log.text(logText))
		}
	}
	for warning := range status.all(statusWarnings) {
		fmt.Fprintln(p.out, "Dockerfile warning:", warning.text(warningText))
	}
}

func (p *printer) update(update message) {
	s := p.steps[update.text(stepID)]
	if s == nil {
		if update.get(stepStarted) == nil || slices.Contains(unpacking, update.text(stepName)) {
			return
		}
		s = &step{number: len(p.order) + 1, name: update.text(stepName)}
		p.steps[update.text(stepID)], p.order = s, append(p.order, s)
		p.line(s, s.name)
	}
	if update.number(stepCached) != 0 && !s.cached {
		s.cached = true
		p.line(s, "CACHED")
	}
	if cause := update.text(stepError); cause != "" && p.failed == nil && !strings.Contains(cause, "context canceled") {
		p.failed = s
	}
}

func (p *printer) output(s *step, text string) {
	text, s.partial = s.partial+text, ""
	for line := range strings.Lines(text) {
		line, whole := strings.CutSuffix(line, "\n")
		if !whole && len(line) < maxLineSize {
			s.partial = line
			return
		}
		p.line(s, line)
		s.tail = append(s.tail[max(0, len(s.tail)+1-tailLines):], line)
	}
}

func (p *printer) line(s *step, text string) {
	p.last = s
	fmt.Fprintf(p.out, "#%d %s\n", s.number, text)
}

// finish makes sure that the log ends with the failed step's output, since its end is what a summary shows.
func (p *printer) finish() {
	for _, s := range p.order {
		if s.partial != "" {
			p.output(s, "\n")
		}
	}
	if p.failed == nil {
		return
	}
	if p.last != p.failed {
		for _, line := range p.failed.tail {
			p.line(p.failed, line)
		}
	}
	p.line(p.failed, "FAILED: "+p.failed.name)
}
