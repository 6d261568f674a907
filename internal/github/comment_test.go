package github_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/github"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
)

// inJob makes the test a job of run 100 for a pull request, on a server of its own.
func inJob(t *testing.T) *testbed.GitHub {
	t.Helper()
	server := testbed.NewGitHub()
	t.Cleanup(server.Close)
	for name, value := range server.Env() {
		t.Setenv(name, value)
	}
	t.Setenv("GITHUB_WORKFLOW", "CI")
	t.Setenv("GITHUB_JOB", "gates")
	t.Setenv("GITHUB_SHA", sample.Commit)
	pushed(t, "aaa", "100")
	return server
}

func pushed(t *testing.T, head, run string) {
	t.Helper()
	t.Setenv("GITHUB_RUN_ID", run)
	triggeredBy(t, `{"pull_request": {"number": 7, "head": {"sha": "`+head+`"}}}`)
}

func triggeredBy(t *testing.T, event string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "event.json")
	if err := os.WriteFile(file, []byte(event), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GITHUB_EVENT_PATH", file)
}

func red() *record.Record   { return sample.Record(sample.Matrix()...) }
func green() *record.Record { return sample.Record(sample.Gate("unit")) }

func post(t *testing.T, token string, rec *record.Record, subject ...string) {
	t.Helper()
	if err := (github.Comment{Token: token, Subject: subject}).Post(t.Context(), rec); err != nil {
		t.Fatal(err)
	}
}

// verdicts returns the author and the verdict of each comment that has one.
func verdicts(server *testbed.GitHub) (list []string) {
	for _, c := range server.Comments() {
		if _, rest, ok := strings.Cut(c.Body, " gatehouse: "); ok {
			verdict, _, _ := strings.Cut(rest, "\n")
			list = append(list, c.User.Login+" "+verdict)
		}
	}
	return list
}

func TestTheComment(t *testing.T) {
	server := inJob(t)
	rec := red()
	rec.Repository = "https://github.test/shop/cart"
	post(t, testbed.JobToken, rec)
	_, got, _ := strings.Cut(server.Comments()[0].Body, " commit aaa run 100 -->\n")
	link := `<a href="https://github.test/shop/cart/blob/` + sample.Commit + `/test_a.py#L6">'test_a.py:6'</a>`
	same(t, got, strings.ReplaceAll(`## ❌ gatehouse: failed

gates: 2 failed, 4 passed · tests: 6 passed, 2 failed · 9.0s

- ❌ **'unit'** failed (tests_failed): '6 cells: 2 failed, 4 passed.'<br>'3.12-sqlite, 3.13-sqlite: Tests failed.'

**What went wrong**

- 'unit (3.12-sqlite, 3.13-sqlite): test_a::test_total' at `+link+`<br>'<Cart at 0x7f00aa01> is empty'

[Summary and logs](https://github.test/shop/cart/actions/runs/100) · `+
		`commit '4f9c2d71be03', **which is not the head of this pull request** · 'CI / gates'
`, "'", "`"))
}

func TestTheCommentNamesTheCommitThatRan(t *testing.T) {
	repo := testbed.NewRepo(t)
	base := repo.Commit("base", testbed.Files{"a": "1"})
	head := repo.Commit("head", testbed.Files{"a": "2"})
	child := repo.Commit("child", testbed.Files{"a": "3"})
	merge := strings.TrimSpace(repo.Git("commit-tree", "-p", base, "-p", head, "-m", "merge", head+"^{tree}"))
	const notHead = ", **which is not the head of this pull request**"
	named := func(commit string) string { return "`" + commit[:12] + "`" }
	server, comment := inJob(t), github.Comment{Token: testbed.JobToken, Dir: repo.Dir}
	pushed(t, head, "100")
	check := func(err error, want string) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		body := server.Comments()[0].Body
		if !strings.Contains(body, " · "+want+" · ") || !strings.Contains(body, " commit "+head+" run 100 -->") {
			t.Errorf("want %q and the head in the marker, got %s", want, body)
		}
	}
	rec := green()
	for commit, want := range map[string]string{
		head:  "commit " + named(head),
		base:  "commit " + named(base) + notHead,
		child: "commit " + named(child) + notHead,
		merge: "commit " + named(merge) + ", a merge of " + named(head),
		"":    "the commit that ran is not known",
	} {
		rec.Commit = commit
		check(comment.Post(t.Context(), rec), want)
	}
	rec.Commit, rec.Dirty = head, true
	check(comment.Post(t.Context(), rec), "commit "+named(head)+" with uncommitted changes")
	repo.Write(testbed.Files{"a": "edited"})
	check(comment.PostError(t.Context(), "broken"), "commit "+named(child)+" with uncommitted changes"+notHead)
}

