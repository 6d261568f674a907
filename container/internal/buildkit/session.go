package buildkit

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"net"

	control "github.com/moby/buildkit/api/services/control"
	"github.com/moby/buildkit/session"
	"github.com/moby/buildkit/session/auth"
	"github.com/moby/buildkit/session/grpchijack"
	"google.golang.org/grpc"
)

// openArchive returns the request's archive as a stream. Closing it stops the writing.
func (r Request) openArchive() io.ReadCloser {
	reader, writer := io.Pipe()
	go func() {
		buffer := bufio.NewWriterSize(writer, 256<<10) // unbuffered, each header would be a message
		writer.CloseWithError(cmp.Or(r.Archive(buffer), buffer.Flush()))
	}()
	return reader
}

// An authServer gives BuildKit the login for a registry. BuildKit fetches any token itself.
type authServer struct {
	auth.UnimplementedAuthServer
	login func(host string) (user, secret string, err error)
}

func (a authServer) Register(server *grpc.Server) { auth.RegisterAuthServer(server, a) }

func (a authServer) Credentials(_ context.Context, r *auth.CredentialsRequest) (*auth.CredentialsResponse, error) {
	user, secret, err := a.login(r.Host)
	return &auth.CredentialsResponse{Username: user, Secret: secret}, err
}

// sessionDialer returns a dialer that carries a session over the control API.
func sessionDialer(client control.ControlClient) session.Dialer {
	return func(ctx context.Context, protocol string, headers map[string][]string) (net.Conn, error) {
		conn, err := grpchijack.Dialer(client)(ctx, protocol, headers)
		return quietConn{conn}, err
	}
}

// A quietConn gives [io.EOF] for every failed read. The session's server would log other errors to standard error.
type quietConn struct{ net.Conn }

func (c quietConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err != nil {
		err = io.EOF
	}
	return n, err
}
