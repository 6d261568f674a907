// Package manifest turns gatehouse.yaml into a plan, or into a list of all that is wrong with it.
package manifest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/lockfile"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// The limits lie far above any manifest that a person wrote.
const (
	maxFileSize = 1 << 20
	// These two apply once aliases are followed and matrices expanded.
	maxValues = 500_000
	maxText   = 32 << 20
)

var fileNames = []string{"gatehouse.yaml", "gatehouse.yml"}

// FileNames lists the names under which a manifest is found.
func FileNames() []string { return fileNames }

// A Manifest is a checked gatehouse.yaml.
type Manifest struct {
	// Path is absolute, and empty if there is no file. Root is its folder, free of links.
	Path, Root         string
	SHA256, LockSHA256 string

	Plan *gates.Plan
	// Extras holds what the plan has no use for, by gate.
	Extras map[string]Extra
	// FirstGate is the gate whose selection empties the results folder.
	FirstGate string
	// Filtered is the results folder of exploratory runs.
	Filtered string
	Report   Report
	// Releases is nil if the release notes are not to be checked.
	Releases  *releasenotes.Config
	SelfTests []SelfTest
	// Change is nil if the manifest has no such section.
	Change *Change

	// Tags lists the images that a lock has to pin.
	Tags []container.Reference
	// Secrets names the variables whose values are masked.
	Secrets []string
	// Token is the caller's GitHub token, if any. It is masked too.
	Token string
	// Logins has the tokens and passwords in the checkout's git settings. They are masked too.
	Logins []string
	// Warnings are for the log.
	Warnings []string

	locked bool
}

// SecretValues returns the values to mask, as the environment has them.
func (m *Manifest) SecretValues() []string {
	values := make([]string, len(m.Secrets))
	for i, name := range m.Secrets {
		values[i] = os.Getenv(name)
	}
	if m.Token != "" {
		values = append(values, m.Token)
	}
	return append(values, m.Logins...)
}

// SecretsOf names the secrets that a run of some gates gives to a step or a service.
func (m *Manifest) SecretsOf(plan *gates.Plan) []string {
	commands := []gates.Command{m.Report.Render}
	for step, c := range Steps(plan.Spec()) {
		commands = append(commands, c)
		for _, s := range m.Extras[step.Gate].Services {
			commands = append(commands, s.Command)
		}
	}
	return slices.DeleteFunc(slices.Clone(m.Secrets), func(name string) bool {
		return !slices.ContainsFunc(commands, func(step gates.Command) bool {
			c, contained := step.(*command.Container)
			return contained && slices.Contains(c.Secrets, name)
		})
	})
}

// Reports returns the reports folder, from the root.
func (m *Manifest) Reports() string { return m.Plan.Spec().Reports }

// Extra is the rest of a gate.
type Extra struct {
	Announce string
	Services []command.Service
}

// Report configures the report step.
type Report struct {
	Merge       []string
	ParentSuite string
	Render      gates.Command
}

// Options says how strictly to load.
type Options struct {
	// Locked makes every unpinned image an error.
	Locked bool
	// IgnorePins is for commands that run no image: the lock is not read, and any tag will do.
	IgnorePins bool
	// Fixtures makes it an error if a file that a self-test reads is not there. No other command needs them.
	Fixtures bool
}

// ErrNotFound is wrapped by the error of [Find] when there is no manifest.
var ErrNotFound = errors.New("there is no gatehouse.yaml")

// Find looks for a manifest in dir and the folders above it.
func Find(dir string) (string, error) {
	for at := dir; ; at = filepath.Dir(at) {
		switch found := manifestsIn(at); {
		case len(found) > 1:
			return "", fmt.Errorf("%s has both %s; keep one", at, strings.Join(fileNames, " and "))
		case len(found) == 1:
			return filepath.Rel(dir, found[0])
		case at == filepath.Dir(at):
			return "", fmt.Errorf("%w in %s or above it; write one with gatehouse init, or name it with -f",
				ErrNotFound, dir)
		}
	}
}

func manifestsIn(dir string) []string {
	var found []string
	for _, name := range fileNames {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			found = append(found, filepath.Join(dir, name))
		}
	}
	return found
}

