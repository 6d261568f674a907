package releasenotes

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// A repository is read through the git program. Its history comes from plumbing commands, which heed none
// of the settings that change how a log looks, and commits are only ever asked for by their ids.
type repository struct{ top string }

// findRepository looks for .git from dir upward, and returns an error if there is none. It does not ask git,
// which refuses another user's checkout until that checkout's top folder is named as safe.
func findRepository(dir string) (repository, error) {
	if !git.Exists(dir) {
		return repository{}, fmt.Errorf(
			"%s is not in a git repository: run the check in a clone that has its history and tags", dir)
	}
	return repository{git.Top(dir)}, nil
}

func (r repository) git(ctx context.Context, input string, args ...string) (string, error) {
	out, err := git.RunWithInput(ctx, r.top, input, args...)
	if err != nil && ctx.Err() != nil {
		return "", fmt.Errorf("the check was stopped: %w", context.Cause(ctx))
	}
	return out, err
}

func (r repository) shallow(ctx context.Context) (bool, error) {
	out, err := r.git(ctx, "", "rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(out) == "true", err
}

// partial reports whether the clone fetches the contents of files only when they are asked for.
func (r repository) partial(ctx context.Context) bool {
	_, err := r.git(ctx, "", "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
	return err == nil
}

// refs is where HEAD and the tags point.
type refs struct {
	head   string
	branch string            // empty if HEAD is detached
	tags   map[string]string // by name; an annotated tag is followed to its end
}

func (r repository) refs(ctx context.Context) (refs, error) {
	out, err := r.git(ctx, "", "show-ref", "--head", "--tags", "--dereference")
	// Having nothing to show, show-ref exits with 1 in silence.
	if err != nil && !git.FoundNothing(err) {
		return refs{}, err
	}

	found := refs{tags: map[string]string{}}
	for line := range strings.Lines(out) {
		id, ref, _ := strings.Cut(strings.TrimSpace(line), " ")
		if name, ok := strings.CutPrefix(ref, "refs/tags/"); ok {
			found.tags[strings.TrimSuffix(name, "^{}")] = id // the peeled line follows the tag's own
		} else if ref == "HEAD" {
			found.head = id
		}
	}
	if found.head == "" {
		return refs{}, errors.New("HEAD has no commit yet, so there is no history to compare the page with")
	}
	out, err = r.git(ctx, "", "branch", "--show-current")
	found.branch = strings.TrimSpace(out)
	return found, err
}

// commits reads the given commits and all their ancestors, by id.
func (r repository) commits(ctx context.Context, tips []string) (map[string]*commit, error) {
	const fields = 6 // git's own line "commit <id>", and the five of the format
	out, err := r.git(ctx, strings.Join(tips, "\n")+"\n",
		"rev-list", "--encoding=UTF-8", "--format=%x00%P%x00%an%x00%ae%x00%s%x00%b%x00", "--stdin")
	if err != nil {
		return nil, err
	}
	separators := strings.Count(out, "\x00")
	if separators%fields != 0 {
		return nil, errors.New("the list of commits from git rev-list is cut off")
	}
	next := func() (field string) {
		field, out, _ = strings.Cut(out, "\x00")
		return field
	}

	list, parents := make([]commit, separators/fields), make([]string, separators/fields)
	byID := make(map[string]*commit, len(list))
	for i := range list {
		id := strings.TrimPrefix(strings.TrimSpace(next()), "commit ")
		parents[i] = next()
		list[i] = commit{id: id, author: next(), email: next(), subject: next(), body: next()}
		byID[id] = &list[i]
	}
	for i := range list {
		for id := range strings.SplitSeq(parents[i], " ") {
			if id == "" {
				continue
			}
			parent := byID[id]
			if parent == nil {
				return nil, fmt.Errorf("git rev-list left out %s, a parent of %s", id, list[i].id)
			}
			list[i].parents = append(list[i].parents, parent)
		}
	}
	return byID, nil
}

// A changedFile is a path in which a commit differs from its first parent.
type changedFile struct {
	path  string
	added bool
}

// diff compares each commit with its first parent.
func (r repository) diff(ctx context.Context, commits []*commit, args ...string) (string, error) {
	if len(commits) == 0 {
		return "", nil
	}
	var input strings.Builder
	for _, c := range commits {
		input.WriteString(c.id)
		if len(c.parents) > 0 {
			input.WriteString(" " + c.parents[0].id)
		}
		input.WriteString("\n")
	}
	return r.diffTree(ctx, input.String(), args...)
}

func (r repository) diffTree(ctx context.Context, input string, args ...string) (string, error) {
	command := []string{"diff-tree", "--stdin", "-r", "--root", "--no-renames", "--ignore-submodules=none"}
	return r.git(ctx, input, append(command, args...)...)
}

// files lists the changed files by commit id. It compares trees alone, so a clone without the old files'
// contents will do.
func (r repository) files(ctx context.Context, commits []*commit) (map[string][]changedFile, error) {
	out, err := r.diff(ctx, commits, "-z", "--raw")
	if err != nil {
		return nil, err
	}

	// A commit's id is followed by pairs of a status, which begins with a colon, and a path.
	files := map[string][]changedFile{}
	var id, status string
	for value := range strings.SplitSeq(out, "\x00") {
		switch {
		case status != "":
			files[id], status = append(files[id], changedFile{value, strings.HasSuffix(status, "A")}), ""
		case strings.HasPrefix(value, ":"):
			status = value
		default:
			id = value
		}
	}
	return files, nil
}

// patchStart matches the commit id before a patch. No line of a patch is an id alone.
var patchStart = regexp.MustCompile(`(?m)^[0-9a-f]{40,64}$`)

// patches gives, by commit id, the lines that each commit changed in the given files and folders.
func (r repository) patches(
	ctx context.Context, commits []*commit, paths []string,
) (map[string][]*gitdiff.File, error) {
	out, err := r.diff(ctx, commits, append([]string{"--patch", "--unified=0", "--text"}, pathspecs(paths)...)...)
	if err != nil {
		return nil, err
	}
	patches := map[string][]*gitdiff.File{}
	for _, span := range slices.Backward(patchStart.FindAllStringIndex(out, -1)) {
		id := out[span[0]:span[1]]
		if patches[id], _, err = gitdiff.Parse(strings.NewReader(out[span[1]:])); err != nil {
			return nil, fmt.Errorf("the patch of %s cannot be read: %w", id, err)
		}
		out = out[:span[0]]
	}
	return patches, nil
}

// pastFiles lists the files in the given folders that the history of HEAD has ever had.
func (r repository) pastFiles(ctx context.Context, folders []string) ([]string, error) {
	if len(folders) == 0 {
		return nil, nil
	}
	ids, err := r.git(ctx, "", "rev-list", "--no-merges", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	flags := []string{"-z", "--name-only", "--no-commit-id", "--diff-filter=A"}
	out, err := r.diffTree(ctx, ids, append(flags, pathspecs(folders)...)...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

func pathspecs(paths []string) []string {
	args := []string{"--"}
	for _, p := range paths {
		args = append(args, ":(literal)"+p)
	}
	return args
}

// content returns a file as a commit has it, or "" if the commit has no such file.
func (r repository) content(ctx context.Context, c *commit, file string) (string, error) {
	out, err := r.git(ctx, c.id+":"+file+"\n", "cat-file", "--batch=%(objecttype)")
	if content, ok := strings.CutPrefix(out, "blob\n"); ok {
		return strings.TrimSuffix(content, "\n"), nil
	}
	return "", err
}
