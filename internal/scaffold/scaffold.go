// Package scaffold drafts a manifest and a workflow that fit a repository.
//
// A toolchain, a linter or a formatter is a row in toolchains.go, which says how to recognise it in a folder
// and in a workflow, and a file in templates, which says what its gate does.
package scaffold

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// A Draft is what was found in a root, and the files that follow from it.
type Draft struct {
	// Projects holds those with tests, and then the rest. If none has tests, the manifest has a gate for the user
	// to fill in.
	Projects []Project
	// Change is nil unless a project's code can be told from its tests.
	Change *Change
	// Releases is nil unless there is a page of release notes.
	Releases *releasenotes.Config
	// LeftOut lists the checks of the repository's workflows that no gate does, or does in whole.
	LeftOut []LeftOut
	// Notes tell of what was seen and got no gate, or is not honoured by its gate.
	Notes []string
	// Files holds the manifest, and then any Dockerfiles that its gates build.
	Files []File
}

// A File is one to write.
type File struct {
	Path    string
	content []byte
}

// Manifest drafts the manifest at path from what its folder holds, and from the repository's workflows and history.
// It returns an error if the folder cannot be listed, or a template fails.
func Manifest(ctx context.Context, path string) (*Draft, error) {
	root := filepath.Dir(path)
	top, err := scan(os.DirFS(root))
	if err != nil {
		return nil, err
	}
	d := new(Draft)
	repo, unread := readRepository(ctx, path)
	d.Projects, d.Notes = recognise(top, repo)
	d.Notes = append(d.Notes, unread...)
	d.matchWorkflows(repo)
	for _, p := range d.Projects {
		d.Notes = append(d.Notes, p.differences()...)
	}
	d.chooseInputs()
	d.Change = changeOf(d.Projects)
	d.inferReleases(ctx, root, top)
	content, err := render("manifest.yaml", d)
	if err != nil {
		return nil, err
	}
	d.Files = []File{{path, content}}
	for _, p := range d.Projects {
		if p.Builds() {
			if content, err = render(p.kind.template+".Dockerfile", p); err != nil {
				return nil, err
			}
			d.Files = append(d.Files, File{filepath.Join(root, p.BuildContext(), "Dockerfile"), content})
		}
	}
	return d, nil
}

// HasTests reports whether any gate runs tests.
func (d *Draft) HasTests() bool { return len(d.Projects) > 0 && d.Projects[0].RunsTests() }

// Create writes the file, and reports whether it did. Whatever already has its name is left alone.
func (f File) Create() (bool, error) {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o755); err != nil {
		return false, err
	}
	file, err := os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	_, err = file.Write(f.content)
	if err = errors.Join(err, file.Close()); err != nil {
		return false, errors.Join(err, os.Remove(f.Path)) // or the next try would keep half a file
	}
	return true, nil
}
