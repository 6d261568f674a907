package github

import (
	"cmp"
	"encoding/json"
	"os"
	"strconv"
)

// A trigger is what the workflow's event says of the commit that is being checked.
type trigger struct {
	// pullRequest is 0 if the event is about none.
	pullRequest int
	head        string
	// run is the id of the workflow run that the commit began. Those of later commits are higher.
	run int64
}

func readTrigger() trigger {
	var event struct {
		PullRequest struct {
			Number int
			Head   struct{ SHA string }
		} `json:"pull_request"`
		WorkflowRun struct {
			ID           int64
			Head         string                 `json:"head_sha"`
			PullRequests []struct{ Number int } `json:"pull_requests"`
		} `json:"workflow_run"`
	}
	content, _ := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH"))
	_ = json.Unmarshal(content, &event) // without an event there is no pull request
	if earlier := event.WorkflowRun; len(earlier.PullRequests) == 1 {
		return trigger{earlier.PullRequests[0].Number, earlier.Head, earlier.ID}
	}
	run, _ := strconv.ParseInt(os.Getenv("GITHUB_RUN_ID"), 10, 64)
	return trigger{event.PullRequest.Number, cmp.Or(event.PullRequest.Head.SHA, os.Getenv("GITHUB_SHA")), run}
}

// RepositoryURL returns the web address of the workflow's repository, if a commit is the event's.
// It is "" outside a workflow, and for any other commit, which may be that of another repository's checkout.
func RepositoryURL(commit string) string {
	if !Active() || commit == "" || commit != os.Getenv("GITHUB_SHA") && commit != readTrigger().head {
		return ""
	}
	return repositoryURL()
}

func repositoryURL() string {
	name := os.Getenv("GITHUB_REPOSITORY")
	if name == "" {
		return ""
	}
	return cmp.Or(os.Getenv("GITHUB_SERVER_URL"), "https://github.com") + "/" + name
}

func runURL() string {
	repository, id := repositoryURL(), os.Getenv("GITHUB_RUN_ID")
	if repository == "" || id == "" {
		return ""
	}
	return repository + "/actions/runs/" + id
}
