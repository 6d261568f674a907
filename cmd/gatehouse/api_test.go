package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// The Go API that is promised is what the examples use. testdata/api has a folder with those of each release,
// which is never edited. To add one, run this at the top of the repository:
//
//	git archive --prefix=cmd/gatehouse/testdata/api/TAG/ TAG '*/example_test.go' | tar -x
const releasedExamples = "testdata/api"

// reworded updates the messages that released examples expect, in old and new pairs. Wording is not promised.
var reworded = strings.NewReplacer("needs mending", "needs fixing")

func TestReleasedExamplesStillWork(t *testing.T) {
	testbed.Slow(t, "it builds programs")
	releases, err := os.ReadDir(releasedExamples)
	if err != nil || len(releases) == 0 {
		t.Fatalf("%s holds no release (%v)", releasedExamples, err)
	}
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) {
			out, err := testInModule(t, filepath.Join(releasedExamples, release.Name()), reworded)
			if err != nil || !strings.Contains(out, "--- PASS: Example") {
				t.Errorf("a program written for this release would break (%v):\n%s", err, out)
			}
		})
	}
}

func TestBrokenExamplesAreNoticed(t *testing.T) {
	testbed.Slow(t, "it builds programs")
	examples := filepath.Join(releasedExamples, "d1f0420", "gates", "report")
	for want, edit := range map[string]*strings.Replacer{
		"undefined: report.Removed": strings.NewReplacer("report.Combine", "report.Removed"),
		"--- FAIL: Example":         strings.NewReplacer("// Output:", "// Output: something else"),
	} {
		if out, err := testInModule(t, examples, edit); err == nil || !strings.Contains(out, want) {
			t.Errorf("got %v, want a failure with %q:\n%s", err, want, out)
		}
	}
}

// testInModule runs go test in another module, on an edited copy of a folder. It returns the output and the error.
func testInModule(t *testing.T, dir string, edit *strings.Replacer) (string, error) {
	t.Helper()
	module, files := newModule(t), os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(module.join(name), 0o755)
		}
		source, err := fs.ReadFile(files, name)
		module.write(name, edit.Replace(string(source)))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("go", "test", "-v", "-vet=off", "./...")
	cmd.Dir = module.path
	out, err := cmd.CombinedOutput()
	return string(out), err
}
