package buildkit

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
)

// Field numbers, from BuildKit's control.proto, upload.proto and auth.proto, and gRPC's health.proto.
const (
	chunkData   = 1
	loginHost   = 1
	loginUser   = 1
	loginSecret = 2
)

const (
	chunkSize = 256 << 10
	// healthy is a HealthCheckResponse with the status SERVING.
	healthy = "\x08\x01"
)

// serveSession answers BuildKit's calls for the archive and for logins, until ctx ends.
// They come over a connection that is carried in the messages of one long call.
func (r Request) serveSession(ctx context.Context, control client, name string) {
	header := http.Header{"X-Docker-Expose-Session-Uuid": {name}}
	methods := http.NewServeMux()
	methods.Handle("/", method(func(io.Writer, io.Reader) error { return errors.ErrUnsupported }))
	for path, answer := range map[string]method{
		"/grpc.health.v1.Health/Check":       sendHealth,
		"/moby.filesync.v1.Auth/Credentials": r.sendLogin,
		"/moby.upload.v1.Upload/Pull":        r.sendArchive,
	} {
		methods.Handle(path, answer)
		header.Add("X-Docker-Expose-Session-Grpc-Method", path)
	}

	served, tunnel := net.Pipe()
	defer tunnel.Close()
	defer context.AfterFunc(ctx, func() { _ = tunnel.Close() })()
	server := &http.Server{Handler: methods, Protocols: plainHTTP2(), ErrorLog: log.New(io.Discard, "", 0)}
	_ = server.Serve(&oneConnection{served}) // it returns at once, and the connection is still served

	body, sending := io.Pipe()
	defer body.Close()
	go func() {
		_, err := io.Copy(chunkWriter{sending}, tunnel)
		sending.CloseWithError(err)
	}()
	// If the session breaks, the build fails and says so.
	_ = control.stream(ctx, "Session", header, body, func(chunk message) { _, _ = tunnel.Write(chunk.get(chunkData)) })
}

func sendHealth(answers io.Writer, _ io.Reader) error {
	_, err := answers.Write(frame(message(healthy)))
	return err
}

func (r Request) sendLogin(answers io.Writer, body io.Reader) error {
	request, err := readMessage(body)
	if err != nil {
		return err
	}
	user, secret, err := r.Login(request.text(loginHost))
	if err != nil {
		return err
	}
	_, err = answers.Write(frame(message{}.with(loginUser, user).with(loginSecret, secret)))
	return err
}

func (r Request) sendArchive(answers io.Writer, _ io.Reader) error {
	buffer := bufio.NewWriterSize(chunkWriter{answers}, chunkSize)
	if err := r.Archive(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// A chunkWriter sends bytes as a series of messages.
type chunkWriter struct{ io.Writer }

func (w chunkWriter) Write(p []byte) (n int, err error) {
	for chunk := range slices.Chunk(p, chunkSize) {
		if _, err := w.Writer.Write(frame(message{}.with(chunkData, string(chunk)))); err != nil {
			return n, err
		}
		n += len(chunk)
	}
	return n, nil
}

// oneConnection is a listener that accepts one connection.
type oneConnection struct{ next net.Conn }

func (l *oneConnection) Accept() (net.Conn, error) {
	conn := l.next
	if conn == nil {
		return nil, net.ErrClosed
	}
	l.next = nil
	return conn, nil
}

func (*oneConnection) Close() error   { return nil }
func (*oneConnection) Addr() net.Addr { return &net.UnixAddr{} }
