package github

import (
	"cmp"
	"encoding/json"
	"os"
	"strconv"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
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

// repositoryURL returns the address of a page of the workflow's repository, or "" if there is no repository.
func repositoryURL(page string) string {
	repository := os.Getenv("GITHUB_REPOSITORY")
	if repository == "" {
		return ""
	}
	return cmp.Or(os.Getenv("GITHUB_SERVER_URL"), "https://github.com") + "/" + repository + "/" + page
}

func runURL() string {
	if id := os.Getenv("GITHUB_RUN_ID"); id != "" {
		return repositoryURL("actions/runs/" + id)
	}
	return ""
}

// filesOf returns where GitHub shows the files that a run saw, or "" if it may not have them:
// the tree had uncommitted changes, or its commit is not the event's, as in a checkout of another repository.
func filesOf(rec *record.Record) summary.Files {
	if rec.Dirty || rec.Commit == "" || rec.Commit != os.Getenv("GITHUB_SHA") && rec.Commit != readTrigger().head {
		return ""
	}
	return summary.Files(repositoryURL("blob/" + rec.Commit))
}
