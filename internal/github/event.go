package github

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/change"
)

// Event returns what the workflow's event says of the change. Outside a workflow it is zero.
func Event() change.Event {
	if !Active() {
		return change.Event{}
	}
	type tip struct{ SHA, Ref string }
	var payload struct {
		Before, Ref string
		PullRequest *struct{ Base, Head tip } `json:"pull_request"`
		MergeGroup  struct {
			Base string `json:"base_sha"`
		} `json:"merge_group"`
		Repository struct {
			DefaultBranch string `json:"default_branch"`
		}
	}
	// Without a payload, a pull request is still one: its base is then sought by branch, and is red if it is not found.
	content, _ := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH"))
	_ = json.Unmarshal(content, &payload)

	event := change.Event{DefaultBranch: payload.Repository.DefaultBranch}
	switch name := os.Getenv("GITHUB_EVENT_NAME"); {
	case payload.PullRequest != nil || strings.HasPrefix(name, "pull_request"):
		event.Kind, event.Branch = change.PullRequest, os.Getenv("GITHUB_BASE_REF")
		if pr := payload.PullRequest; pr != nil {
			event.Base, event.Head, event.Branch = pr.Base.SHA, pr.Head.SHA, cmp.Or(pr.Base.Ref, event.Branch)
		}
		if name == "pull_request" { // for pull_request_target, GITHUB_SHA is the tip of the base
			event.Merge = os.Getenv("GITHUB_SHA")
		}
	case name == "merge_group":
		event.Kind, event.Base = change.MergeGroup, payload.MergeGroup.Base
	case name == "push":
		event.Kind = change.Push
		if branch, ok := strings.CutPrefix(cmp.Or(payload.Ref, os.Getenv("GITHUB_REF")), "refs/heads/"); ok {
			event.Branch = branch
		}
		if strings.Trim(payload.Before, "0") != "" {
			event.Base = payload.Before
		}
	}
	return event
}
