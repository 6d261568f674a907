package gates

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/store/passes"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// The limits on a gate's artifacts.
const (
	mostArtifacts     = 100_000
	mostArtifactBytes = 10 << 30
)

// artifacts gathers the files that a gate wants kept. It may be asked to more than once,
// since a retry can delete what the attempt before it left.
type artifacts struct {
	store   Store
	gate    string
	reader  evidence.Reader
	sources []evidence.Source
	before  evidence.Snapshot

	seen    map[workspace.File]bool
	matched map[string]bool // by source
	// files holds all that were given to the store, and kept the names of those that it could write.
	files         []passes.File
	kept, leftOut []string
	bytes         int64
	overLimit     string
}

func (r *run) newArtifacts(gate string) artifacts {
	return artifacts{
		store: r.Store, gate: gate, reader: r.reader, seen: map[workspace.File]bool{}, matched: map[string]bool{},
	}
}

// watch notes what is in a tree already. All that the gate's steps write from now on is fresh.
func (a *artifacts) watch(tree evidence.Reader, watcher *evidence.Watcher, patterns []string) {
	if a.reader, a.sources = tree, evidence.Sources(evidence.TestReports, patterns); len(a.sources) > 0 {
		a.before = watcher.Snapshot(a.sources)
	}
}

// collect keeps the fresh files that it has not kept yet or, if they are past a limit, none of them.
func (a *artifacts) collect(from locate.Origin) {
	var fresh []workspace.Match
	for _, src := range a.sources {
		found := a.reader.Fresh(src, a.before, from)
		for _, u := range found.Unreadable {
			a.leftOut = appendNew(a.leftOut, fmt.Sprintf("%s (%s)", u.Path, u.Why))
		}
		for _, m := range found.Matches {
			if a.matched[src.Name] = true; !a.seen[m.File] {
				a.seen[m.File], fresh, a.bytes = true, append(fresh, m), a.bytes+m.Version.Size
			}
		}
	}
	switch {
	case len(a.seen) > mostArtifacts:
		a.overLimit = fmt.Sprint(mostArtifacts, " files")
	case a.bytes > mostArtifactBytes:
		a.overLimit = fmt.Sprint(mostArtifactBytes>>30, " GiB")
	default:
		for _, m := range fresh {
			a.keep(a.fileOf(m))
		}
	}
}

// fileOf ends a file at the size that it was found with, so that what is checked for secrets is what is kept.
func (a *artifacts) fileOf(m workspace.Match) passes.File {
	return passes.File{Kind: passes.Artifact, Name: m.Name, Mode: m.Mode, Open: func() (io.ReadCloser, error) {
		file, err := os.Open(a.reader.Path(m.Name))
		return struct {
			io.Reader
			io.Closer
		}{io.LimitReader(file, m.Version.Size), file}, err
	}}
}

// keep gives a file to the store as it is. Masking could break it, so one that holds a secret is left out.
func (a *artifacts) keep(f passes.File) {
	err := f.Read(func(content io.Reader) error {
		secret, err := a.reader.Mask.Finds(content)
		if secret || a.reader.Mask.String(f.Name) != f.Name {
			return cmp.Or(err, errors.New("it holds a secret"))
		}
		return err
	})
	if err == nil {
		err = f.Read(func(content io.Reader) error {
			a.files, a.kept = append(a.files, f), append(a.kept, a.store.KeepArtifact(a.gate, f.Name, f.Mode, content))
			return nil
		})
	}
	if err != nil {
		a.leftOut = append(a.leftOut, fmt.Sprintf("%s (%v)", f.Name, workspace.Cause(err)))
	}
}

// addTo puts in the facts what was kept, and what was not.
func (a *artifacts) addTo(f *facts) {
	f.tooManyArtifacts = a.overLimit
	slices.Sort(a.kept)
	f.artifacts = slices.DeleteFunc(slices.Compact(a.kept), func(name string) bool { return name == "" })
	for _, src := range a.sources {
		if !a.matched[src.Name] {
			f.warn(unmatchedArtifact, src.Name)
		}
	}
	if a.overLimit != "" { // the gate may be red for another reason
		a.leftOut = append(a.leftOut, "all past the limit of "+a.overLimit)
	}
	f.warn(leftOutArtifacts, a.leftOut...)
}
