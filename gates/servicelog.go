package gates

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// keptServiceBytes is as keptBytes, for each service.
const keptServiceBytes = 4 << 20

// serviceLogs holds what a gate's services print, which is kept and not shown.
type serviceLogs struct {
	mask *mask.Mask

	mu   sync.Mutex
	logs []*serviceLog
}

type serviceLog struct {
	name    string
	mu      sync.Mutex
	kept    keptLog
	streams []io.Closer
}

func (l *serviceLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.kept.Write(p)
}

// open begins the log of a service. Its streams are masked apart, as a step's are.
func (s *serviceLogs) open(name string) (stdout, stderr io.Writer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := &serviceLog{name: name, kept: keptLog{half: keptServiceBytes}}
	out, errs := s.mask.Writer(l), s.mask.Writer(l)
	l.streams, s.logs = []io.Closer{out, errs}, append(s.logs, l)
	return out, errs
}

// all returns each log under a heading. The services must have ended.
func (s *serviceLogs) all() io.Reader {
	var pieces []io.Reader
	for _, l := range s.logs {
		for _, stream := range l.streams {
			_ = stream.Close()
		}
		heading := fmt.Sprintf("\n» service %s\n", textfmt.Line(l.name, 300))
		pieces = append(pieces, strings.NewReader(heading), l.kept.from(0))
	}
	return io.MultiReader(pieces...)
}

func (s *serviceLogs) close() {
	for _, l := range s.logs {
		l.kept.close()
	}
}
