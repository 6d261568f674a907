package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// search runs a command that exits 1 if it finds nothing. That gives "", and is no error.
func search(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := Run(ctx, dir, args...)
	if FoundNothing(err) {
		return "", nil
	}
	return strings.TrimSpace(out), err
}

// Resolve returns the id of the commit that a name leads to, or "" if this clone has no such commit.
func Resolve(ctx context.Context, dir, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	return search(ctx, dir, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
}

// MergeBase returns the latest commit that one commit has in common with any of the others,
// or "" if this clone has none.
func MergeBase(ctx context.Context, dir, one string, others ...string) (string, error) {
	return search(ctx, dir, append([]string{"merge-base", "--end-of-options", one}, others...)...)
}

// Parents returns the parents that a commit names, even those that a shallow clone lacks.
func Parents(ctx context.Context, dir, commit string) (parents []string, _ error) {
	out, err := Run(ctx, dir, "cat-file", "commit", commit)
	header, _, _ := strings.Cut(out, "\n\n")
	for line := range strings.Lines(header) {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, strings.TrimSpace(parent))
		}
	}
	return parents, err
}

// ChangedNames lists in order the files that differ between two commits, or between one and the working tree.
func ChangedNames(ctx context.Context, dir string, commits ...string) ([]string, error) {
	diff := []string{"diff", "--name-only", "-z", "--no-renames", "--no-relative", "--end-of-options"}
	out, err := Run(ctx, dir, slices.Concat(diff, commits, []string{"--"})...)
	return slices.Sorted(slices.Values(fields(out))), err
}

// Shallow reports whether the clone lacks the older part of its history.
func Shallow(ctx context.Context, dir string) (bool, error) {
	out, err := Run(ctx, dir, "rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(out) == "true", err
}

// Origin returns the address of the remote named origin, or "" if there is none.
func Origin(ctx context.Context, dir string) (string, error) {
	return search(ctx, dir, "config", "--get", "remote.origin.url")
}

// CheckVersion returns an error for a git that is too old to compare trees with.
func CheckVersion(ctx context.Context, dir string) error {
	const leastMajor, leastMinor = 2, 30 // for rev-parse --end-of-options
	out, err := Run(ctx, dir, "version")
	var major, minor int
	if n, _ := fmt.Sscanf(out, "git version %d.%d", &major, &minor); n == 2 &&
		(major < leastMajor || major == leastMajor && minor < leastMinor) {
		return fmt.Errorf("git is version %d.%d, and gatehouse needs %d.%d or later",
			major, minor, leastMajor, leastMinor)
	}
	return err
}

// A Message is a commit with what its author wrote.
type Message struct {
	Commit, Text string
	// First is true if no parent of the commit is known, as where a shallow clone ends.
	First bool
}

// Messages returns the messages of the commits that HEAD has and base lacks, oldest first.
func Messages(ctx context.Context, dir, base string) (messages []Message, err error) {
	out, err := Run(ctx, dir, "log", "-z", "--reverse", "--no-show-signature", "--encoding=UTF-8",
		"--format=%H%n%P%n%B", base+"..HEAD", "--")
	for entry := range strings.SplitSeq(out, "\x00") {
		if fields := strings.SplitN(entry, "\n", 3); len(fields) == 3 {
			messages = append(messages, Message{Commit: fields[0], First: fields[1] == "", Text: fields[2]})
		}
	}
	return messages, err
}

// Content returns a file as a commit has it, and whether it has it. The name starts at the top of the repository.
// A link within the commit is followed.
func Content(ctx context.Context, dir, commit, name string) (content string, found bool, _ error) {
	out, err := RunWithInput(ctx, dir, commit+":"+name+"\n", "cat-file", "--batch=%(objecttype)", "--follow-symlinks")
	content, found = strings.CutPrefix(out, "blob\n")
	if !found {
		return "", false, err
	}
	return strings.TrimSuffix(content, "\n"), true, err
}
