package testbed

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A Repo is a real git repository in a temporary folder.
type Repo struct {
	t testing.TB
	// Dir is absolute, and free of links.
	Dir string
}

// Files maps names to contents.
type Files map[string]string

// NewRepo returns a repository on the branch main, with no commit.
func NewRepo(t testing.TB) Repo {
	t.Helper()
	r := emptyFolder(t)
	r.Git("init", "--template=", "--initial-branch=main")
	return r
}

func emptyFolder(t testing.TB) Repo {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return Repo{t, dir}
}

// Clone returns a clone, made with these flags of git clone.
func (r Repo) Clone(flags ...string) Repo {
	r.t.Helper()
	clone := emptyFolder(r.t)
	clone.Git(slices.Concat([]string{"clone", "--template="}, flags, []string{"file://" + r.Dir, "."})...)
	return clone
}

// Git runs git without the user's settings, and returns what it printed.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	settings := []string{
		"-c", "user.name=test",
		"-c", "user.email=test@example.test",
		"-c", "protocol.file.allow=always",
	}
	cmd := exec.Command("git", append(settings, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = r.Dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v: %s", strings.Join(args, " "), err, stderr.String())
	}
	return strings.TrimSpace(string(out))
}

// Write puts files in the working tree.
func (r Repo) Write(files Files) {
	r.t.Helper()
	for name, content := range files {
		name = filepath.Join(r.Dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			r.t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			r.t.Fatal(err)
		}
	}
}

// Remove takes files and folders out of the working tree, and does not tell git.
func (r Repo) Remove(names ...string) {
	r.t.Helper()
	for _, name := range names {
		if err := os.RemoveAll(filepath.Join(r.Dir, name)); err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit writes files, commits the whole working tree, and returns the commit's id.
func (r Repo) Commit(message string, files Files) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}
