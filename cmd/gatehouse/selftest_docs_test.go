package main

import (
	"bytes"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/cli"
)

func TestTheSelfTestsInTheDocsDoAsTheySay(t *testing.T) {
	page, err := os.ReadFile("../../docs/self-tests.md")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GITHUB_ACTIONS", "")
	blocks := regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	for _, example := range []struct {
		manifest, prints string
		code             int
	}{
		{blocks[0][1], blocks[1][1], 1},
		{strings.Replace(blocks[0][1], " || true", "", 1), "Every gate was shown red.", 0},
		{blocks[2][1], "2 assertions held.", 0},
	} {
		t.Chdir(t.TempDir())
		err := errors.Join(
			os.WriteFile("gatehouse.yaml", []byte(example.manifest), 0o644),
			os.WriteFile("check.sh", nil, 0o644))
		if err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		code := cli.Main(t.Context(), []string{"gatehouse", "selftest"}, &out, &out)
		if code != example.code || !strings.Contains(out.String(), example.prints) {
			t.Errorf("exit code %d, want %d, and this in the output:\n%s\ngot:\n%s",
				code, example.code, example.prints, &out)
		}
	}
}