// Load reads the manifest at path, or the one in that folder. If its content is wrong, the error is an [Errors].
func Load(path string, opts Options) (*Manifest, error) {
	if found := manifestsIn(path); len(found) == 1 {
		path = found[0]
	}
	content, err := read(path)
	if err != nil {
		return nil, fmt.Errorf("the manifest is unreadable: %w", err)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	l, err := newLoader(filepath.Dir(absolute), opts)
	if err != nil {
		return nil, err
	}
	l.file = path
	l.m.Path, l.m.SHA256 = filepath.Join(l.m.Root, filepath.Base(path)), fmt.Sprintf("%x", sha256.Sum256(content))
	if !opts.IgnorePins {
		l.readLock(filepath.Join(filepath.Dir(path), lockfile.Name))
	}
	if document := l.parse(content); document != nil {
		l.top(l.root(document, ""))
	}
	return l.result()
}

func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileSize+1))
}

// A loader reads one manifest, and goes on after an error so that all are found together.
type loader struct {
	Options
	m    *Manifest
	file string
	errs Errors
	// seen holds every value that was read, so that the plan's errors can be given a position.
	seen map[place]value
	// values and text count what has been read. Past a limit, overLimit names it and nothing more is read.
	values, text int
	overLimit    string

	lock       *lockfile.Lock
	lockBroken bool
	unpinned   []string
	commands   map[string]*named
	reports    string
	names      gateNames
}

func newLoader(dir string, opts Options) (*loader, error) {
	root, err := filepath.EvalSymlinks(dir)
	m := &Manifest{Root: root, Extras: map[string]Extra{}, Filtered: defaultFiltered, locked: opts.Locked}
	return &loader{
		Options: opts, m: m, seen: map[place]value{}, commands: map[string]*named{},
		names: gateNames{meaning: map[string][]string{}, matrixKeys: map[string]bool{}},
	}, err
}

// spend counts values and bytes of text against the limits, and reports whether they are still kept.
func (l *loader) spend(values, text int) bool {
	l.values, l.text = l.values+values, l.text+text
	switch {
	case l.overLimit != "":
	case l.values > maxValues:
		l.overLimit = fmt.Sprintf("%d values", maxValues)
	case l.text > maxText:
		l.overLimit = fmt.Sprintf("%d MiB of text", maxText>>20)
	}
	return l.overLimit == ""
}

func (l *loader) result() (*Manifest, error) {
	if l.overLimit != "" {
		message := "its matrices and aliases expand to more than " + l.overLimit
		return nil, Errors{{File: l.file, Line: 1, Column: 1, Message: message}}
	}
	if len(l.errs) > 0 {
		return nil, l.errs.sorted()
	}
	l.warnOfLostFiles()
	if len(l.unpinned) > 0 {
		l.warn("Not pinned, so the next run may get another image: %s. Run gatehouse pin.",
			strings.Join(l.unpinned, ", "))
	}
	return l.m, nil
}

func (l *loader) warn(format string, args ...any) {
	l.m.Warnings = append(l.m.Warnings, fmt.Sprintf(format, args...))
}

var topKeys = []string{"suites", "releases", "change", "groups", "selftests"}

func (l *loader) top(v value) {
	top := v.mapping()
	judgesChange := hasChange(top)
	var unknown []string
	for _, key := range top.keys {
		if !slices.Contains(topKeys, key.Value) && !strings.HasPrefix(key.Value, "x-") ||
			key.Value == "change" && !judgesChange {
			unknown = append(unknown, key.Value)
		}
	}
	ignored := ""
	if len(unknown) > 0 {
		ignored = "; unknown sections: " + strings.Join(unknown, ", ")
		l.warn("These sections are unknown, and are ignored: %s.", strings.Join(unknown, ", "))
	}
	if v.is(yaml.MappingNode) && !top.has("suites") && !top.has("releases") {
		v.errorf("has neither suites nor releases, so there is nothing to check%s", ignored)
	}
	l.groups(top.get("groups"))
	declared := l.suites(top.get("suites"))
	l.checkGateCommands()
	l.releases(top.get("releases"))
	if judgesChange {
		l.change(top.get("change"))
	}
	l.selfTests(top.get("selftests"), declared)
}
