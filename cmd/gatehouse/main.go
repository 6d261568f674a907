// Gatehouse runs test gates in pinned containers, and reports what they really did.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/gatehouse-ci/gatehouse/internal/cli"
)

func main() {
	// Memory is mostly the cases of reports, which stay. By default Go would let garbage double it.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	// A reader that goes away must not end the program before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := cli.Main(ctx, os.Args, interruptible(ctx, os.Stdout), interruptible(ctx, os.Stderr))
	stop()
	os.Exit(code)
}
