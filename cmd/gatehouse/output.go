package main

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"time"
)

// pipeTimeout is how long a pipe's reader may keep the program waiting after a signal, over all writes.
const pipeTimeout = 2 * time.Second

var errNotRead = errors.New("the output is not being read")

// interruptible returns a writer that gives up on a pipe or socket that is still full soon after ctx has ended.
// A stalled pager or log collector would otherwise keep a signal from ending the program.
func interruptible(ctx context.Context, file *os.File) io.Writer {
	if info, err := file.Stat(); err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0 {
		return file
	}
	return &pipeWriter{to: file, interrupted: ctx.Done(), left: pipeTimeout}
}

// A pipeWriter writes on another goroutine. A deadline would need the pipe to be non-blocking,
// and that mode is shared with every other process that writes to it.
type pipeWriter struct {
	to          io.Writer
	interrupted <-chan struct{}

	mu   sync.Mutex
	buf  []byte // a copy, since a write that is given up goes on after Write has returned
	left time.Duration
}

func (w *pipeWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.left <= 0 {
		return 0, errNotRead
	}
	w.buf = append(w.buf[:0], p...)
	var n int
	written := make(chan error, 1)
	go func() {
		var err error
		n, err = w.to.Write(w.buf)
		written <- err
	}()
	select {
	case err := <-written:
		return n, err
	case <-w.interrupted:
	}
	since := time.Now()
	select {
	case err := <-written:
		w.left -= time.Since(since)
		return n, err
	case <-time.After(w.left):
		w.left = 0
		return 0, errNotRead
	}
}
