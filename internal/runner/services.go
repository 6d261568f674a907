package runner

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"sync"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
)

// startServices brings up the gate's services for the first step that is on their network.
// They start in their declared order, each once the one before it is ready.
func (in *containers) startServices(ctx context.Context, step gates.Step) (*container.Private, error) {
	if in.private != nil || in.unready != nil {
		return in.private, in.unready
	}
	in.logs = map[string]*tail{}
	in.private, in.unready = in.session.engine.NewPrivate(ctx, filepath.Dir(step.Marker), in.session.labels())
	for _, s := range in.services {
		if in.unready == nil {
			in.unready = in.startService(ctx, step, s)
		}
	}
	return in.private, in.unready
}

func (in *containers) startService(ctx context.Context, step gates.Step, s command.Service) error {
	log := step.Stderr
	cmd, err := in.translate(ctx, step, s.Command)
	if err == nil {
		err = in.hideLogins(&cmd, step)
	}
	if err != nil {
		return fmt.Errorf("for the service %s, %w", s.Name, err)
	}
	in.logs[s.Name] = new(tail)
	stdout, stderr := step.ServiceLog(s.Name)
	cmd.Stdout, cmd.Stderr = io.MultiWriter(in.logs[s.Name], stdout), io.MultiWriter(in.logs[s.Name], stderr)
	cmd.Timeout = s.Timeout
	if err := in.private.Start(ctx, s.Name, cmd, s.Ready); err != nil {
		in.showLog(s.Name, log)
		return err
	}
	fmt.Fprintf(log, "The service %s is ready (%s).\n", s.Name, cmd.Image.Digest())
	return nil
}

func (in *containers) showLog(service string, log io.Writer) {
	if end := in.logs[service].lines(); len(end) > 0 {
		fmt.Fprintf(log, "\nThe end of the log of the service %s:\n%s\n", service, end)
	}
}

const (
	tailBytes = 16 << 10
	tailLines = 25
)

// A tail keeps the end of a stream.
type tail struct {
	mu  sync.Mutex
	end []byte
	cut bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.end = append(t.end, p...)
	if over := len(t.end) - tailBytes; over > 0 {
		t.end, t.cut = t.end[:copy(t.end, t.end[over:])], true
	}
	return len(p), nil
}

// lines returns whole lines only: half of a secret would not be known for one.
func (t *tail) lines() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := bytes.Split(bytes.TrimRight(t.end, "\n"), []byte("\n"))
	if t.cut {
		lines = lines[1:]
	}
	return bytes.Join(lines[max(0, len(lines)-tailLines):], []byte("\n"))
}
