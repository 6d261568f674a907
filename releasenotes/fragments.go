package releasenotes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// fragments is the files in which unreleased entries wait, as towncrier and changesets keep them.
type fragments struct {
	folder  string             // from the top of the repository; empty if there is none
	present map[string]bool    // the fragments in the working tree
	names   map[ticketKey]bool // what their names and texts name
}

// readFragments returns the zero value if there is no folder of fragments, and an error if the folder is invalid or
// cannot be read.
func readFragments(at location, setting string, tickets ticketSyntax) (fragments, error) {
	folder, err := fragmentsFolder(at, setting)
	if err != nil || folder == "" {
		return fragments{}, err
	}
	f := fragments{folder: folder, present: map[string]bool{}, names: map[ticketKey]bool{}}
	err = fs.WalkDir(os.DirFS(at.repo.top), folder, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !f.holds(file) {
			return err
		}
		content, err := os.ReadFile(filepath.Join(at.repo.top, file))
		if err != nil {
			return err
		}
		f.present[file] = true
		maps.Copy(f.names, tickets.named(decode(string(content)), nil))
		for _, key := range fragmentTickets(file, tickets) {
			f.names[key] = true
		}
		return nil
	})
	// git keeps no empty folder, so there may be none just after a release.
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fragments{}, fmt.Errorf("the fragments cannot be read: %w", err)
	}
	return f, nil
}

// fragmentsFolder returns the folder that is set, or else that of the nearest tool at or above the page, or "".
// It returns an error if the folder is not inside the repository, or a tool's settings cannot be parsed.
func fragmentsFolder(at location, setting string) (string, error) {
	if setting == NoFragments {
		return "", nil
	}
	var folder string
	if setting != "" {
		folder = path.Join(at.folder, setting)
	}
	for dir := at.page; folder == "" && dir != "."; {
		dir = path.Dir(dir)
		var err error
		if folder, err = toolFolder(os.DirFS(at.repo.top), dir); err != nil {
			return "", err
		}
	}
	if folder == "." || workspace.Within(folder, "..") {
		return "", fmt.Errorf(
			"the fragments are in %s, which is no folder inside the repository: correct the setting fragments", folder)
	}
	return folder, nil
}

const changesetsFolder = ".changeset"

// toolFolder returns the folder that towncrier or changesets is set up with in dir, or "". It returns an error if
// towncrier's settings cannot be parsed.
func toolFolder(repo fs.FS, dir string) (string, error) {
	for _, name := range []string{"towncrier.toml", "pyproject.toml"} {
		file := path.Join(dir, name)
		source, _ := fs.ReadFile(repo, file) // a file that cannot be read sets up nothing
		if !bytes.Contains(source, []byte("towncrier")) {
			continue
		}
		var settings struct {
			Tool struct {
				Towncrier *struct {
					Directory, Package string
					PackageDir         string `toml:"package_dir"`
				}
			}
		}
		if err := toml.Unmarshal(source, &settings); err != nil {
			return "", fmt.Errorf("towncrier's settings in %s cannot be read (%w): fix them, or set fragments",
				file, err)
		}
		if t := settings.Tool.Towncrier; t != nil {
			return path.Join(dir, cmp.Or(t.Directory, path.Join(t.PackageDir, t.Package, "newsfragments"))), nil
		}
	}
	if _, err := fs.Stat(repo, path.Join(dir, changesetsFolder, "config.json")); err == nil {
		return path.Join(dir, changesetsFolder), nil
	}
	return "", nil
}

// These files are kept among the fragments, and are no entries.
var notAFragment = regexp.MustCompile(`(?i)^(?:\..*|readme(?:\..*)?|_*(?:towncrier[-_])?template\..*|` +
	`.*\.(?:json|toml|ini|py|[cm]?js|ts|j2|jinja2?))$`)

// holds reports whether a file, present or not, is a fragment.
func (f fragments) holds(file string) bool {
	return f.folder != "" && workspace.Within(file, f.folder) && !notAFragment.MatchString(path.Base(file))
}

// addedBy reports whether one of the files is a new fragment that still exists.
func (f fragments) addedBy(files []changedFile) bool {
	for _, file := range files {
		if file.added && f.present[file.path] {
			return true
		}
	}
	return false
}

var (
	numberedFragment = regexp.MustCompile(`(?i)^(?:(?:gh|pr|issue)[-_]?)?0*(\d+)(?:$|[-_.])`)
	datedFragment    = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
)

// fragmentTickets reads the name of a fragment, such as 123.feature.rst, 123-totals.md or PROJ-7.fix.md.
func fragmentTickets(file string, tickets ticketSyntax) []ticketKey {
	name := path.Base(file)
	var keys []ticketKey
	if m := numberedFragment.FindStringSubmatch(name); m != nil && !datedFragment.MatchString(name) {
		keys = append(keys, ticketKey("#"+m[1]))
	}
	for _, t := range tickets.all(name) {
		keys = append(keys, t.key)
	}
	return keys
}

// suggestion says which file would be the entry for a ticket, which may be empty.
func (f fragments) suggestion(ticket string) string {
	if path.Base(f.folder) == changesetsFolder {
		return "a changeset in " + f.folder + "/"
	}
	if ticket == "" {
		return "a fragment in " + f.folder + "/"
	}
	return fmt.Sprintf("a fragment such as %s/%s.TYPE", f.folder, ticket[strings.LastIndex(ticket, "#")+1:])
}
