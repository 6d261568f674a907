package main

import (
	"fmt"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// pull-request open starts a GitHub on loopback for the script, and pull-request comments prints what it holds.
func pullRequest(ts *testscript.TestScript, _ bool, args []string) {
	server := ts.Value(gitHubKey{}).(**testbed.GitHub)
	if args[0] == "open" {
		*server = testbed.NewGitHub()
		ts.Defer((*server).Close)
		for name, value := range (*server).Env() {
			ts.Setenv(name, value)
		}
		return
	}
	fmt.Fprintln(ts.Stdout(), "comments:", len((*server).Comments()))
	for _, c := range (*server).Comments() {
		fmt.Fprint(ts.Stdout(), c.Body)
	}
}

type gitHubKey struct{}
