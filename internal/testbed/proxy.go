package testbed

import (
	"bytes"
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// A Proxy passes requests on to the engine until it is made to fail.
type Proxy struct {
	// Host is its address, as DOCKER_HOST takes it.
	Host string

	options  ProxyOptions
	dir      string
	listener net.Listener

	mu          sync.Mutex
	requests    int
	broken      string
	stalled     bool
	connections map[net.Conn]string // the path of each one's latest request
}

// ProxyOptions says how a [Proxy] differs from the engine.
type ProxyOptions struct {
	// Claims makes the engine describe itself as rootless, selinux or snap.
	Claims string
	// BreakAt is the number of a request, counted from 1, whose response is dropped.
	// The engine carries the request out, and the proxy then closes.
	BreakAt int
	// Before, if set, is called with each request's method and path, and holds the request back until it returns.
	// The engine then gets it even if the caller has hung up, as a busy engine would.
	Before func(request string)
}

type connectionKey struct{}

// NewProxy starts a proxy on a socket of its own.
func NewProxy(options ProxyOptions) (*Proxy, error) {
	dir, err := os.MkdirTemp("", "proxy") // a test's own folder may be too long a path for a socket
	if err != nil {
		return nil, err
	}
	socket := filepath.Join(dir, "engine.sock")
	p := &Proxy{Host: "unix://" + socket, options: options, dir: dir, connections: map[net.Conn]string{}}
	if p.listener, err = net.Listen("unix", socket); err != nil {
		return nil, err
	}
	server := &http.Server{
		Handler: &httputil.ReverseProxy{
			Rewrite:        p.request,
			Transport:      &http.Transport{DisableKeepAlives: true, DialContext: dialEngine},
			ModifyResponse: p.answer,
			FlushInterval:  -1,
			ErrorLog:       log.New(io.Discard, "", 0),
		},
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.connections[conn] = ""
			return context.WithValue(ctx, connectionKey{}, conn)
		},
	}
	go func() { _ = server.Serve(p.listener) }()
	return p, nil
}

func dialEngine(context.Context, string, string) (net.Conn, error) {
	network, address, _ := strings.Cut(Host(), "://")
	return net.Dial(network, address)
}

func (p *Proxy) request(r *httputil.ProxyRequest) {
	r.SetURL(&url.URL{Scheme: "http", Host: "engine.test"})
	if p.options.Before != nil {
		r.Out = r.Out.WithContext(context.WithoutCancel(r.Out.Context()))
		p.options.Before(r.In.Method + " " + r.In.URL.Path)
	}
}

func (p *Proxy) answer(response *http.Response) error {
	request := response.Request
	p.mu.Lock()
	p.connections[request.Context().Value(connectionKey{}).(net.Conn)] = request.URL.Path
	if p.requests++; p.requests == p.options.BreakAt {
		p.broken = request.Method + " " + request.URL.Path
	}
	broken, stalled := p.broken != "", p.stalled
	p.mu.Unlock()

	if stalled {
		<-request.Context().Done()
	}
	if broken {
		p.Close()
	}
	if p.options.Claims == "" || !strings.HasSuffix(request.URL.Path, "/info") {
		return nil
	}
	defer response.Body.Close()
	info, err := io.ReadAll(response.Body)
	field, added := `"SecurityOptions":[`, `"name=`+p.options.Claims+`",`
	if p.options.Claims == "snap" {
		field, added = `"DockerRootDir":"`, "/var/snap/docker/common"
	}
	info = bytes.Replace(info, []byte(field), []byte(field+added), 1)
	response.Body = io.NopCloser(bytes.NewReader(info))
	response.Header.Del("Content-Length")
	return err
}

// BrokeAt returns the request that [ProxyOptions.BreakAt] came to, or "" if there were fewer.
func (p *Proxy) BrokeAt() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.broken
}

// Cut breaks the connections whose latest request had a path with that ending.
func (p *Proxy) Cut(ending string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for conn, path := range p.connections {
		if strings.HasSuffix(path, ending) {
			_ = conn.Close()
		}
	}
}

// Stall answers no further request, and breaks no connection.
func (p *Proxy) Stall() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stalled = true
}

// Close breaks every connection, and takes no more.
func (p *Proxy) Close() {
	_ = p.listener.Close()
	p.Cut("")
	_ = os.RemoveAll(p.dir)
}
