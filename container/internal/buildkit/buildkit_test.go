package buildkit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

// buildOn builds on a server whose Solve is the handler.
func buildOn(t *testing.T, solve http.Handler) (string, error) {
	t.Helper()
	methods := http.NewServeMux()
	methods.Handle("/moby.buildkit.v1.Control/Solve", solve)
	server := httptest.NewUnstartedServer(methods)
	server.Config.Protocols = plainHTTP2()
	server.Start()
	defer server.Close()
	dial := func(ctx context.Context) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
	}
	return Build(t.Context(), dial, Request{Args: map[string]string{"A": "1"}, Platform: "linux/arm64"}, io.Discard)
}

var built = frame(message{}.withEntries(solvedExports, map[string]string{"containerimage.digest": "sha256:built"}))

func TestBuildSendsItsOptions(t *testing.T) {
	id, err := buildOn(t, method(func(answers io.Writer, body io.Reader) error {
		request, err := readMessage(body)
		options := request.entries(solveOptions)
		if err != nil || options["build-arg:A"] != "1" || options["platform"] != "linux/arm64" || options["image-resolve-mode"] != "local" {
			return errors.Join(err, fmt.Errorf("the options are %v", options))
		}
		_, err = answers.Write(built)
		return err
	}))
	if id != "sha256:built" || err != nil {
		t.Errorf("got %q, %v", id, err)
	}
}

func TestOnlyAWholeAnswerIsASuccess(t *testing.T) {
	raw := func(body []byte) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) })
	}
	for want, solve := range map[string]http.Handler{
		"100% wrong:\nno é":        method(func(io.Writer, io.Reader) error { return errors.New("100% wrong:\nno é") }),
		"without giving the image": method(func(io.Writer, io.Reader) error { return nil }),
		"^open a: denied$": method(func(io.Writer, io.Reader) error {
			return errors.New("failed to load cache key: rpc error: code = Unknown desc = open a: denied")
		}),
		"without a result": raw(built),
		"unexpected EOF":   raw(built[:prefixSize]),
		"the limit is":     raw([]byte("<html>")),
	} {
		if _, err := buildOn(t, solve); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSessionGivesTheLoginOfTheHost(t *testing.T) {
	r := Request{Login: func(host string) (string, string, error) { return "user", "for " + host, nil }}
	var answers strings.Builder
	if err := r.sendLogin(&answers, strings.NewReader(string(frame(message{}.with(loginHost, "registry.test"))))); err != nil {
		t.Fatal(err)
	}
	login, err := readMessage(strings.NewReader(answers.String()))
	if login.text(loginUser) != "user" || login.text(loginSecret) != "for registry.test" || err != nil {
		t.Errorf("got %q, %v", login, err)
	}
}

func TestProgressEndsWithTheFailedStep(t *testing.T) {
	waiting := func(id string) message { return message{}.with(stepID, id).with(stepName, "RUN "+id) }
	started := func(id string) message { return waiting(id).with(stepStarted, "") }
	step := func(update message) message { return message{}.with(statusSteps, string(update)) }
	output := func(id, text string) message {
		return message{}.with(statusLogs, string(message{}.with(logStep, id).with(logText, text)))
	}
	var log strings.Builder
	p := newPrinter(&log)
	for _, status := range []message{
		step(waiting("never")),
		step(message{}.with(stepID, "unpack").with(stepName, "copy /context /").with(stepStarted, "")),
		step(protowire.AppendVarint(protowire.AppendTag(started("old"), stepCached, protowire.VarintType), 1)),
		step(started("make")), step(started("fetch")), step(started("make")),
		output("make", "no such "), output("fetch", "one\ntw"), output("make", "header\n"),
		step(started("fetch").with(stepError, "context canceled")),
		step(started("make").with(stepError, "exit code: 2")),
		message("\xff malformed"),
	} {
		p.print(status)
	}
	p.finish()
	const want = `#1 RUN old
#1 CACHED
#2 RUN make
#3 RUN fetch
#3 one
#2 no such header
#3 tw
#2 no such header
#2 FAILED: RUN make
`
	if log.String() != want {
		t.Errorf("got\n%swant\n%s", &log, want)
	}
}
