package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// Inputs is the files of a tree that one gate may read.
type Inputs struct {
	// Names is sorted. It holds files and links, and folders that are to be there even if empty.
	Names []string
	// Others names the rest of the project's files.
	Others []string
	// Replaced names the files of the project that an entry would take, were they not where outputs are given.
	Replaced []string

	ignored []string // those of Names that are no files of the project
}

// An InputQuery says what a gate declares.
type InputQuery struct {
	// Patterns are folders, files and globs.
	// What git ignores is left out, unless an entry with no wildcard is itself ignored.
	Patterns []string
	// Whole names paths to take with all that they hold.
	Whole []string
	// Scratch is the run's own folder, which is never taken.
	Scratch string
	// Given is where the gate gets the outputs of others. Nothing that the tree has there is taken.
	Given Places
	// Memo, if set, has Patterns among its entries.
	Memo *Memo
}

// Places is several lists of folders, files and globs, each with its own exclusions.
type Places [][]string

// Hold reports whether one of the lists takes in a name.
func (p Places) Hold(name string) bool {
	return slices.ContainsFunc(p, func(patterns []string) bool { return Selects(patterns, name) })
}

// meet reports whether a pattern names one of the places, something in it, or a folder around it.
func (p Places) meet(pattern string) bool {
	includes, _ := SplitPatterns(slices.Concat(p...))
	return p.Hold(Base(pattern)) ||
		slices.ContainsFunc(includes, func(place string) bool { return Covers(pattern, place) })
}

// Inputs lists what a query takes. Its error says what is wrong in the user's terms.
func (d Dir) Inputs(ctx context.Context, q InputQuery) (in Inputs, _ error) {
	l := lister{Dir: d, scratch: q.Scratch, given: q.Given, memo: q.Memo}
	includes, excludes := SplitPatterns(q.Patterns)
	project, err := l.projectFiles(ctx, ".")
	if err != nil {
		return in, err
	}
	in.Replaced = slices.DeleteFunc(l.replaced, func(name string) bool {
		return !Selects(q.Patterns, name) || IsPlaceholder(name)
	})
	l.replaced = nil
	ignored, err := q.Memo.ignoredOf(ctx, &l, includes)
	if err != nil {
		return in, err
	}
	for _, pattern := range includes {
		candidates := project
		if ignored[pattern] {
			if candidates, err = l.walk(pattern); err != nil {
				return in, err
			}
		}
		found, err := l.matching(pattern, excludes, candidates)
		if err != nil {
			return in, err
		}
		in.Names = append(in.Names, found...)
	}
	for _, name := range q.Whole {
		if inRepository(name) {
			return in, fmt.Errorf("the mount %s would be empty, %s", name, noRepository)
		}
		found, err := l.walk(name)
		if err != nil {
			return in, err
		}
		in.Names = append(in.Names, found...)
		if !q.Given.Hold(name) {
			in.Names = append(in.Names, name)
		}
	}
	slices.Sort(in.Names)
	in.Names = slices.Compact(in.Names)
	slices.Sort(project)
	for _, name := range in.Names {
		if _, found := slices.BinarySearch(project, name); !found {
			in.ignored = append(in.ignored, name)
		}
	}
	in.Others = slices.DeleteFunc(project, in.Has)
	return in, cmp.Or(l.checkSize(in.Names), l.checkLinks(in))
}

// The limits on a gate's inputs.
const (
	mostInputs     = 500_000
	mostInputBytes = 10 << 30
)

// checkSize refuses inputs that are past a limit, before any is read.
func (l *lister) checkSize(names []string) error {
	const advice = "name fewer, or leave the large ones out with !"
	if len(names) > mostInputs {
		return fmt.Errorf("they are %d files, and the limit is %d; %s", len(names), mostInputs, advice)
	}
	if l.bytes <= mostInputBytes {
		return nil
	}
	var bytes int64
	for _, name := range names {
		if info, err := os.Lstat(l.Path(name)); err == nil {
			bytes += info.Size()
		}
		if bytes > mostInputBytes {
			return fmt.Errorf("with %s, they are past the limit of %d GiB; %s", name, mostInputBytes>>30, advice)
		}
	}
	return nil
}

