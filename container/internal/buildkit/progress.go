package buildkit

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/docker/go-units"
	control "github.com/moby/buildkit/api/services/control"
)

const (
	transferEvery = 2 * time.Second
	// tailLines is how much of a failed step's output is repeated at the end.
	tailLines   = 20
	maxLineSize = 64 << 10
)

// hiddenSteps only unpack the archive, and are not in the Dockerfile.
var hiddenSteps = []string{"[internal] load remote build context", "copy /context /"}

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

// printStatus prints a build's progress until the build or ctx ends. It leaves errors to Solve.
func printStatus(ctx context.Context, client control.ControlClient, ref string, out io.Writer) {
	stream, err := client.Status(ctx, &control.StatusRequest{Ref: ref})
	if err != nil {
		return
	}
	p := newPrinter(out)
	defer p.finish()
	for {
		status, err := stream.Recv()
		if err != nil {
			return
		}
		p.print(status)
	}
}

func (p *printer) print(status *control.StatusResponse) {
	for _, vertex := range status.Vertexes {
		p.update(vertex)
	}
	for _, transfer := range status.Statuses {
		if s := p.steps[transfer.Vertex]; s != nil && transfer.Total > 0 && time.Since(p.transferAt) >= transferEvery {
			p.transferAt = time.Now()
			current, total := units.HumanSize(float64(transfer.Current)), units.HumanSize(float64(transfer.Total))
			p.line(s, fmt.Sprintf("%s: %s of %s", transfer.ID, current, total))
		}
	}
	for _, log := range status.Logs {
		if s := p.steps[log.Vertex]; s != nil {
			p.output(s, string(log.Msg))
		}
	}
	for _, warning := range status.Warnings {
		fmt.Fprintf(p.out, "Dockerfile warning: %s\n", warning.Short)
	}
}

func (p *printer) update(vertex *control.Vertex) {
	s := p.steps[vertex.Digest]
	if s == nil {
		if vertex.Started == nil || slices.Contains(hiddenSteps, vertex.Name) {
			return
		}
		s = &step{number: len(p.order) + 1, name: vertex.Name}
		p.steps[vertex.Digest], p.order = s, append(p.order, s)
		p.line(s, s.name)
	}
	if vertex.Cached && !s.cached {
		s.cached = true
		p.line(s, "CACHED")
	}
	if vertex.Error != "" && p.failed == nil && !strings.Contains(vertex.Error, "context canceled") {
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
