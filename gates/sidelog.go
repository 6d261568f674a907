package gates

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// keptSideBytes is as keptBytes, for each side log.
const keptSideBytes = 4 << 20

// sideLogs holds what is kept with a gate's log and not shown: what its services print, and its runs on the base.
type sideLogs struct {
	mask *mask.Mask

	mu   sync.Mutex
	logs []*sideLog
}

type sideLog struct {
	name    string
	mu      sync.Mutex
	kept    keptLog
	streams []io.Closer
}

func (l *sideLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.kept.Write(p)
}

// open begins a log under a heading. Its streams are masked apart, as a step's are.
func (s *sideLogs) open(name string) (stdout, stderr io.Writer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := &sideLog{name: name, kept: keptLog{half: keptSideBytes}}
	out, errs := s.mask.Writer(l), s.mask.Writer(l)
	l.streams, s.logs = []io.Closer{out, errs}, append(s.logs, l)
	return out, errs
}

// all returns each log under a heading. Nothing may be writing to them.
func (s *sideLogs) all() io.Reader {
	var pieces []io.Reader
	for _, l := range s.logs {
		for _, stream := range l.streams {
			_ = stream.Close()
		}
		heading := fmt.Sprintf("\n» %s\n", textfmt.Line(l.name, 300))
		pieces = append(pieces, strings.NewReader(heading), l.kept.from(0))
	}
	return io.MultiReader(pieces...)
}

func (s *sideLogs) close() {
	for _, l := range s.logs {
		l.kept.close()
	}
}