// Has reports whether a name is among the inputs.
func (in Inputs) Has(name string) bool {
	_, found := slices.BinarySearch(in.Names, name)
	return found
}

// IsIgnored reports whether an input is one that git ignores.
func (in Inputs) IsIgnored(name string) bool {
	_, found := slices.BinarySearch(in.ignored, name)
	return found
}

// HasBelow reports whether a folder holds an input.
func (in Inputs) HasBelow(folder string) bool {
	i, _ := slices.BinarySearch(in.Names, folder+"/")
	return folder == "." || i < len(in.Names) && Within(in.Names[i], folder)
}

// ignored returns the entries with no wildcard that name what is otherwise left out. That includes a folder in which
// git ignores a file of any name, as by a rule such as dist/*, or by the .gitignore that a virtual environment holds.
func (l *lister) ignored(ctx context.Context, includes []string) (map[string]bool, error) {
	const anyFile = "/any-name"
	ignored := map[string]bool{}
	var questions []string
	for _, name := range includes {
		info, err := os.Lstat(l.Path(name))
		switch dir := l.Path(path.Dir(name)); {
		case err != nil || name == "." || RealPath(dir) != dir:
		case Within(name, l.Reports):
			ignored[name] = true
		case info.IsDir():
			questions = append(questions, name, name+anyFile)
		default:
			questions = append(questions, name)
		}
	}
	if len(questions) == 0 || !git.Exists(l.Root) {
		return ignored, nil
	}
	answers, err := git.Ignored(ctx, l.Root, questions)
	for _, name := range answers {
		ignored[strings.TrimSuffix(name, anyFile)] = true
	}
	return ignored, err
}

// matching returns the candidates that one entry takes. There must be some.
func (l *lister) matching(pattern string, excludes, candidates []string) (found []string, _ error) {
	exclusionOf := func(name string) string {
		if i := slices.IndexFunc(excludes, func(x string) bool { return Covers(x, name) }); i >= 0 {
			return excludes[i]
		}
		return ""
	}
	for _, module := range l.uninitialised {
		if (Covers(pattern, module) || mayHoldMatch(pattern, module)) && exclusionOf(module) == "" {
			return nil, fmt.Errorf("the submodule %s is not initialised; "+
				"run git submodule update --init, or leave it out with !%[1]s", module)
		}
	}
	var exclusion string
	for _, name := range candidates {
		if !Covers(pattern, name) {
			continue
		}
		if x := exclusionOf(name); x != "" {
			exclusion = x
		} else {
			found = append(found, name)
		}
	}
	switch {
	case len(found) > 0 || l.given.meet(pattern):
		return found, nil
	case exclusion != "":
		return nil, fmt.Errorf("all that %s matches is left out by !%s, "+
			"since an exclusion wins wherever it stands; narrow the exclusion", pattern, exclusion)
	case inRepository(pattern):
		return nil, fmt.Errorf("%s matches no file, %s", pattern, noRepository)
	}
	return nil, fmt.Errorf("%s matches no file; "+
		"fix the entry or, if git ignores the files, name their folder with no wildcard", pattern)
}

const noRepository = "since a copy never has .git; a gate that needs git cannot have inputs"

func inRepository(name string) bool { return slices.Contains(strings.Split(name, "/"), ".git") }

// checkLinks refuses a link that leads to something which the copy would lack.
// One that leads nowhere does so in the copy too.
func (l *lister) checkLinks(in Inputs) error {
	for _, name := range l.links {
		if !in.Has(name) {
			continue
		}
		target, err := l.linkTarget(name, name)
		if err != nil {
			return fmt.Errorf("%s cannot be read (%w)", name, Cause(err))
		}
		if filepath.IsAbs(target) || !filepath.IsLocal(path.Join(path.Dir(name), target)) {
			return fmt.Errorf("%s is a link to %s, outside the root; leave it out with !%[1]s", name, target)
		}
		end := RealPath(l.Path(name))
		if end != "" && !in.Has(l.Name(end)) && !in.HasBelow(l.Name(end)) && !l.given.meet(l.Name(end)) {
			return fmt.Errorf("%s is a link to %s, which is not among them; "+
				"add that, or leave the link out with !%[1]s", name, l.Name(end))
		}
	}
	return nil
}
