package change

// An Event is what CI says of why it is running. It is zero on a laptop.
type Event struct {
	Kind EventKind
	// CI is true in any CI system, where nobody is there to read a warning.
	CI bool
	// Base is the commit that the event starts from: a pull request's or a merge group's base, or where a pushed
	// branch was before. It is empty for a push that made the branch.
	Base string
	// Head is the last commit of a pull request's own branch. Merged is true once it is in its base.
	Head   string
	Merged bool
	// Merge is the commit that merges a pull request for testing.
	// Target is the tip of its base, for an event that runs there.
	Merge, Target string
	// Branch is the branch that a pull request is to go into, or the one that was pushed.
	Branch, DefaultBranch string
	// Repository is the event's, as owner/name.
	Repository string
}

// EventKind sorts GitHub's events by where their change starts. Elsewhere it is empty.
type EventKind string

// The kinds of event.
const (
	PullRequest EventKind = "pull request"
	MergeGroup  EventKind = "merge group"
	Push        EventKind = "push"
	NoChange    EventKind = "no change" // such as a schedule or a tag
)

// HasBase reports whether the event says where its change starts.
func (e Event) HasBase() bool { return e.Kind != "" && e.Kind != NoChange }

// AfterReview reports whether the change has been reviewed already, so that a squash may have replaced its commit
// messages.
func (e Event) AfterReview() bool {
	return e.Kind == MergeGroup || e.Kind == Push && e.Branch != "" && e.Branch == e.DefaultBranch
}
