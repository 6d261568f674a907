package github

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
)

// commentTimeout bounds all the calls for one comment.
const commentTimeout = 45 * time.Second

// jobAuthor is who writes with a job's own token.
const jobAuthor = "github-actions[bot]"

// Why a comment was left as it is, though nothing went wrong.
var (
	ErrNoPullRequest = errors.New("this run is not for a pull request")
	ErrSuperseded    = errors.New("a run for a newer commit has written it")
)

// A Comment is the one comment that a job keeps on a pull request.
type Comment struct {
	Token string
	// Subject tells it from the comments of other calls in the same job: the manifest, the gates and so on.
	Subject []string
	// Dir is a folder in the checkout.
	Dir string
}

// Post creates or updates the comment to show a concluded record. It returns [ErrNoPullRequest] outside a pull
// request, and [ErrSuperseded] if a run for a newer commit has written the comment.
func (c Comment) Post(ctx context.Context, rec *record.Record) error {
	t := readTrigger()
	return c.post(ctx, t, summary.Comment(rec, c.footer(ctx, t, rec.Commit, rec.Dirty)))
}

// PostError makes the comment say why there is no verdict, so that an earlier one does not stand for this commit.
func (c Comment) PostError(ctx context.Context, text string) error {
	t := readTrigger()
	commit := git.Commit(ctx, c.Dir)
	dirty := commit != "" && git.Dirty(ctx, c.Dir, ".git")
	return c.post(ctx, t, summary.ErrorComment(text, c.footer(ctx, t, commit, dirty)))
}

// footer names the commit that was checked out, which need not be the event's.
func (c Comment) footer(ctx context.Context, t trigger, commit string, dirty bool) summary.Footer {
	f := summary.Footer{
		Workflow: os.Getenv("GITHUB_WORKFLOW"),
		Job:      os.Getenv("GITHUB_JOB"),
		Commit:   commit,
		Dirty:    dirty,
		RunURL:   runURL(),
	}
	if commit != "" && t.head != "" && commit != t.head {
		if parents, _ := git.Parents(ctx, c.Dir, commit); len(parents) > 1 && slices.Contains(parents, t.head) {
			f.Merges = t.head
		} else {
			f.NotHead = true
		}
	}
	return f
}

// A marker is the hidden first line of a comment.
type marker struct {
	key, commit string
	run         int64
}

const markerFormat = "<!-- gatehouse %s commit %s run %d -->\n"

func (m marker) String() string {
	return fmt.Sprintf(markerFormat, m.key, cmp.Or(m.commit, "none"), m.run)
}

func (c Comment) key() string {
	parts := slices.Clone(c.Subject)
	for _, name := range []string{"GITHUB_WORKFLOW", "GITHUB_JOB", "RUNNER_OS", "RUNNER_ARCH"} {
		parts = append(parts, os.Getenv(name))
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// An issueComment is a comment as the REST API returns it.
type issueComment struct {
	ID   int64
	Body string
	User struct{ Login string }
}

// marker returns the marker that the comment starts with, or the zero marker, as for a reply that quotes one.
func (p issueComment) marker() (m marker) {
	if _, err := fmt.Sscanf(p.Body, markerFormat, &m.key, &m.commit, &m.run); err != nil {
		return marker{}
	}
	return m
}

func (c Comment) post(ctx context.Context, t trigger, text string) error {
	switch {
	case t.pullRequest == 0:
		return ErrNoPullRequest
	case c.Token == "":
		return errors.New("there is no token; give the input token, or set GITHUB_TOKEN")
	}
	ctx, cancel := context.WithTimeout(ctx, commentTimeout)
	defer cancel()
	a := api{strings.TrimSuffix(cmp.Or(os.Getenv("GITHUB_API_URL"), "https://api.github.com"), "/"), c.Token}
	issues := a.root + "/repos/" + os.Getenv("GITHUB_REPOSITORY") + "/issues"
	thread := fmt.Sprintf("%s/%d/comments", issues, t.pullRequest)

	mark := marker{c.key(), t.head, t.run}
	own, err := a.ownComments(ctx, thread, mark.key)
	if err != nil {
		return err
	}
	for _, p := range own {
		if old := p.marker(); old.run > mark.run && old.commit != mark.commit {
			return ErrSuperseded
		}
	}
	body, updated := map[string]string{"body": mark.String() + text}, false
	for _, p := range own { // two runs at once may each have made one
		_, _, err := call[issueComment](ctx, a, http.MethodPatch, fmt.Sprintf("%s/comments/%d", issues, p.ID), body)
		if err != nil && !hasStatus(err, http.StatusNotFound) { // it was deleted meanwhile
			return err
		}
		updated = updated || err == nil
	}
	if !updated {
		_, _, err = call[issueComment](ctx, a, http.MethodPost, thread, body)
	}
	return err
}

// ownComments returns the comments in a thread that have a key and were written with this token's identity.
func (a api) ownComments(ctx context.Context, thread, key string) (found []issueComment, err error) {
	for next := thread + "?per_page=100"; next != ""; {
		var page []issueComment
		if page, next, err = call[[]issueComment](ctx, a, http.MethodGet, next, nil); err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(page, func(p issueComment) bool { return p.marker().key != key })...)
	}
	if len(found) == 0 {
		return nil, nil
	}
	author, err := a.author(ctx)
	return slices.DeleteFunc(found, func(p issueComment) bool { return p.User.Login != author }), err
}

// author returns the login that the token writes as. The REST API gives only a person's; an app's is known to GraphQL.
func (a api) author(ctx context.Context) (string, error) {
	type user struct{ Login string }
	person, _, err := call[user](ctx, a, http.MethodGet, a.root+"/user", nil)
	if !hasStatus(err, http.StatusForbidden) {
		return person.Login, err
	}
	address := os.Getenv("GITHUB_GRAPHQL_URL")
	if address == "" {
		return jobAuthor, nil
	}
	type viewer struct{ Data struct{ Viewer user } }
	app, _, err := call[viewer](ctx, a, http.MethodPost, address, map[string]string{"query": "{viewer{login}}"})
	if err != nil || app.Data.Viewer.Login == "" {
		return jobAuthor, nil
	}
	return strings.TrimSuffix(app.Data.Viewer.Login, "[bot]") + "[bot]", nil
}
