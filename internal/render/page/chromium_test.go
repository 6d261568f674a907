package page

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"
)

// A chromium is a headless browser, driven by the DevTools protocol over a pair of pipes.
// It serves one call at a time, so the tests that share it do not run in parallel.
type chromium struct {
	cmd      *exec.Cmd
	profile  string
	commands *os.File
	replies  *os.File
	reader   *bufio.Reader
	lastID   int
	events   []message
}

// A message is a reply if it has an ID, and an event if not.
type message struct {
	ID      int             `json:"id,omitempty"`
	Session string          `json:"sessionId,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

// patience ends the wait for a browser that has hung.
const patience = 3 * time.Minute

var (
	running      *chromium
	sharedLaunch = sync.OnceValues(launch)
)

func TestMain(m *testing.M) {
	m.Run()
	if running != nil {
		running.close()
	}
}

// browser returns the shared browser, or skips the test if none is installed.
func browser(tb testing.TB) *chromium {
	tb.Helper()
	if testing.Short() {
		tb.Skip("skipped under -short, since it needs a browser")
	}
	c, err := sharedLaunch()
	if errors.Is(err, exec.ErrNotFound) && os.Getenv("GATEHOUSE_REQUIRE_BROWSER") != "1" {
		tb.Skip("chromium is not on PATH; set GATEHOUSE_REQUIRE_BROWSER=1 to make that a failure")
	}
	if err != nil {
		tb.Fatalf("starting chromium: %v", err)
	}
	running = c
	return c
}

func launch() (*chromium, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	profile, err := os.MkdirTemp("", "gatehouse-chromium-")
	if err != nil {
		return nil, err
	}
	theirIn, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	replies, theirOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirOut.Close()

	cmd := exec.Command(path, "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile,
		"--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run", "--hide-scrollbars",
		"--disable-background-networking", "--disable-component-update", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "about:blank")
	cmd.ExtraFiles = []*os.File{theirIn, theirOut}
	c := &chromium{cmd: cmd, profile: profile, commands: commands, replies: replies, reader: bufio.NewReader(replies)}
	return c, cmd.Start()
}

func (c *chromium) close() {
	if _, err := c.call("", "Browser.close", nil); err != nil {
		_ = c.cmd.Process.Kill()
	}
	_ = c.cmd.Wait()
	_ = os.RemoveAll(c.profile)
}

// params holds a command's arguments, whose types the protocol fixes for each command.
type params map[string]any

// call sends a command and returns its result. Events that arrive meanwhile are kept.
func (c *chromium) call(session, method string, p params) (json.RawMessage, error) {
	c.lastID++
	command := message{ID: c.lastID, Session: session, Method: method}
	var err error
	if p != nil {
		if command.Params, err = json.Marshal(p); err != nil {
			return nil, err
		}
	}
	encoded, err := json.Marshal(command)
	if err != nil {
		return nil, err
	}
	if _, err := c.commands.Write(append(encoded, 0)); err != nil {
		return nil, err
	}
	reply, err := c.await(func(m message) bool { return m.ID == command.ID })
	if err == nil && reply.Error != nil {
		err = fmt.Errorf("refused: %s", reply.Error)
	}
	return reply.Result, err
}

// await reads messages until one is wanted.
func (c *chromium) await(wanted func(message) bool) (message, error) {
	if err := c.replies.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return message{}, err
	}
	for {
		raw, err := c.reader.ReadBytes(0)
		if err != nil {
			return message{}, err
		}
		var m message
		if err := json.Unmarshal(raw[:len(raw)-1], &m); err != nil {
			return message{}, err
		}
		if m.ID == 0 {
			c.events = append(c.events, m)
		}
		if wanted(m) {
			return m, nil
		}
	}
}
