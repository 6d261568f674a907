package github

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"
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
	payload := readEvent()
	earlier := payload.WorkflowRun
	if own := slices.DeleteFunc(earlier.PullRequests, payload.isForeign); len(own) == 1 {
		return trigger{pullRequest: own[0].Number, head: earlier.HeadSHA, run: earlier.ID}
	}
	t := trigger{head: os.Getenv("GITHUB_SHA")}
	t.run, _ = strconv.ParseInt(os.Getenv("GITHUB_RUN_ID"), 10, 64)
	if pr := payload.PullRequest; pr != nil {
		t.pullRequest, t.head = pr.Number, cmp.Or(pr.Head.SHA, t.head)
	}
	return t
}

// isForeign reports whether a pull request was opened in another repository. Its number means something else here.
func (p eventPayload) isForeign(pr listedPullRequest) bool {
	own, _ := strconv.ParseInt(os.Getenv("GITHUB_REPOSITORY_ID"), 10, 64)
	switch own, base := cmp.Or(p.Repository.ID, own), pr.Base.Repo.ID; {
	case own != 0 && base != 0:
		return base != own
	case pr.URL != "":
		return !strings.Contains(strings.ToLower(pr.URL), strings.ToLower("/repos/"+os.Getenv("GITHUB_REPOSITORY")+"/"))
	default:
		return base != 0
	}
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
