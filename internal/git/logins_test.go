package git_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func TestLoginsAreTakenOutOfSettings(t *testing.T) {
	const secret = "s3cret-value"
	repo := testbed.NewRepo(t)
	for _, tc := range []struct{ content, clean string }{
		{"[http]\nextraheader = AUTHORIZATION: basic eDpzM2NyZXQtdmFsdWU=\n[a]\nb = c\n", "[http]\n\n[a]\nb = c\n"},
		{`[http "https://a.test/"] ExtraHeader="Authorization: Bearer s3cret-value" #`, `[http "https://a.test/"] `},
		{"[http]\r\nextraheader = PRIVATE-TOKEN: s3cret\\\r\n-value\r\n", "[http]\r\n\r\n"},
		{"[http]\n# C:\\\n;extraheader = Cookie: s3cret-value\n", "[http]\n# C:\\\n;\n"},
		{`[remote "o"] pushurl = https://me:s3cret%2Dvalue@a.test/r`, `[remote "o"] pushurl = https://a.test/r`},
		{`[url "https://s3cret-value:x-oauth-basic@a.test/"] insteadOf = a:`, `[url "https://a.test/"] insteadOf = a:`},
		{"[credential]\nhelper = \"!f() { echo password=s3cret-value; }; f\"\n", "[credential]\n\n"},
	} {
		repo.Write(testbed.Files{"settings": tc.content})
		got, _ := git.ReadLogins(filepath.Join(repo.Dir, "settings"))
		if got.Clean != tc.clean || !slices.Contains(got.Secrets, secret) {
			t.Errorf("%q: got %q, with the secrets %q", tc.content, got.Clean, got.Secrets)
		}
	}
	for content, login := range map[string]bool{
		"url = https://ghp_abcd@a.test/r":               true,
		"url = https://me@a.test/r":                     false,
		"url = ssh://git@a.test:22/r":                   false,
		"url = https://a.test:8443/@scope/r":            false,
		"extraheader = X-Trace: on":                     false,
		`helper = "!f() { echo password=$TOKEN; }; f"`:  false,
		"[alias]\r\nlong = log \\\r\n--oneline\r\n\r\n": false,
	} {
		repo.Write(testbed.Files{"settings": content})
		if _, got := git.ReadLogins(filepath.Join(repo.Dir, "settings")); got != login {
			t.Errorf("%q: got %v", content, got)
		}
	}
}

func TestLoginsAreFoundInEveryFileOfSettings(t *testing.T) {
	const login = "[http]\nextraheader = Authorization: Bearer made-up\n"
	repo := testbed.NewRepo(t)
	want := []string{
		".git/included", ".git/modules/libs/a/config", ".git/modules/libs/a/modules/b/config",
		".git/worktrees/w/config.worktree", "a/b/c/clone/.git/config", "included-in-turn", "stored",
	}
	for _, name := range want {
		repo.Write(testbed.Files{name: login})
	}
	repo.Write(testbed.Files{
		".git/config":   "[includeIf \"gitdir:/a\"]\npath = included\n[credential]\nhelper = store --file=stored\n",
		".git/included": login + "[include]\npath = ../included-in-turn\npath = config\npath = /dev/zero\n",
		"stored":        "https://me:made-up@a.test\n",
		"src/config":    login,

		".git/modules/libs/a/HEAD": "", ".git/modules/libs/a/modules/b/HEAD": "", ".git/worktrees/w/HEAD": "",
	})
	var got []string
	for _, f := range git.FindLogins(git.Checkouts(repo.Dir, -1)...) {
		name, _ := filepath.Rel(repo.Dir, f.Path)
		got = append(got, name)
	}
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
