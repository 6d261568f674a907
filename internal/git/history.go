package git

import (
	"context"
	"strings"
)

// Resolve returns the id of the commit that a name leads to, or "" if this clone has no such commit.
func Resolve(ctx context.Context, dir, name string) string {
	if name == "" {
		return ""
	}
	out, _ := Run(ctx, dir, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	return strings.TrimSpace(out)
}

// MergeBase returns the latest commit that one commit has in common with any of the others, or "" if this clone has
// none.
func MergeBase(ctx context.Context, dir, one string, others ...string) string {
	out, _ := Run(ctx, dir, append([]string{"merge-base", "--end-of-options", one}, others...)...)
	return strings.TrimSpace(out)
}

// Parents returns the parents that a commit names, even those that a shallow clone lacks.
func Parents(ctx context.Context, dir, commit string) (parents []string) {
	out, _ := Run(ctx, dir, "cat-file", "commit", commit)
	header, _, _ := strings.Cut(out, "\n\n")
	for line := range strings.Lines(header) {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, strings.TrimSpace(parent))
		}
	}
	return parents
}

// Shallow reports whether the clone lacks the older part of its history.
func Shallow(ctx context.Context, dir string) bool {
	out, _ := Run(ctx, dir, "rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(out) == "true"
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

// Content returns a file as a commit has it. The name starts at the top of the repository.
func Content(ctx context.Context, dir, commit, name string) (string, error) {
	return Run(ctx, dir, "cat-file", "blob", commit+":"+name)
}
