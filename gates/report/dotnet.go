package report

import "cmp"

// A dotnetFailure is the pair of message and stack trace that TRX, xUnit.net and
// NUnit all write. Of a skipped test, the message is the reason.
type dotnetFailure struct{ message, trace string }

func readDotnetFailure(w *xmlWalker) (f dotnetFailure) {
	for e := range w.children() {
		switch e.name() {
		case "message", "Message":
			f.message = w.text()
		case "stack-trace", "StackTrace":
			f.trace = w.text()
		}
	}
	return f
}

// issue makes an issue of f, with fallback for a message if f is empty.
func (f dotnetFailure) issue(cl cleaner, kind State, fallback string, hint Hint) Issue {
	if kind == ScriptError {
		kind = errorKind(f.message)
	}
	detail := f.trace
	if len(f.message) > maxMessage {
		detail = cl.cleanText(f.message + "\n" + f.trace)
	}
	return cl.newIssue(kind, cmp.Or(f.message, summarize(f.trace), fallback), detail, hint)
}

// toCase makes a case, still without ID and time, that ended in the given state.
func (f dotnetFailure) toCase(cl cleaner, state State, fallback string, hint Hint, output *headTail) Case {
	c := Case{State: state}
	switch {
	case state.Red():
		c.addIssue(f.issue(cl, state, fallback, hint))
		c.explain(cl.cleanTextOf(output))
	case state == Skipped:
		c.Output = f.message
	}
	return c
}
