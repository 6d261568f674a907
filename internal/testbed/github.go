package testbed

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// The tokens that a [GitHub] knows.
const (
	JobToken      = "ghs_job0token"
	AppToken      = "ghs_app0token"
	PersonalToken = "ghp_personal0token"
	ReadOnlyToken = "ghs_fork0token"
)

var logins = map[string]string{
	JobToken:      "github-actions[bot]",
	ReadOnlyToken: "github-actions[bot]",
	AppToken:      "checks[bot]",
	PersonalToken: "maintainer",
}

// A GitHub serves the comments of pull request 7 of shop/cart on loopback. It pages and refuses as GitHub's API does.
type GitHub struct {
	*httptest.Server

	mu       sync.Mutex
	comments []Comment
	before   func(http.ResponseWriter, *http.Request) (answered bool)
}

// A Comment is one comment on the pull request.
type Comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User struct {
		Login string `json:"login"`
	} `json:"user"`
}

// NewGitHub starts a server, which the caller closes.
func NewGitHub() *GitHub {
	g, mux := &GitHub{}, http.NewServeMux()
	mux.HandleFunc("GET /repos/shop/cart/issues/7/comments", g.list)
	mux.HandleFunc("POST /repos/shop/cart/issues/7/comments", g.write)
	mux.HandleFunc("PATCH /repos/shop/cart/issues/comments/{id}", g.write)
	mux.HandleFunc("GET /user", func(w http.ResponseWriter, r *http.Request) {
		if tokenOf(r) != PersonalToken {
			Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
			return
		}
		fmt.Fprintf(w, `{"login":%q}`, logins[tokenOf(r)])
	})
	mux.HandleFunc("POST /graphql", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"data":{"viewer":{"login":%q}}}`, logins[tokenOf(r)])
	})
	g.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		defer g.mu.Unlock()
		switch {
		case g.before != nil && g.before(w, r):
		case logins[tokenOf(r)] == "":
			Refuse(w, http.StatusUnauthorized, "Bad credentials")
		default:
			mux.ServeHTTP(w, r)
		}
	}))
	return g
}

// Env returns the variables by which a job finds the server.
func (g *GitHub) Env() map[string]string {
	return map[string]string{
		"GITHUB_API_URL":     g.URL,
		"GITHUB_GRAPHQL_URL": g.URL + "/graphql",
		"GITHUB_SERVER_URL":  "https://github.test",
		"GITHUB_REPOSITORY":  "shop/cart",
	}
}

// Intercept shows every request to a function first, which may answer it.
func (g *GitHub) Intercept(before func(http.ResponseWriter, *http.Request) (answered bool)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.before = before
}

// Add writes a comment as someone.
func (g *GitHub) Add(login, body string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.add(login, body)
}

// Comments returns the comments, oldest first.
func (g *GitHub) Comments() []Comment {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.comments)
}

// Refuse answers with an error.
func Refuse(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"message":%q}`, message)
}

func tokenOf(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func (g *GitHub) add(login, body string) Comment {
	c := Comment{ID: len(g.comments) + 1, Body: body}
	c.User.Login = login
	g.comments = append(g.comments, c)
	return c
}

func (g *GitHub) list(w http.ResponseWriter, r *http.Request) {
	size, err := strconv.Atoi(r.FormValue("per_page"))
	if size = min(size, 100); err != nil {
		size = 30
	}
	page, _ := strconv.Atoi(r.FormValue("page"))
	page = max(page, 1)
	to := min(page*size, len(g.comments))
	if to < len(g.comments) {
		address := fmt.Sprintf("%s%s?per_page=%d&page=", g.URL, r.URL.Path, size)
		w.Header().Set("Link", fmt.Sprintf(`<%s1>; rel="first", <%s%d>; rel="next"`, address, address, page+1))
	}
	_ = json.NewEncoder(w).Encode(append([]Comment{}, g.comments[min((page-1)*size, to):to]...))
}

// write lets a token that may write edit anyone's comment, as GitHub does.
func (g *GitHub) write(w http.ResponseWriter, r *http.Request) {
	var given Comment
	err := json.NewDecoder(r.Body).Decode(&given)
	id, _ := strconv.Atoi(r.PathValue("id"))
	switch {
	case tokenOf(r) == ReadOnlyToken:
		Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
	case err != nil || given.Body == "" || utf8.RuneCountInString(given.Body) > 65_536:
		Refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
	case r.Method == http.MethodPost:
		w.WriteHeader(http.StatusCreated)
		_ = json.NewEncoder(w).Encode(g.add(logins[tokenOf(r)], given.Body))
	case id < 1 || id > len(g.comments):
		Refuse(w, http.StatusNotFound, "Not Found")
	default:
		g.comments[id-1].Body = given.Body
		_ = json.NewEncoder(w).Encode(g.comments[id-1])
	}
}
