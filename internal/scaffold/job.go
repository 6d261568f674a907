package scaffold

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A job is what init reads of one job of a GitHub workflow.
type job struct {
	workflow, id string
	// runsOnChanges is set if pull requests or pushes to a branch start it, and scheduled if the clock does.
	runsOnChanges, runsOnPullRequests, scheduled bool
	tasks                                        []task

	Uses, If      string
	Environment   yaml.Node
	RunsOn        yaml.Node `yaml:"runs-on"`
	Container     yaml.Node
	Services, Env map[string]yaml.Node
	Strategy      struct{ Matrix yaml.Node }
	Defaults      runDefaults
	Steps         []step
}

type runDefaults struct {
	Run struct {
		Dir string `yaml:"working-directory"`
	}
}

type step struct {
	Uses, Run string
	Dir       string `yaml:"working-directory"`
	With      map[string]string
	Env       map[string]yaml.Node
}

// readJobs returns the jobs of a repository's workflows, and a note on each file that cannot be read.
func readJobs(top fs.FS) (jobs []*job, notes []string) {
	const folder = ".github/workflows"
	entries, _ := fs.ReadDir(top, folder) // most likely there is none
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if ext := path.Ext(name); ext != ".yml" && ext != ".yaml" {
			continue
		}
		found, err := readWorkflow(top, name)
		if err != nil {
			notes = append(notes, fmt.Sprintf("%s cannot be read, so nothing is taken from it: %v.", name, err))
		}
		jobs = append(jobs, found...)
	}
	return jobs, notes
}

func readWorkflow(top fs.FS, name string) (jobs []*job, err error) {
	content, err := fs.ReadFile(top, name)
	if err != nil {
		return nil, err
	}
	var workflow struct {
		On, Jobs yaml.Node
		Defaults runDefaults
	}
	if err := yaml.Unmarshal(content, &workflow); err != nil {
		return nil, err
	}
	on := &workflow.On
	for i := 0; i+1 < len(workflow.Jobs.Content); i += 2 {
		j := &job{workflow: name, id: workflow.Jobs.Content[i].Value}
		_ = workflow.Jobs.Content[i+1].Decode(j) // a value of another shape, such as an expression, stays empty
		j.runsOnChanges, j.scheduled = startsOnChange(on) && !onlyForReleases.MatchString(j.If), has(on, "schedule")
		j.runsOnPullRequests = has(on, pullRequestEvents...) && !onlyForPushes.MatchString(j.If)
		j.Defaults.Run.Dir = cmp.Or(j.Defaults.Run.Dir, workflow.Defaults.Run.Dir)
		j.tasks = j.readTasks(top)
		jobs = append(jobs, j)
	}
	return jobs, nil
}

var (
	onlyForReleases   = regexp.MustCompile(`^[^|!]*(?:refs/tags|== *'(?:release|tag)')[^|]*$`)
	onlyForPushes     = regexp.MustCompile(`refs/heads|ref_name *==|== *'push'|!= *'pull_request'`)
	pullRequestEvents = []string{"pull_request", "pull_request_target", "merge_group"}
)

func startsOnChange(on *yaml.Node) bool {
	push := child(on, "push")
	onlyTags := has(push, "tags") && !has(push, "branches", "branches-ignore")
	return has(on, pullRequestEvents...) || has(on, "workflow_call") || has(on, "push") && !onlyTags
}

// has reports whether a node is one of some words, or a list or a mapping that has one.
func has(node *yaml.Node, words ...string) bool {
	isOne := func(n *yaml.Node) bool { return slices.Contains(words, n.Value) }
	return isOne(node) || slices.ContainsFunc(node.Content, isOne)
}

// child returns the value of a key in a mapping, or an empty node.
func child(mapping *yaml.Node, key string) *yaml.Node {
	mapping = cmp.Or(mapping.Alias, mapping)
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if value := mapping.Content[i+1]; mapping.Content[i].Value == key {
			return cmp.Or(value.Alias, value)
		}
	}
	return new(yaml.Node)
}

var matrixValue = regexp.MustCompile(`\$\{\{\s*matrix\.([\w-]+)(?:\.([\w-]+))?\s*(?:\|\|[^}]*)?\}\}`)

// expand returns a text's distinct values in the cells of the job's matrix. A text that depends on anything else
// is returned as it is.
func (j *job) expand(text string) (texts []string) {
	m := matrixValue.FindStringSubmatch(text)
	if m == nil {
		return []string{text}
	}
	values := slices.Clone(child(&j.Strategy.Matrix, m[1]).Content)
	for _, cell := range child(&j.Strategy.Matrix, "include").Content {
		values = append(values, child(cell, m[1]))
	}
	for _, value := range values {
		if value = cmp.Or(value.Alias, value); m[2] != "" {
			value = child(value, m[2])
		}
		expanded := strings.Replace(text, m[0], value.Value, 1)
		if value.Value != "" && !slices.Contains(texts, expanded) {
			texts = append(texts, expanded)
		}
	}
	if len(texts) == 0 {
		return []string{text}
	}
	return texts
}

// versionsOf returns the versions of a language that the job sets up or runs in.
func (j *job) versionsOf(l *language) (versions []string) {
	for _, s := range j.Steps {
		if l.action != nil && l.action.MatchString(s.Uses) {
			for _, text := range j.expand(s.With[l.input]) {
				versions = append(versions, splitVersions(text)...)
			}
		}
	}
	for _, image := range j.expand(cmp.Or(j.Container.Value, child(&j.Container, "image").Value)) {
		if name, tag, ok := strings.Cut(image, ":"); ok && slices.Contains(l.images, name) {
			version, _, _ := strings.Cut(tag, "-")
			versions = append(versions, version)
		}
	}
	return versions
}

// splitVersions splits an input that has one version on each line.
func splitVersions(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

// unsupportedSetup returns the job's Windows and macOS runners and its services, which a gate from init lacks.
func (j *job) unsupportedSetup() (parts []string) {
	for _, system := range j.expand(j.RunsOn.Value) {
		if lower := strings.ToLower(system); strings.Contains(lower, "windows") || strings.Contains(lower, "macos") {
			parts = append(parts, system)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(j.Services)) {
		parts = append(parts, "the service "+name)
	}
	return parts
}

// variablesOf returns those that the job and the step set for a task, which a gate from init lacks.
func (j *job) variablesOf(t task) (parts []string) {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(j.Env)), slices.Sorted(maps.Keys(t.step.Env))) {
		if !harmlessVariable.MatchString(name) {
			parts = append(parts, "the variable "+name)
		}
	}
	return parts
}
