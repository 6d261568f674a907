package gates

// KindChange is the kind of the row that judges a change against its base.
const KindChange Kind = "change"

// The reasons that have to do with the change.
const (
	ReasonNoBase   Reason = "no_base"
	ReasonWeakened Reason = "weakened"
)
