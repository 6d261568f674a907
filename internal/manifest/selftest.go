package manifest

import (
	"cmp"
	"iter"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

var (
	selfTestKeys = []string{"id", "product", "mocks", "expect"}
	productKeys  = []string{"dir", "files", "remove"}
	fileKeys     = []string{"name", "text", "src", "executable"}
	mockKeys     = []string{"step", "rc", "files", "stdout"}

	selfTestID = regexp.MustCompile(`^[A-Za-z_][\w.-]{0,92}$`)
)

// A SelfTest breaks a copy of the product on purpose, and says what the gates must make of it.
type SelfTest struct {
	ID      string
	Line    int
	Product Product
	Mocks   map[Step]Mock
	Expect  []Expectation
}

// Answers names the files and folders that hold the self-test's mock payloads and expected contents.
func (t SelfTest) Answers() []string {
	var sources []string
	for _, mock := range t.Mocks {
		for _, f := range mock.Files {
			sources = append(sources, f.Src)
		}
	}
	for _, e := range t.Expect {
		for _, f := range e.Files {
			sources = append(sources, f.Src)
		}
	}
	return slices.DeleteFunc(sources, func(src string) bool { return src == "" })
}

// A Product is the folder Dir, less Remove, with Files put in.
type Product struct {
	Dir    string
	Remove []string
	Files  []File
}

// A File is to be written at Name: the file or folder at Src if that is set, and otherwise Text.
type File struct {
	Name, Text, Src string
	Executable      bool
}

// A Step is one of a gate's commands. The section's own precondition has no Gate.
type Step struct {
	Gate string
	Role gates.Role
}

// sectionName stands where a gate's name would, in the name of the section's own precondition.
const sectionName = "suites"

var stepSuffixes = map[gates.Role]string{
	gates.RolePrecondition: ".precondition", gates.RolePreamble: ".preamble", gates.RoleDiscovery: ".discover",
}

// String names the step as a mock does.
func (s Step) String() string {
	return cmp.Or(s.Gate, sectionName) + stepSuffixes[s.Role]
}

// A Mock is what a step is to be taken to have done.
type Mock struct {
	RC     int
	Stdout string
	Files  []File
}

func (l *loader) selfTests(v value, spec gates.Spec) {
	if !v.present() {
		return
	}
	steps := choicesOf(spec)
	for _, item := range v.items() {
		m := item.fields(selfTestKeys...)
		id := m.require("id", "name the self-test after what it shows")
		t := SelfTest{Line: item.at.Line}
		t.ID = parsed(id, "an id: a letter or _, then letters, digits, _, . and -, 93 at most",
			func(text string) (string, bool) { return text, selfTestID.MatchString(text) })
		i := slices.IndexFunc(l.m.SelfTests, func(other SelfTest) bool { return other.ID == t.ID })
		if i >= 0 && t.ID != "" {
			id.errorf("%q is already the id of the self-test on line %d", t.ID, l.m.SelfTests[i].Line)
		}
		t.Product, t.Mocks = l.product(m.get("product")), l.mocks(m.get("mocks"), steps)
		t.Expect = l.expectations(m.require("expect", "a self-test that expects nothing checks nothing"), steps)
		l.m.SelfTests = append(l.m.SelfTests, t)
	}
}

// Steps yields the steps that a plan has, with their commands, in the order in which they run.
func Steps(spec gates.Spec) iter.Seq2[Step, gates.Command] {
	return func(yield func(Step, gates.Command) bool) {
		hook := func(gate string, role gates.Role, c gates.Command) bool {
			return c == nil || yield(Step{gate, role}, c)
		}
		more := hook("", gates.RolePrecondition, spec.Precondition)
		for _, g := range spec.Gates {
			more = more && hook(g.Name, gates.RolePrecondition, g.Precondition) &&
				hook(g.Name, gates.RolePreamble, g.Preamble) &&
				(g.Split == nil || hook(g.Name, gates.RoleDiscovery, g.Split.Discover)) &&
				yield(Step{g.Name, gates.RoleRunner}, g.Command)
		}
	}
}

// Caches returns those that the steps of a plan use.
func Caches(spec gates.Spec) (caches []command.Cache) {
	for _, step := range Steps(spec) {
		if c, contained := step.(*command.Container); contained {
			caches = append(caches, c.Caches...)
		}
	}
	return caches
}

// A Reach says where the steps of a plan run.
type Reach struct{ OnHost, InContainer bool }

// ReachOf returns where the steps of a plan run that have no mock.
func ReachOf(plan *gates.Plan, mocks map[Step]Mock) (r Reach) {
	for step, c := range Steps(plan.Spec()) {
		if _, mocked := mocks[step]; !mocked {
			_, contained := c.(*command.Container)
			r = Reach{r.OnHost || !contained, r.InContainer || contained}
		}
	}
	return r
}

// A choice is a step that a self-test can name.
type choice struct {
	Step
	// written is the gate's name in the manifest, which stands for all the cells of a matrix.
	written string
}

func choicesOf(spec gates.Spec) []choice {
	written := map[string]string{"": sectionName}
	for _, g := range spec.Gates {
		written[g.Name] = writtenName(g)
	}
	var choices []choice
	for step := range Steps(spec) {
		choices = append(choices, choice{step, written[step.Gate]})
	}
	return choices
}

// matches reports whether a pattern names the step.
// What follows its last dot names a hook, so * never reaches past a gate's name.
func (c choice) matches(pattern string) bool {
	if suffix := stepSuffixes[c.Role]; suffix != "" {
		hook := path.Ext(pattern)
		if !wildcard(hook, suffix) {
			return false
		}
		pattern = strings.TrimSuffix(pattern, hook)
	}
	return wildcard(pattern, c.written) || c.Gate != "" && wildcard(pattern, c.Gate)
}

// wildcard matches a name with a pattern in which only * is special.
func wildcard(pattern, name string) bool {
	return !strings.ContainsAny(pattern, `?[{\`) && doublestar.MatchUnvalidated(pattern, name)
}

// steps returns those of the choices that a pattern names.
func (v value) steps(choices []choice) []Step {
	pattern := v.text()
	if pattern == "" || !v.l.spend(len(choices)/8, 0) {
		return nil
	}
	var matched []Step
	for _, c := range choices {
		if c.matches(pattern) {
			matched = append(matched, c.Step)
		}
	}
	if len(matched) == 0 {
		var names []string
		listed := map[string]bool{}
		for _, c := range choices {
			if name := c.written + stepSuffixes[c.Role]; !listed[name] {
				names, listed[name] = append(names, name), true
			}
		}
		v.errorf("%q matches nothing; the steps here are: %s", pattern, strings.Join(names, ", "))
	}
	return matched
}

func (l *loader) product(v value) Product {
	m := v.fields(productKeys...)
	p := Product{Dir: ".", Files: l.files(m.get("files")), Remove: each(m.get("remove").several(), value.inCopy)}
	if dir := m.get("dir"); dir.present() {
		if p.Dir = dir.source(); l.isKind(p.Dir, false) {
			dir.errorf("%q is a file, where a folder belongs", p.Dir)
		}
	}
	return p
}

func (l *loader) mocks(v value, steps []choice) map[Step]Mock {
	mocks, lines := map[Step]Mock{}, map[Step]int{}
	for _, item := range v.items() {
		m := item.fields(mockKeys...)
		mock := Mock{Files: l.files(m.get("files"))}
		mock.Stdout, _ = m.get("stdout").written()
		mock.RC = parsed(m.get("rc"), "an exit code from 0 to 255", func(text string) (int, bool) {
			rc, err := strconv.ParseUint(text, 10, 8)
			return int(rc), err == nil
		})
		pattern := m.require("step", "name the gate, or the hook of a gate, that the mock replaces")
		for _, step := range pattern.steps(steps) {
			if line, taken := lines[step]; taken {
				pattern.errorf("overlaps the mock on line %d: both match %s", line, step)
				break
			}
			mocks[step], lines[step] = mock, item.at.Line
		}
	}
	return mocks
}

func (l *loader) files(v value) []File {
	var files []File
	for _, item := range v.items() {
		m := item.fields(fileKeys...)
		name := m.require("name", "say where the file goes")
		f := File{Name: name.inCopy(), Src: m.get("src").source(), Executable: m.get("executable").boolean()}
		f.Text, _ = m.get("text").written()
		if m.has("text") == m.has("src") && m.is(yaml.MappingNode) {
			m.errorf("needs exactly one of text and src")
		}
		if f.Name != "" && slices.ContainsFunc(files, func(other File) bool { return other.Name == f.Name }) {
			name.errorf("%q is in this list twice", f.Name)
		}
		files = append(files, f)
	}
	return files
}

// inCopy returns a path at which a self-test may change its copy of the product.
func (v value) inCopy() string {
	name := v.local()
	switch name {
	case ".":
		v.errorf("is the root itself; name a file or folder in it, or start from another folder with dir")
	case filepath.Base(v.l.m.Path):
		v.errorf("would have no effect, since a self-test runs the gates as this manifest declares them")
	}
	return name
}

// source returns the path of a file or folder that a self-test reads from the real tree.
func (v value) source() string {
	name := v.local()
	if full := filepath.Join(v.l.m.Root, name); name != "" && v.l.Fixtures {
		if _, err := os.Stat(full); err != nil {
			v.errorf("there is no %s in the root", name)
		} else if !workspace.Inside(v.l.m.Root, full) {
			v.errorf("%q is a link out of the root", name)
		}
	}
	return name
}

// isKind reports whether a source is known to be a folder, or known not to be one.
func (l *loader) isKind(source string, folder bool) bool {
	info, err := os.Stat(filepath.Join(l.m.Root, source))
	return source != "" && err == nil && info.IsDir() == folder
}
