// Package git is the only caller of the git program. It answers questions about the repository
// around a folder, and there need not be one.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// An Error is a git command that did not succeed.
type Error struct {
	Command, Stderr string
	Err             error
}

func (e *Error) Error() string {
	switch {
	case errors.Is(e.Err, exec.ErrNotFound):
		return "git is not installed, or not on the PATH"
	case e.Stderr == "":
		return fmt.Sprintf("git %s failed: %v", e.Command, e.Err)
	}
	return fmt.Sprintf("git %s failed: %s", e.Command, e.Stderr)
}

func (e *Error) Unwrap() error { return e.Err }

// FoundNothing reports whether git exited 1 in silence, as its searches do when nothing fits.
// Of a name that leads to a deleted branch, it also says that.
func FoundNothing(err error) bool {
	failed, _ := errors.AsType[*Error](err)
	exit, _ := errors.AsType[*exec.ExitError](err)
	return failed != nil && exit != nil && exit.ExitCode() == 1 && (failed.Stderr == "" ||
		strings.HasPrefix(failed.Stderr, "warning: ignoring dangling symref"))
}

// Run runs git in dir, whoever owns the checkout, and returns what it printed. Its error is an [*Error].
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	return RunWithInput(ctx, dir, "", args...)
}

// RunWithInput is [Run] with text for git's standard input.
func RunWithInput(ctx context.Context, dir, input string, args ...string) (string, error) {
	return run(ctx, dir, environment(dir), input, args)
}

func run(ctx context.Context, dir string, env []string, input string, args []string) (string, error) {
	var stdout bytes.Buffer // it grows in fewer steps than a strings.Builder, which a long history shows
	if _, err := stream(ctx, dir, env, input, args, &stdout); err != nil {
		return "", err
	}
	return stdout.String(), nil
}

// stream runs git with its output going to a writer, and returns its warnings.
func stream(
	ctx context.Context, dir string, env []string, input string, args []string, stdout io.Writer,
) (warnings string, _ error) {
	warnings, err := streamOnce(ctx, dir, env, input, args, stdout)
	// Before 2.38, git takes safe.directory from no command line. It accepts a repository that it is pointed at.
	if failed, ok := errors.AsType[*Error](err); ok && Exists(dir) && otherOwner.MatchString(failed.Stderr) {
		named := []string{"GIT_DIR=" + filepath.Join(Top(dir), ".git"), "GIT_WORK_TREE=" + Top(dir)}
		return streamOnce(ctx, dir, slices.Concat(env, named), input, args, stdout)
	}
	return warnings, err
}

var otherOwner = regexp.MustCompile(`^fatal: (detected dubious ownership|unsafe repository)`)

func streamOnce(
	ctx context.Context, dir string, env []string, input string, args []string, stdout io.Writer,
) (warnings string, _ error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"-c", "safe.directory=" + Top(dir),
		"-c", "core.fsmonitor=", // a program of the checkout's choosing; git before 2.36 would run one named false
		"-c", "advice.graftFileDeprecated=false",
		// git-lfs may be missing. If it is there, it fetches objects and writes them into the repository.
		"-c", "filter.lfs.process=", "-c", "filter.lfs.clean=", "-c", "filter.lfs.smudge=",
		"-c", "filter.lfs.required=false",
		"-c", fmt.Sprint("core.bigFileThreshold=", bigFile),
	}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, env, time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", &Error{args[0], strings.Join(strings.Fields(stderr.String()), " "), err}
	}
	return stderr.String(), nil
}

// bigFile is the size above which git reads a file in pieces, and calls it binary.
const bigFile = 1 << 20

// fields splits what git prints under -z.
func fields(out string) []string { return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }) }

// These variables point git at another repository. It sets some of them itself, for its hooks.
var redirections = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE",
	"GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_SHALLOW_FILE",
}

// WithoutRedirections drops the variables that would lead git away from the repository that it is started in.
func WithoutRedirections(env []string) []string {
	return slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(redirections, name)
	})
}

func environment(dir string) []string {
	env := os.Environ()
	if Exists(dir) {
		env = append(WithoutRedirections(env), "GIT_CEILING_DIRECTORIES="+filepath.Dir(Top(dir)))
	}
	return append(env,
		"GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE="+os.DevNull, // the history as it was committed
		"GIT_FLUSH=0",          // into a pipe, git would write each commit on its own
		"GIT_OPTIONAL_LOCKS=0", // a question never rewrites the user's index
		"GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
}
