package cli

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/internal/github"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

const top = "../.."

func textOf(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(top, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// found returns what the first group of a pattern matches, each time. Finding nothing is a failure.
func found(t *testing.T, pattern, text string) []string {
	t.Helper()
	var all []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	if all == nil {
		t.Fatalf("nothing matches %s", pattern)
	}
	return all
}

func mentions(t *testing.T, page string, words ...string) {
	t.Helper()
	code := strings.Join(found(t, "`([^`\n]+)`", textOf(t, page)), " ")
	for _, word := range words {
		if !regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(word) + `($|[^\w-])`).MatchString(code) {
			t.Errorf("%s does not mention %s", page, word)
		}
	}
}

func pages(t *testing.T) []string {
	t.Helper()
	names := []string{"README.md", "CHANGELOG.md", "CONTRIBUTING.md", "examples/README.md"}
	paths, _ := filepath.Glob(filepath.Join(top, "docs", "*.md"))
	for _, path := range paths {
		names = append(names, "docs/"+filepath.Base(path))
	}
	return names
}

func TestTheActionTheCodeAndTheDocsAgree(t *testing.T) {
	var action struct {
		Inputs, Outputs map[string]yaml.Node
		Runs            struct {
			Post string `yaml:"post-entrypoint"`
		}
	}
	if err := yaml.Unmarshal([]byte(textOf(t, "action.yml")), &action); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "output")
	t.Setenv("GITHUB_OUTPUT", file)
	t.Setenv("GITHUB_STEP_SUMMARY", "")
	rec := record.New()
	rec.Conclude()
	github.New(io.Discard).Publish(rec, "reports")
	written, _ := os.ReadFile(file)
	outputs := append(found(t, `(?m)^([\w-]+)=`, string(written)), "matrix")

	_, manual, _ := strings.Cut(textOf(t, "docs/action.md"), "## Inputs")
	inputsTable, outputsTable, _ := strings.Cut(manual, "## Outputs")
	documented := func(table string) []string {
		return found(t, "`([^`]+)`", strings.Join(found(t, "(?m)^\\| (`[^|]+)", table), ""))
	}
	for _, lists := range [][3][]string{
		{slices.Collect(maps.Keys(action.Inputs)), inputNames(), documented(inputsTable)},
		{slices.Collect(maps.Keys(action.Outputs)), outputs, documented(outputsTable)},
	} {
		for _, other := range lists[1:] {
			want := slices.Sorted(slices.Values(lists[0]))
			if diff := cmp.Diff(want, slices.Sorted(slices.Values(other))); diff != "" {
				t.Errorf("action.yml differs from the code or the docs: %s", diff)
			}
		}
	}
	if filepath.Base(action.Runs.Post) != postName || !strings.Contains(textOf(t, "Dockerfile"), postName) {
		t.Errorf("the post step is %s, and the program knows it as %s", action.Runs.Post, postName)
	}
}

func TestTheDocsHaveEveryCommandAndFlag(t *testing.T) {
	for _, cmd := range new(app).root().Commands() {
		mentions(t, "docs/commands.md", cmd.Name())
		mentions(t, "docs/commands.md", found(t, `(?m)^ +(?:-\w, )?(--[\w-]+)`, cmd.UsageString())...)
		if cmd.Example == "" {
			t.Errorf("the help of %s has no example", cmd.Name())
		}
	}
}

func TestTheDocsHaveEveryKeyAndReason(t *testing.T) {
	ofNotes := testbed.Reasons(t, filepath.Join(top, "releasenotes"))
	mentions(t, "docs/release-notes.md", ofNotes...)
	mentions(t, "docs/verdicts.md", slices.DeleteFunc(testbed.Reasons(t, top), func(reason string) bool {
		return slices.Contains(ofNotes, reason)
	})...)
	for page, files := range map[string][]string{
		"docs/manifest.md":   {"manifest", "suites", "gate", "groups", "container", "image"},
		"docs/self-tests.md": {"selftest", "selftest_expect"},
	} {
		for _, file := range files {
			lists := found(t, `Keys += \[\]string\{([^}]+)\}`, textOf(t, "internal/manifest/"+file+".go"))
			mentions(t, page, found(t, `"(\w+)"`, strings.Join(lists, ""))...)
		}
	}
}

func TestTheDocsHaveEveryFieldOfTheRecord(t *testing.T) {
	var check func(string, reflect.Type)
	check = func(page string, typ reflect.Type) {
		switch {
		case typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Slice:
			check(page, typ.Elem())
		case typ == reflect.TypeFor[record.Record]() && page != "docs/record.md",
			typ == reflect.TypeFor[record.Issue]() && page != "docs/record.md":
		case typ.Kind() == reflect.Struct && typ != reflect.TypeFor[time.Time]() &&
			typ != reflect.TypeFor[releasenotes.Report]():
			for field := range typ.Fields() {
				if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "-" {
					check(page, field.Type)
					mentions(t, page, strings.Fields(name)...)
				}
			}
		}
	}
	check("docs/record.md", reflect.TypeFor[record.Record]())
	check("docs/self-tests.md", reflect.TypeFor[record.SelfTests]())
}

func TestTheDocsExamplesLoad(t *testing.T) {
	var all string
	for _, page := range pages(t) {
		all += textOf(t, page)
	}
	for _, example := range found(t, "(?s)```yaml\n((?:suites|groups|releases|on):.*?)```", all) {
		var workflow struct {
			Jobs map[string]struct {
				Steps []struct {
					Uses string
					With map[string]string
				}
			}
		}
		path := filepath.Join(t.TempDir(), "gatehouse.yaml")
		err := os.WriteFile(path, []byte(example), 0o644)
		if strings.HasPrefix(example, "on:") {
			err = yaml.Unmarshal([]byte(example), &workflow)
		} else if err == nil {
			_, err = manifest.Load(path, manifest.Options{})
		}
		if err != nil {
			t.Errorf("%v\n%s", err, example)
		}
		for _, job := range workflow.Jobs {
			for _, step := range job.Steps {
				for name := range step.With {
					if strings.HasPrefix(step.Uses, "gatehouse-ci/") && !slices.Contains(inputNames(), name) {
						t.Errorf("there is no input %s\n%s", name, example)
					}
				}
			}
		}
	}
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`\]\(([^:)#]*)(?:#([^)]+))?\)`)
	for _, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(textOf(t, page), ""), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(filepath.Join(top, target))
			heading := regexp.MustCompile("(?im)^#+ `?" + strings.ReplaceAll(match[2], "-", "[ ,-]+") + "`?$")
			if err != nil || match[2] != "" && !heading.MatchString(textOf(t, target)) {
				t.Errorf("%s: %s leads nowhere", page, match[0])
			}
		}
	}
}
