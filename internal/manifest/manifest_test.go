package manifest_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/render/plan"
)

var update = flag.Bool("update", false, "rewrite the expected errors")

// Each NAME.yaml has the errors in NAME.txt.
func TestErrors(t *testing.T) {
	t.Chdir("testdata/errors")
	paths, _ := filepath.Glob("*.yaml")
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			_, err := manifest.Load(path, manifest.Options{})
			errs, ok := errors.AsType[manifest.Errors](err)
			if !ok {
				t.Fatalf("got %v, want errors", err)
			}
			golden := strings.TrimSuffix(path, ".yaml") + ".txt"
			if *update {
				_ = os.WriteFile(golden, []byte(errs.Error()+"\n"), 0o644)
			}
			want, _ := os.ReadFile(golden)
			if diff := cmp.Diff(string(want), errs.Error()+"\n"); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func loadText(t testing.TB, files map[string]string, opts manifest.Options) (*manifest.Manifest, error) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "mön projet")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return manifest.Load(dir, opts)
}

const cleanManifest = `suites:
  gates:
    - name: unit
      preamble: {run: make, network: bridge, env: {HOOK: "1"}}
      command:
        image: python:3.10
        network: none
        env: {VERSION: "3.10", ANSWER: "yes", ZIP: "007"}
        pass_env: [TZ]
        run: |
          one
          two
      results_from: ["résultats des tests"]
      timeout: 5m
`

