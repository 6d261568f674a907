package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/version"
)

const (
	// longestWait is how long a rate limit is waited out. A job is not held up for longer.
	longestWait = 10 * time.Second
	// maxAnswer is room for a page of the longest comments.
	maxAnswer = 64 << 20
)

// An api makes calls to GitHub's REST API.
type api struct{ root, token string }

// An apiError is a response with a status of 300 or above.
type apiError struct {
	status  int
	message string
	// wait is set if the cause is a rate limit.
	wait time.Duration
}

func (r apiError) Error() string {
	answer := strings.TrimSuffix(fmt.Sprintf("%d %s", r.status, r.message), " ")
	switch {
	case r.wait > 0:
		return fmt.Sprintf("GitHub's rate limit is reached, for another %s (%s)", textfmt.Duration(r.wait), answer)
	case r.status == http.StatusUnauthorized:
		return fmt.Sprintf("GitHub does not accept the token (%s)", answer)
	case r.status == http.StatusForbidden || r.status == http.StatusNotFound:
		return fmt.Sprintf("the token needs the permission pull-requests: write, "+
			"which a pull request from a fork does not get (%s)", answer)
	}
	return "GitHub answered " + answer
}

// hasStatus reports whether err is an [apiError] with this status that is not a rate limit.
func hasStatus(err error, status int) bool {
	r, ok := errors.AsType[apiError](err)
	return ok && r.status == status && r.wait == 0
}

// call sends body, unless it is nil, and returns the decoded answer and the address of the next page, if any.
// The error is an [apiError] if GitHub answered with a status of 300 or above. A short rate limit is waited out
// once. Nothing else is retried, since a write that got no answer may have been made.
func call[T any](
	ctx context.Context, a api, method, address string, body map[string]string,
) (answer T, next string, err error) {
	response, err := a.send(ctx, method, address, body)
	if limit, ok := errors.AsType[apiError](err); ok && limit.wait > 0 && limit.wait <= longestWait {
		select {
		case <-time.After(limit.wait):
			response, err = a.send(ctx, method, address, body)
		case <-ctx.Done():
		}
	}
	if err != nil {
		return answer, "", err
	}
	if err := json.Unmarshal(response.body, &answer); err != nil {
		return answer, "", fmt.Errorf("the answer of %s is not GitHub's: %w", a.root, err)
	}
	if link := nextLink.FindStringSubmatch(response.link); link != nil {
		if next = link[1]; !strings.HasPrefix(next, a.root+"/") { // the token goes nowhere else
			return answer, "", fmt.Errorf("the next page is not on %s", a.root)
		}
	}
	return answer, next, nil
}

var nextLink = regexp.MustCompile(`<([^>]+)>;\s*rel="next"`)

// A response is a successful answer with its Link header.
type response struct {
	body []byte
	link string
}

func (a api) send(ctx context.Context, method, address string, body map[string]string) (response, error) {
	var content []byte
	if body != nil {
		content, _ = json.Marshal(body) // strings always encode
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(content))
	if err != nil {
		return response{}, err
	}
	request.Header = http.Header{
		"Accept":               {"application/vnd.github+json"},
		"Authorization":        {"Bearer " + a.token},
		"Content-Type":         {"application/json"},
		"User-Agent":           {"gatehouse/" + version.String()},
		"X-Github-Api-Version": {"2022-11-28"},
	}
	answer, err := http.DefaultClient.Do(request)
	if err == nil {
		defer answer.Body.Close()
		content, err = io.ReadAll(io.LimitReader(answer.Body, maxAnswer))
	}
	switch {
	case err != nil:
		return response{}, fmt.Errorf("GitHub did not answer: %w", err)
	case answer.StatusCode >= http.StatusMultipleChoices:
		return response{}, newAPIError(answer.StatusCode, answer.Header, content)
	}
	return response{content, answer.Header.Get("Link")}, nil
}

// newAPIError returns the error for a response.
// A rate limit is a 403 or a 429, and its headers may say how long it lasts.
func newAPIError(status int, header http.Header, content []byte) apiError {
	var body struct{ Message string }
	_ = json.Unmarshal(content, &body) // a proxy's page has no message
	r := apiError{status: status, message: textfmt.Line(body.Message, 200)}
	if status != http.StatusForbidden && status != http.StatusTooManyRequests {
		return r
	}
	retryAfter, retryAfterErr := strconv.Atoi(header.Get("Retry-After"))
	reset, resetErr := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64)
	switch {
	case retryAfterErr == nil:
		r.wait = max(time.Duration(retryAfter)*time.Second, time.Second)
	case resetErr == nil && header.Get("X-Ratelimit-Remaining") == "0":
		r.wait = max(time.Until(time.Unix(reset, 0)), 0).Truncate(time.Second) + time.Second
	case status == http.StatusTooManyRequests || strings.Contains(r.message, "rate limit"):
		r.wait = time.Minute
	}
	return r
}
