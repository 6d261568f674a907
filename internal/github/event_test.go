package github

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/change"
)

func TestEvent(t *testing.T) {
	const pull = `{
		"pull_request": {"base": {"sha": "b", "ref": "stable"}, "head": {"sha": "h"}},
		"repository": {"default_branch": "main"}
	}`
	for _, tc := range []struct {
		name, payload string
		want          change.Event
	}{
		{"pull_request", pull, change.Event{
			Kind: change.PullRequest, Base: "b", Head: "h", Merge: "m", Branch: "stable", DefaultBranch: "main",
		}},
		{"pull_request_target", pull, change.Event{
			Kind: change.PullRequest, Base: "b", Head: "h", Target: "m", Branch: "stable", DefaultBranch: "main",
		}},
		{"pull_request", "not JSON", change.Event{Kind: change.PullRequest, Merge: "m", Branch: "target"}},
		{"merge_group", `{"merge_group": {"base_sha": "b"}}`, change.Event{Kind: change.MergeGroup, Base: "b"}},
		{"push", `{"before": "b", "ref": "refs/heads/a/b"}`, change.Event{Kind: change.Push, Base: "b", Branch: "a/b"}},
		{
			"push",
			`{"before": "0000000000000000000000000000000000000000", "ref": "refs/tags/main"}`,
			change.Event{Kind: change.NoChange},
		},
		{"schedule", `{"repository": {"default_branch": "trunk"}}`, change.Event{
			Kind: change.NoChange, DefaultBranch: "trunk",
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "event.json")
			if err := os.WriteFile(file, []byte(tc.payload), 0o644); err != nil {
				t.Fatal(err)
			}
			t.Setenv("GITHUB_ACTIONS", "true")
			t.Setenv("GITHUB_EVENT_NAME", tc.name)
			t.Setenv("GITHUB_EVENT_PATH", file)
			t.Setenv("GITHUB_SHA", "m")
			t.Setenv("GITHUB_REPOSITORY", "")
			t.Setenv("CI", "")
			t.Setenv("GITHUB_BASE_REF", "target")
			if got := Event(); got != tc.want {
				t.Errorf("got %+v, want %+v", got, tc.want)
			}
			t.Setenv("GITHUB_ACTIONS", "")
			if got := Event(); got != (change.Event{}) {
				t.Errorf("outside a workflow, got %+v", got)
			}
		})
	}
}