func TestAsPeopleSaveIt(t *testing.T) {
	planOf := func(t *testing.T, text string) string {
		m, err := loadText(t, map[string]string{"gatehouse.yml": text}, manifest.Options{})
		if err != nil {
			t.Fatal(err)
		}
		selection, _ := pipeline.Select(pipeline.Request{Manifest: m})
		g := m.Plan.Spec().Gates[0]
		preamble, runner := g.Preamble.(*command.Container), g.Command.(*command.Container)
		described, err := plan.Of(t.Context(), selection)
		return fmt.Sprint(described, err, preamble.Env, runner.Env)
	}
	want := planOf(t, cleanManifest)
	if !strings.Contains(want, "map[ANSWER:yes HOOK:1 VERSION:3.10 ZIP:007] map[ANSWER:yes VERSION:3.10 ZIP:007]") {
		t.Fatalf("the hook does not add to the gate's variables: %s", want)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanManifest)
	for name, text := range map[string]string{
		"CRLF":              strings.ReplaceAll(cleanManifest, "\n", "\r\n"),
		"a byte-order mark": "\ufeff" + cleanManifest,
		"two such marks":    "\ufeff\ufeff" + "x-first: 1\n" + cleanManifest,
		"CR alone":          strings.ReplaceAll(cleanManifest, "\n", "\r"),
		"tabs after keys":   strings.ReplaceAll(cleanManifest, ": ", ":\t"),
		"UTF-16":            wide,
		"no quotes":         strings.ReplaceAll(cleanManifest, `"`, ""),
		"no lists":          strings.NewReplacer("[", "", "]", "").Replace(cleanManifest),
		"other units":       strings.ReplaceAll(cleanManifest, "5m", "300 s"),

		"comments": "---\n# what\n" + strings.ReplaceAll(cleanManifest, "none\n", "none   # why\n\n") + "---\n",
		"merge keys": "x-a: &a {network: host, image: python:3.10}\nx-b: &b {image: other:1}\n" +
			strings.Replace(cleanManifest, "image: python:3.10", "<<: [*a, *b]", 1),
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(want, planOf(t, text)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAMistakeIsNamedWhereItIs(t *testing.T) {
	for _, tc := range []struct{ old, mistake, want string }{
		{"name: unit", "name:\u00a0unit", "3:12: has U+00A0"},
		{"network: none", "network\u00a0: none", "7:9: has U+00A0"},
		{"[TZ]", "[TZ,\u00a0LANG]", "9:23: has U+00A0"},
		{"5m\n", "5m\n\u200breleases: {page: CHANGELOG.md}\n", "15:1: has U+200B"},
		{`"3.10"`, "“3.10”", "8:24: has curly quotes"},
		{"- name", "– name", "3:5: this entry starts with a typographic dash"},
		{"network: none", "network：none", "7:16: this key ends in a full-width colon"},
		{"network: none", "network:none", "7:16: this key needs a space"},
		{"suites:", "```yaml\nsuites:", "1:1: this line is a Markdown code fence"},
		{"suites:", "~~~\n\nsuites:", "1:1: this line is a Markdown code fence"},
		{"      timeout", "<<<<<<< HEAD\n      timeout", "14:1: this line marks a merge conflict"},
		{"two\n      results_from", "\ttwo\n\tresults_from", "13:1: this line is indented with a tab"},
		{"      timeout", "     timeout", "14:6: this line does not fit the lines above it"},
		{`"1"}}`, `"1"}`, "4:17: a bracket, brace or quote is not closed"},
		{`["résultats des tests"]`, "**/junit.xml", "13:21: this value starts with a sign"},
		{"résultats des", `out\unit`, "13:26: a backslash in double quotes"},
		{"é", "\xe9", "13:24: is not UTF-8 here"},
		{"suites", "s\x00uites", "1:2: has NUL bytes"},
		{`"3.10"`, "${{ matrix.python }}", "8:24: holds ${{"},
		{"python:3.10", "*python", "6:1: is not valid YAML: unknown anchor 'python'"},
		{"5m", "300", `14:16: suites.gates[0].timeout: "300" is not a time above zero with its unit`},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll(strings.Replace(cleanManifest, tc.old, tc.mistake, 1), "\n", lineEnd)
			_, err := loadText(t, map[string]string{"gatehouse.yaml": text}, manifest.Options{})
			if !strings.Contains(fmt.Sprint(err), "gatehouse.yaml:"+tc.want) {
				t.Errorf("with %q and %q: got %v, want %s", tc.mistake, lineEnd, err, tc.want)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	bomb := "x-0: &m0 {a: b}\n"
	for i := 1; i < 15; i++ {
		bomb += fmt.Sprintf("x-%d: &m%d {<<: [%s]}\n", i, i, strings.Repeat(fmt.Sprintf("*m%d,", i-1), 9))
	}
	long := "x-long: &long " + strings.Repeat("a", 1<<19) + "\n"
	gate := func(rest string) string { return long + "suites: {gates: [{name: unit, " + rest + "}]}" }
	for _, text := range []string{
		gate("command: {image: 'a:1', network: none, argv: [" + strings.Repeat("*long,", 100) + "]}"),
		gate("matrix: [{name: a, v: *long}], impl: '" + strings.Repeat("${{matrix.v}}", 30_000) + "'"),
		gate("impl: *long, matrix: {v: [" + numbers(256) + "]}"),
	} {
		_, err := loadText(t, map[string]string{"gatehouse.yaml": text}, manifest.Options{})
		if !strings.HasSuffix(fmt.Sprint(err), "expand to more than 32 MiB of text") {
			t.Errorf("got %.200v", err)
		}
	}
	for want, text := range map[string]string{
		"larger than 1 MiB":           cleanManifest + strings.Repeat("#\n", 1<<19),
		"aliases expand to more than": bomb + "suites: *m14\n",
	} {
		_, err := loadText(t, map[string]string{"gatehouse.yaml": text}, manifest.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPins(t *testing.T) {
	digest := "sha256:" + strings.Repeat("ab", 32)
	lock := "version: 1\r\nimages:\r\n  \"tool:latest\":\r\n    digest: " + digest + "\r\n"
	for _, tc := range []struct {
		image, lock string
		locked      bool
		want        string // in the error, the warning or the reference that runs
	}{
		{image: "tool:1", want: "Run gatehouse pin"},
		{image: "tool", want: "names no version"},
		{image: "tool:latest", want: "names no version"},
		{image: "tool:1", locked: true, want: "--locked allows no such image"},
		{image: "tool@" + digest, locked: true, want: "runs tool@" + digest},
		{image: "docker.io/library/tool", lock: lock, locked: true, want: "runs tool:latest@" + digest},
		{image: "tool:1", lock: lock, want: "tool:1 is not in gatehouse.lock"},
		{image: "tool:1", lock: "version: 2\nimages: []\n", want: "update gatehouse"},
		{image: "tool:1", lock: lock + "<<<<<<< HEAD\n", want: "merge conflict"},
		{image: "tool", lock: strings.Replace(lock, "abab", "", 1), want: "is unreadable"},
	} {
		files := map[string]string{"gatehouse.yaml": strings.Replace(cleanManifest, "python:3.10", tc.image, 1)}
		if tc.lock != "" {
			files["gatehouse.lock"] = tc.lock
		}
		m, err := loadText(t, files, manifest.Options{Locked: tc.locked})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(m.Warnings, " runs ", m.Plan.Spec().Gates[0].Command.(*command.Container).Image)
		}
		if !strings.Contains(got, tc.want) {
			t.Errorf("%+v: got %s", tc, got)
		}
	}
}

// numbers returns "1,2,3" for 3.
func numbers(n int) string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprint(i + 1)
	}
	return strings.Join(list, ",")
}
