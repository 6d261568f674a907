package github

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/change"
)

// An eventPayload holds the fields that gatehouse reads from the file at GITHUB_EVENT_PATH.
type eventPayload struct {
	// Before and Ref are set for a push.
	Before string `json:"before"`
	Ref    string `json:"ref"`
	// PullRequest is nil unless the event is about one.
	PullRequest *struct {
		Number int       `json:"number"`
		Merged bool      `json:"merged"`
		Base   branchTip `json:"base"`
		Head   branchTip `json:"head"`
	} `json:"pull_request"`
	MergeGroup struct {
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
	// WorkflowRun is the run whose end started this one.
	WorkflowRun struct {
		ID           int64               `json:"id"`
		HeadSHA      string              `json:"head_sha"`
		PullRequests []listedPullRequest `json:"pull_requests"`
	} `json:"workflow_run"`
	Repository struct {
		ID            int64  `json:"id"`
		DefaultBranch string `json:"default_branch"`
	} `json:"repository"`
}

// A listedPullRequest is one whose head is a workflow run's branch. It may have been opened in any repository.
type listedPullRequest struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	Base   struct {
		Repo struct {
			ID int64 `json:"id"`
		} `json:"repo"`
	} `json:"base"`
}

type branchTip struct {
	SHA string `json:"sha"`
	Ref string `json:"ref"`
}

// readEvent returns the payload of the workflow's event. It is zero if the file is missing or is not JSON.
func readEvent() (payload eventPayload) {
	content, _ := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH"))
	_ = json.Unmarshal(content, &payload)
	return payload
}

// PullRequest returns the number of the pull request that the event is about, or 0.
func PullRequest() int {
	if pr := readEvent().PullRequest; pr != nil {
		return pr.Number
	}
	return 0
}

// Event returns what the workflow's event says of the change.
// Outside a workflow it says only whether this is CI.
func Event() change.Event {
	ci := !slices.Contains([]string{"", "0", "false"}, strings.ToLower(os.Getenv("CI")))
	if !Active() {
		return change.Event{CI: ci}
	}
	payload := readEvent()
	event := change.Event{
		Kind: change.NoChange, CI: ci,
		DefaultBranch: payload.Repository.DefaultBranch, Repository: os.Getenv("GITHUB_REPOSITORY"),
	}
	switch name := os.Getenv("GITHUB_EVENT_NAME"); {
	// Without a payload, the base of a pull request is looked up by its branch.
	case payload.PullRequest != nil || strings.HasPrefix(name, "pull_request"):
		event.Kind, event.Branch = change.PullRequest, os.Getenv("GITHUB_BASE_REF")
		if pr := payload.PullRequest; pr != nil {
			event.Base, event.Head, event.Branch = pr.Base.SHA, pr.Head.SHA, cmp.Or(pr.Base.Ref, event.Branch)
			event.Merged = pr.Merged
		}
		if name == "pull_request_target" {
			event.Target = os.Getenv("GITHUB_SHA")
		} else {
			event.Merge = os.Getenv("GITHUB_SHA")
		}
	case name == "merge_group":
		event.Kind, event.Base = change.MergeGroup, payload.MergeGroup.BaseSHA
	case name == "push":
		ref := cmp.Or(payload.Ref, os.Getenv("GITHUB_REF"))
		if strings.HasPrefix(ref, "refs/tags/") {
			break
		}
		event.Kind, event.Branch = change.Push, strings.TrimPrefix(ref, "refs/heads/")
		if strings.Trim(payload.Before, "0") != "" {
			event.Base = payload.Before
		}
	}
	return event
}
