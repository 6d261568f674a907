package gates

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// artifacts gathers the files that a gate wants kept. It may be asked to more than once,
// since a retry can delete what the attempt before it left.
type artifacts struct {
	reader  evidence.Reader
	sources []evidence.Source
	before  evidence.Snapshot

	seen    map[workspace.File]bool
	matched map[string]bool // by source
	// paths names the kept files from the root, and kept by what the store calls them.
	paths, kept []string
	leftOut     []string
}

// watchArtifacts notes what is there already. All that the gate's steps write from now on is fresh.
func (r *gateRun) watchArtifacts() {
	sources := evidence.Sources(evidence.TestReports, r.gate.Artifacts)
	r.artifacts = artifacts{reader: r.work, sources: sources, before: r.snapshot(sources), seen: map[workspace.File]bool{}, matched: map[string]bool{}}
}

func (r *gateRun) keepArtifacts(from locate.Origin) {
	a := &r.artifacts
	for _, src := range a.sources {
		found := a.reader.Fresh(src, a.before, from)
		for _, u := range found.Unreadable {
			a.leftOut = appendNew(a.leftOut, fmt.Sprintf("%s (%s)", u.Path, u.Why))
		}
		for _, m := range found.Matches {
			if a.matched[src.Name] = true; a.seen[m.File] {
				continue
			}
			a.seen[m.File] = true
			if err := r.keepArtifact(m.Name); err != nil {
				a.leftOut = append(a.leftOut, fmt.Sprintf("%s (%v)", m.Name, workspace.Cause(err)))
			}
		}
	}
}

var errSecret = errors.New("it holds a secret")

// keepArtifact copies a file as it is. Masking could break it, so one that holds a secret is left out.
func (r *gateRun) keepArtifact(name string) error {
	a := &r.artifacts
	file, err := os.Open(a.reader.Path(name))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	secret, err := a.reader.Mask.Finds(io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return err
	}
	if secret || a.reader.Mask.String(name) != name {
		return errSecret
	}
	if kept := r.Store.KeepArtifact(r.gate.Name, name, info.Mode().Perm(), io.NewSectionReader(file, 0, info.Size())); kept != "" {
		a.paths, a.kept = append(a.paths, name), append(a.kept, kept)
	}
	return nil
}

func (a *artifacts) names() []string { return slices.Compact(slices.Sorted(slices.Values(a.kept))) }

func (a *artifacts) warnings() (list []string) {
	for _, src := range a.sources {
		if !a.matched[src.Name] {
			list = append(list, fmt.Sprintf("The entry %s of artifacts matches no file that this gate wrote.", src.Name))
		}
	}
	if len(a.leftOut) > 0 {
		list = append(list, fmt.Sprintf("Left out of the artifacts: %s.", textfmt.List(a.leftOut, 20, ", ")))
	}
	return list
}
