package main

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestPipeWriter(t *testing.T) {
	for name, tc := range map[string]struct {
		interrupted bool
		readEvery   time.Duration
		want        error
	}{
		"waits for a stalled reader until a signal":   {false, time.Hour, nil},
		"writes on after a signal":                    {true, time.Millisecond, nil},
		"gives up on a stalled reader after a signal": {true, time.Hour, errNotRead},
		"gives up on a slow reader after a signal":    {true, pipeTimeout / 4, errNotRead},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				if tc.interrupted {
					cancel()
				}
				reader, writer := io.Pipe()
				defer reader.Close()
				go func() {
					for {
						select {
						case <-t.Context().Done():
							return
						case <-time.After(tc.readEvery):
							_, _ = reader.Read(make([]byte, 16))
						}
					}
				}()
				w := &pipeWriter{to: writer, interrupted: ctx.Done(), left: pipeTimeout}
				var err error
				for range 10 {
					_, err = io.WriteString(w, "line\n")
				}
				if !errors.Is(err, tc.want) {
					t.Errorf("the last write gave %v, want %v", err, tc.want)
				}
			})
		})
	}
}
