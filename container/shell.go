package container

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/docker/docker/api/types/container"
	"golang.org/x/term"
)

// detachKeys is a sequence that nobody types. The engine's default holds back Ctrl-P, which recalls a line in a shell.
const detachKeys = "ctrl-@,ctrl-^,ctrl-@,ctrl-^,ctrl-@"

// Shell is [Engine.Run] with standard input, for a person. It runs c.Args in place of the entrypoint or,
// if there are none, the image's bash or sh. Script and Entrypoint are not used.
//
// If stdin and c.Stdout are both terminals, the command gets a terminal that follows their size,
// and stdin is in raw mode until Shell returns. A read of stdin may still be waiting then.
func (e *Engine) Shell(ctx context.Context, c Command, stdin *os.File) (Exit, error) {
	c.Entrypoint, c.Args, c.Script = c.Args, nil, ""
	if len(c.Entrypoint) == 0 {
		image, err := e.contentsOf(ctx, c)
		if err != nil {
			return Exit{}, cmp.Or(ctx.Err(), err)
		}
		if image.shell == "" {
			return Exit{}, fail(errStart, errors.New("the image has no bash or sh; name a program to run in it"))
		}
		c.Entrypoint = []string{image.shell}
	}
	c.console = &console{stdin: stdin}
	if screen, ok := c.Stdout.(*os.File); ok && term.IsTerminal(int(screen.Fd())) && term.IsTerminal(int(stdin.Fd())) {
		c.console.screen = screen
	}
	defer c.console.restore()
	return e.Run(ctx, c)
}

// A console connects a command to a person's input, and perhaps to their terminal. Other commands have a nil one.
type console struct {
	stdin  *os.File
	screen *os.File // nil without a terminal
	raw    sync.Once
	saved  *term.State // the mode to restore
}

func (c *console) configure(config *container.Config, host *container.HostConfig) {
	if c == nil {
		return
	}
	config.OpenStdin, config.StdinOnce, config.AttachStdin, config.Tty = true, true, true, c.screen != nil
	if size, ok := c.size(); ok {
		host.ConsoleSize = [2]uint{size.Height, size.Width} // an engine before API 1.42 learns it only after the start
	}
}

func (c *console) attachOptions() container.AttachOptions {
	options := container.AttachOptions{Stream: true, Stdout: true, Stderr: true}
	if c != nil {
		options.Stdin, options.DetachKeys = true, detachKeys
	}
	return options
}

// hasTerminal reports whether the command's output is one stream, with no frames.
func (c *console) hasTerminal() bool { return c != nil && c.screen != nil }

func (c *console) size() (container.ResizeOptions, bool) {
	if !c.hasTerminal() {
		return container.ResizeOptions{}, false
	}
	width, height, err := term.GetSize(int(c.screen.Fd()))
	return container.ResizeOptions{Width: uint(width), Height: uint(height)}, err == nil && width > 0 && height > 0
}

// connect passes input to a process that has started. Until then Ctrl-C is for this program.
func (c *console) connect(ctx context.Context, p *process) {
	if c == nil {
		return
	}
	if c.hasTerminal() {
		c.makeRaw()
		resized := make(chan os.Signal, 1)
		signal.Notify(resized, syscall.SIGWINCH)
		c.resize(ctx, p) // before any input, so that the first command typed has the right size
		go c.followSize(ctx, p, resized)
	}
	go func() {
		_, _ = io.Copy(p.output.Conn, c.stdin)
		_ = p.output.CloseWrite()
	}()
}

// Write shows output on the terminal. It may come before connect, and may ask the terminal a question,
// whose answer must not be echoed.
func (c *console) Write(p []byte) (int, error) {
	c.makeRaw()
	return c.screen.Write(p)
}

func (c *console) makeRaw() {
	c.raw.Do(func() { c.saved, _ = term.MakeRaw(int(c.stdin.Fd())) })
}

func (c *console) followSize(ctx context.Context, p *process, resized chan os.Signal) {
	defer signal.Stop(resized)
	for {
		select {
		case <-resized:
			c.resize(ctx, p)
		case <-p.ended:
			return
		}
	}
}

func (c *console) resize(ctx context.Context, p *process) {
	if size, ok := c.size(); ok {
		_ = p.engine.api.ContainerResize(ctx, p.id, size) // it fails if the command has just ended
	}
}

func (c *console) restore() {
	if c.saved != nil {
		_ = term.Restore(int(c.stdin.Fd()), c.saved)
	}
}

// Entrypoint returns the words that the image puts before a command's Args.
func (i Image) Entrypoint() []string {
	if i.inspected.Config == nil {
		return nil
	}
	return i.inspected.Config.Entrypoint
}
