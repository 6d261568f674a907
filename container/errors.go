package container

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"syscall"

	"github.com/docker/docker/client"

	"github.com/gatehouse-ci/gatehouse/container/internal/buildkit"
)

// An error of an [Engine] wraps one of these, or the context's error, to say what was missing.
// One that wraps none of them means that the command itself could not start.
var (
	ErrEngine  = errors.New("no engine")
	ErrImage   = errors.New("no image")
	ErrNetwork = errors.New("no network")
	ErrService = errors.New("no service")
	// ErrLost means that the command had started, or may have, when the engine stopped answering.
	ErrLost = errors.New("the container was lost")
)

var errStart = errors.New("the command cannot start")

// A kindError wraps one of the errors above, and prints only its cause.
type kindError struct{ kind, cause error }

func (e kindError) Error() string   { return e.cause.Error() }
func (e kindError) Unwrap() []error { return []error{e.kind, e.cause} }

var errDisconnected = errors.New("the connection to the engine broke")

var connectionErrors = []error{
	errDisconnected, buildkit.ErrDisconnected, io.EOF, io.ErrUnexpectedEOF, syscall.ECONNRESET, syscall.EPIPE,
}

// disconnected reports whether an error comes from the connection, and is not the engine's answer.
func disconnected(err error) bool {
	matches := func(target error) bool { return errors.Is(err, target) }
	return client.IsErrConnectionFailed(err) || slices.ContainsFunc(connectionErrors, matches)
}

// fail returns an error that wraps both kind and cause. If the cause is a broken connection,
// the kind becomes [ErrEngine], unless it is [ErrLost].
func fail(kind, cause error) error {
	switch {
	case !disconnected(cause):
		return kindError{kind, cause}
	case errors.Is(kind, ErrLost):
		return kindError{ErrLost, errDisconnected}
	}
	return kindError{ErrEngine, errDisconnected}
}

// causeOf returns an error without its kind, so that the caller can give it another.
func causeOf(err error) error {
	if f, ok := errors.AsType[kindError](err); ok {
		return f.cause
	}
	return err
}

// trimPrefix drops the engine's standard prefix from an error's text, and the JSON that Podman leaves around some.
func trimPrefix(err error) error {
	text := strings.TrimPrefix(strings.TrimSpace(err.Error()), "Error response from daemon: ")
	var wrapped struct{ Message string }
	_ = json.Unmarshal([]byte(text), &wrapped)
	return messageError{cmp.Or(wrapped.Message, text), err}
}

// A messageError replaces its cause's text.
type messageError struct {
	text  string
	cause error
}

func (e messageError) Error() string { return e.text }
func (e messageError) Unwrap() error { return e.cause }
