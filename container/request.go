package container

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
)

// request makes a call that the Docker client cannot, and decodes the answer into result unless that is nil.
func (e *Engine) request(ctx context.Context, method, path string, body io.Reader, result any) (http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://localhost"+path, body)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{
		DisableKeepAlives: true,
		DialContext:       func(ctx context.Context, _, _ string) (net.Conn, error) { return e.api.Dialer()(ctx) },
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		var refusal struct{ Message string }
		_ = json.NewDecoder(response.Body).Decode(&refusal)
		return nil, errors.New(cmp.Or(refusal.Message, response.Status))
	}
	if result != nil {
		err = json.NewDecoder(response.Body).Decode(result)
	}
	return response.Header, err
}
