package buildkit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// A gRPC call is a POST over HTTP/2. Each body is a series of messages, and the outcome is in the trailer.
const (
	contentType   = "application/grpc"
	statusHeader  = "Grpc-Status"
	messageHeader = "Grpc-Message"

	statusOK            = "0"
	statusUnknown       = "2"
	statusUnimplemented = "12"

	// A message follows a byte that says whether it is compressed, and four for its size.
	prefixSize     = 5
	maxMessageSize = 16 << 20
)

func plainHTTP2() *http.Protocols {
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	return &protocols
}

// A client calls BuildKit's Control service.
type client struct{ transport *http.Transport }

func newClient(dial func(context.Context) (net.Conn, error)) client {
	return client{&http.Transport{
		Protocols:   plainHTTP2(),
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx) },
	}}
}

func (c client) close() { c.transport.CloseIdleConnections() }

// call sends one message, and passes each answer to receive.
func (c client) call(ctx context.Context, method string, request message, receive func(message)) error {
	return c.stream(ctx, method, http.Header{}, bytes.NewReader(frame(request)), receive)
}

// stream sends a body of framed messages, and meanwhile passes each answer to receive.
func (c client) stream(ctx context.Context, method string, header http.Header, body io.Reader, receive func(message)) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://buildkit/moby.buildkit.v1.Control/"+method, body)
	if err != nil {
		return err
	}
	request.Header = header
	header.Set("Content-Type", contentType)
	header.Set("Te", "trailers")
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	for {
		answer, err := readMessage(response.Body)
		if errors.Is(err, io.EOF) {
			return outcome(response)
		} else if err != nil {
			return err
		}
		receive(answer)
	}
}

// outcome reads a finished call's status. A call with no answer has it in the header.
func outcome(response *http.Response) error {
	get := func(name string) string { return cmp.Or(response.Trailer.Get(name), response.Header.Get(name)) }
	if get(statusHeader) == statusOK {
		return nil
	}
	text, _ := url.PathUnescape(get(messageHeader))
	if _, ours, relayed := strings.Cut(text, "rpc error: code = Unknown desc = "); relayed { // the session's own error says it all
		text = ours
	}
	return errors.New(cmp.Or(text, "BuildKit ended the call without a result"))
}

func frame(m message) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(m))), m...)
}

// readMessage returns [io.EOF] only at the end of a body.
func readMessage(body io.Reader) (message, error) {
	var prefix [prefixSize]byte
	if _, err := io.ReadFull(body, prefix[:]); err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(prefix[1:])
	if size > maxMessageSize {
		return nil, fmt.Errorf("BuildKit sent a message of %d bytes, and the limit is %d", size, maxMessageSize)
	}
	m := make(message, size)
	_, err := io.ReadFull(body, m)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return m, err
}

// A method answers a call by writing framed messages.
type method func(answers io.Writer, body io.Reader) error

func (m method) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(http.StatusOK)
	status := statusOK
	if err := m(w, r.Body); errors.Is(err, errors.ErrUnsupported) {
		status = statusUnimplemented
	} else if err != nil {
		status = statusUnknown
		w.Header().Set(http.TrailerPrefix+messageHeader, url.PathEscape(err.Error()))
	}
	w.Header().Set(http.TrailerPrefix+statusHeader, status)
}
