package change

import (
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func TestFindBase(t *testing.T) {
	// main: fork - later - latest; topic: fork - first - head; pull merges head into later.
	origin := testbed.NewRepo(t)
	fork := origin.Commit("fork", testbed.Files{"a": "a"})
	origin.Git("checkout", "-b", "topic")
	first := origin.Commit("first", testbed.Files{"b": "b"})
	head := origin.Commit("head", testbed.Files{"c": "c"})
	origin.Git("checkout", "main")
	later := origin.Commit("later", testbed.Files{"d": "d"})
	origin.Git("checkout", "-b", "pull")
	origin.Git("merge", "--no-ff", "--message=merge", "topic")
	merge := origin.Git("rev-parse", "HEAD")
	origin.Git("checkout", "-b", "updated", "topic")
	origin.Git("merge", "--no-ff", "--message=update", "main")
	updated := origin.Git("rev-parse", "HEAD")
	origin.Git("checkout", "main")
	latest := origin.Commit("latest", testbed.Files{"e": "e"})

	topic, main, mergedMain := origin.Clone("--branch=topic"), origin.Clone(), origin.Clone("--branch=updated")
	shallowTopic := origin.Clone("--branch=topic", "--depth=1", "--no-single-branch")
	shallowMain := origin.Clone("--depth=1")
	merging := origin.Clone("--branch=topic")
	merging.Git("merge", "--no-commit", "origin/main")
	pull := Event{Kind: PullRequest, Base: fork, Head: head, Merge: merge, Branch: "main"}

	for _, tc := range []struct {
		name, dir, ref string
		event          Event
		want, whyNot   string
		required       bool
	}{
		{name: "a branch on a laptop", dir: topic.Dir, want: fork},
		{name: "the default branch on a laptop", dir: main.Dir, want: latest},
		{name: "after a merge from the base", dir: mergedMain.Dir, want: later},
		{name: "during a merge from the base", dir: merging.Dir, want: latest},
		{name: "no origin", dir: origin.Dir, whyNot: "--base"},
		{name: "no commit", dir: testbed.NewRepo(t).Dir, whyNot: "no commit"},
		{name: "no repository", dir: t.TempDir(), ref: "main", whyNot: "not a git repository", required: true},
		{name: "a named commit beats the event", dir: topic.Dir, ref: "HEAD~1", event: pull, want: first},
		{name: "a branch that only origin has", dir: topic.Dir, ref: "main", want: fork},
		{name: "a name that is not there", dir: topic.Dir, ref: "--all", whyNot: "fetch-depth", required: true},
		{
			name: "a name beyond a shallow clone", dir: shallowTopic.Dir, ref: "main",
			whyNot: "fetch-depth", required: true,
		},
		{name: "a pull request's merge", dir: origin.Clone("--branch=pull", "--depth=2").Dir, event: pull, want: later},
		{
			name: "a pull request at depth 1", dir: origin.Clone("--branch=pull", "--depth=1").Dir, event: pull,
			whyNot: "fetch-depth", required: true,
		},
		{name: "a pull request's head", dir: topic.Dir, event: pull, want: fork},
		{
			name: "a pull request's shallow head", dir: shallowTopic.Dir, event: pull,
			whyNot: "fetch-depth", required: true,
		},
		{
			name: "a head that is itself a merge", dir: mergedMain.Dir,
			event: Event{Kind: PullRequest, Base: fork, Head: updated, Branch: "main"}, want: later,
		},
		{
			name: "a pull request that has been merged", dir: topic.Dir,
			event: Event{Kind: PullRequest, Base: fork, Head: head, Branch: "pull"}, want: fork,
		},
		{name: "a merge group", dir: main.Dir, event: Event{Kind: MergeGroup, Base: later}, want: later},
		{
			name: "a shallow merge group", dir: shallowMain.Dir, event: Event{Kind: MergeGroup, Base: later},
			whyNot: "fetch-depth",
		},
		{name: "a push", dir: topic.Dir, event: Event{Kind: Push, Base: first}, want: first},
		{name: "a new branch", dir: topic.Dir, event: Event{Kind: Push}, want: fork},
		{name: "a forced push", dir: topic.Dir, event: Event{Kind: Push, Base: later}, want: fork},
		{
			name: "a forced push to the default branch", dir: main.Dir, event: Event{Kind: Push, Base: head},
			whyNot: "forced",
		},
		{name: "a shallow push", dir: shallowMain.Dir, event: Event{Kind: Push, Base: later}, whyNot: "fetch-depth"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got, none := FindBase(t.Context(), tc.dir, tc.ref, tc.event)
			if got != tc.want {
				t.Fatalf("got %q (%v), want %q", got, none, tc.want)
			}
			if got == "" && (!strings.Contains(none.Message, tc.whyNot) || none.Required != tc.required) {
				t.Errorf("got %+v, want %q and required: %v", *none, tc.whyNot, tc.required)
			}
		})
	}
}