func TestAnotherRepositorysPullRequestGetsNoComment(t *testing.T) {
	const (
		own     = `{"number": 7, "base": {"repo": {"id": 10}}}`
		foreign = `{"number": 8, "base": {"repo": {"id": 20}}}`
		ownAt   = `{"number": 7, "url": "https://api.github.test/repos/Shop/cart/pulls/7"}`
		forkAt  = `{"number": 7, "url": "https://api.github.test/repos/shop/cart-fork/pulls/7"}`
	)
	for listed, want := range map[string]error{
		own: nil, foreign + "," + own: nil, ownAt: nil,
		foreign: github.ErrNoPullRequest, forkAt: github.ErrNoPullRequest,
	} {
		inJob(t)
		triggeredBy(t, `{"repository": {"id": 10}, "workflow_run": {"id": 1, "pull_requests": [`+listed+`]}}`)
		if err := (github.Comment{Token: testbed.JobToken}).Post(t.Context(), green()); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", listed, err, want)
		}
	}
}

func TestACommentIsFoundOnAnyPageByItsMarkerAndAuthor(t *testing.T) {
	for token, login := range map[string]string{
		testbed.JobToken:      "github-actions[bot]",
		testbed.AppToken:      "checks[bot]",
		testbed.PersonalToken: "maintainer",
	} {
		t.Run(login, func(t *testing.T) {
			server := inJob(t)
			for range 250 {
				server.Add("visitor", "Any news?")
			}
			post(t, token, red())
			body := server.Comments()[250].Body
			server.Add("visitor", strings.Replace(body, "commit aaa run 100", "commit zzz run 999", 1))
			server.Add("other[bot]", body)
			server.Add(login, "> "+body)

			pushed(t, "bbb", "101")
			post(t, token, green())
			want := []string{login + " passed", "visitor failed", "other[bot] failed", login + " failed"}
			same(t, verdicts(server), want)
		})
	}
}

func TestEachWorkflowJobAndSubjectHasItsOwn(t *testing.T) {
	server := inJob(t)
	for _, name := range []string{"GITHUB_RUN_ATTEMPT", "GITHUB_WORKFLOW", "GITHUB_JOB", "RUNNER_ARCH"} {
		t.Setenv(name, "another")
		post(t, testbed.JobToken, red())
		post(t, testbed.JobToken, green())
	}
	post(t, testbed.JobToken, green(), "lint")
	same(t, len(server.Comments()), 5)
}

func TestAnOlderCommitDoesNotOverwriteANewer(t *testing.T) {
	server := inJob(t)
	pushed(t, "bbb", "101")
	post(t, testbed.JobToken, red())

	pushed(t, "aaa", "100")
	comment := github.Comment{Token: testbed.JobToken}
	if err := comment.Post(t.Context(), green()); !errors.Is(err, github.ErrSuperseded) {
		t.Errorf("got %v", err)
	}
	// A workflow that follows another is as old as that one.
	t.Setenv("GITHUB_RUN_ID", "500")
	triggeredBy(t, `{"workflow_run": {"id": 100, "head_sha": "aaa", "pull_requests": [{"number": 7}]}}`)
	if err := comment.Post(t.Context(), green()); !errors.Is(err, github.ErrSuperseded) {
		t.Errorf("after another workflow, got %v", err)
	}
	same(t, verdicts(server), []string{"github-actions[bot] failed"})

	pushed(t, "bbb", "99")
	post(t, testbed.JobToken, green())
	same(t, verdicts(server), []string{"github-actions[bot] passed"})
}

