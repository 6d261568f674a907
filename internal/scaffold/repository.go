package scaffold

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A repository is what init knows beyond the files of a project's folder.
type repository struct {
	// root is the manifest's folder, from the top, and manifest is its name there.
	root, manifest string
	jobs           []*job
	hooks          []hook
	// links has the target of each tracked link. Both are paths from the root, and a target may leave it.
	links map[string]string
	// version is that of the latest tag, or a made-up one.
	version string
}

// A hook is one of pre-commit's.
type hook struct {
	ID, Files, Exclude string
	Args               []string
	Dependencies       []string `yaml:"additional_dependencies"`
}

var tagVersion = regexp.MustCompile(`\d+(?:\.\d+)+`)

// readRepository also returns a note on each workflow that cannot be read.
func readRepository(ctx context.Context, manifest string) (*repository, []string) {
	root := filepath.Dir(manifest)
	top := git.Top(root)
	below, _ := filepath.Rel(top, root)
	tag, _ := git.Run(ctx, root, "describe", "--tags", "--abbrev=0")
	r := &repository{
		root: path.Clean(filepath.ToSlash(below)), manifest: filepath.Base(manifest),
		hooks: readHooks(os.DirFS(top)), links: trackedLinks(ctx, root),
		version: cmp.Or(tagVersion.FindString(tag), "0.1.0"),
	}
	var notes []string
	r.jobs, notes = readJobs(os.DirFS(top))
	return r, notes
}

func readHooks(top fs.FS) (hooks []hook) {
	var config struct{ Repos []struct{ Hooks []hook } }
	content, _ := fs.ReadFile(top, ".pre-commit-config.yaml")
	_ = yaml.Unmarshal(content, &config) // of a broken file, pre-commit will complain
	for _, repo := range config.Repos {
		hooks = append(hooks, repo.Hooks...)
	}
	return hooks
}

func trackedLinks(ctx context.Context, root string) map[string]string {
	links := map[string]string{}
	entries, _ := git.Run(ctx, root, "ls-files", "--stage", "-z")
	for entry := range strings.SplitSeq(entries, "\x00") {
		if _, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "120000 ") {
			if links[name], _ = os.Readlink(filepath.Join(root, name)); !path.IsAbs(links[name]) {
				links[name] = path.Join(path.Dir(name), links[name])
			}
		}
	}
	return links
}

// hookCommands has the command of each hook whose id is not that. The hook for mypy checks far less than mypy does.
var hookCommands = map[string]string{
	"ruff": "ruff check", "ruff-check": "ruff check", "ruff-format": "ruff format", "go-fmt": "gofmt",
	"black-jupyter": "black", "mypy": "#",
}

func (h hook) command() task {
	return task{text: strings.TrimSpace(cmp.Or(hookCommands[h.ID], h.ID) + " " + textfmt.Quote(h.Args))}
}

// command returns the first that runs a toolchain in a folder, if any. It is sought in the workflows,
// in the scripts of package.json, and in pre-commit's hooks.
func (r *repository) command(t *toolchain, f *folder) task {
	var commands []task
	for _, j := range r.jobs {
		for _, task := range j.tasks {
			if j.runsOnChanges && task.dir == path.Join(r.root, f.Dir) {
				commands = append(commands, task)
			}
		}
	}
	commands = append(commands, f.packageFile().commands()...)
	for _, h := range r.hooks {
		if f.parent == nil {
			commands = append(commands, h.command())
		}
	}
	if i := slices.IndexFunc(commands, t.isRunBy); i >= 0 {
		return commands[i]
	}
	return task{}
}