func TestADeletedCommentIsWrittenAgain(t *testing.T) {
	server := inJob(t)
	post(t, testbed.JobToken, red())
	server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPatch {
			testbed.Refuse(w, http.StatusNotFound, "Not Found")
		}
		return r.Method == http.MethodPatch
	})
	post(t, testbed.JobToken, green())
	same(t, verdicts(server)[1], "github-actions[bot] passed")
}

func TestAShortLimitIsWaitedOut(t *testing.T) {
	server := inJob(t)
	var until time.Time
	server.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPost && until.IsZero() {
			until = time.Now().Add(time.Second)
		}
		if !time.Now().Before(until) {
			return false
		}
		w.Header().Set("Retry-After", "1")
		testbed.Refuse(w, http.StatusForbidden, "You have exceeded a secondary rate limit.")
		return true
	})
	post(t, testbed.JobToken, red())
	same(t, len(server.Comments()), 1)
}

func TestAnErrorNamesItsCause(t *testing.T) {
	inAnHour := fmt.Sprint(time.Now().Add(time.Hour).Unix())
	for _, tc := range []struct {
		name, token string
		status      int
		header      http.Header
		body, want  string
	}{
		{name: "no token", want: "there is no token"},
		{name: "a wrong token", token: "expired", want: "does not accept the token (401 Bad credentials)"},
		{name: "a fork", token: testbed.ReadOnlyToken, want: "needs the permission pull-requests: write"},
		{
			name: "the hourly limit", token: testbed.JobToken, status: 403, body: "{}",
			header: http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {inAnHour}},
			want:   "rate limit is reached",
		},
		{
			name: "a long wait", token: testbed.JobToken, status: 429, body: "{}",
			header: http.Header{"Retry-After": {"120"}},
			want:   "rate limit is reached, for another 2m",
		},
		{
			name: "a limit with no header", token: testbed.JobToken, status: 403,
			body: `{"message":"a secondary rate limit"}`,
			want: "rate limit is reached, for another 1m",
		},
		{name: "an outage", token: testbed.JobToken, status: 502, body: "<html>", want: "GitHub answered 502"},
		{name: "a proxy's page", token: testbed.JobToken, status: 200, body: "<html>", want: "is not GitHub's"},
		{
			name: "a page elsewhere", token: testbed.JobToken, status: 200, body: "[]",
			header: http.Header{"Link": {`<http://elsewhere.test/2>; rel="next"`}},
			want:   "the next page is not on",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			server, requests := inJob(t), make(chan struct{}, 10)
			server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
				if tc.status == 0 {
					return false
				}
				requests <- struct{}{}
				maps.Copy(w.Header(), tc.header)
				w.WriteHeader(tc.status)
				_, _ = io.WriteString(w, tc.body)
				return true
			})
			err := github.Comment{Token: tc.token}.Post(t.Context(), red())
			if err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %v, want %q", err, tc.want)
			}
			if len(server.Comments()) > 0 || len(requests) > 1 {
				t.Errorf("it wrote %d comments, and was refused %d times", len(server.Comments()), len(requests))
			}
		})
	}
}

func TestAServerThatHangsUp(t *testing.T) {
	inJob(t).Intercept(func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) })
	err := github.Comment{Token: testbed.JobToken}.Post(t.Context(), red())
	if err == nil || !strings.Contains(err.Error(), "did not answer") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheEventsCommitsAreTheRepositorys(t *testing.T) {
	inJob(t)
	t.Setenv("GITHUB_ACTIONS", "true")
	for commit, want := range map[string]string{
		sample.Commit: "https://github.test/shop/cart",
		"aaa":         "https://github.test/shop/cart",
		"ccc":         "",
		"":            "",
	} {
		same(t, github.RepositoryURL(commit), want)
	}
}
