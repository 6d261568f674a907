package report

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// The limits past which a report is refused. Read's documentation states them.
const (
	maxFile       = 1 << 30
	maxPiece      = 128 << 20 // what a decoder holds at once: a tag, a JSON value, a line
	maxCases      = 2_000_000
	maxDepth      = 1000
	maxAttributes = 1000
)

// A limitError says that a file is past a limit.
type limitError string

func (e limitError) Error() string { return string(e) }

func overLimit(format string, limits ...any) error { return limitError(fmt.Sprintf(format, limits...)) }

var (
	errFileSize   = overLimit("the file is over the limit of %d GiB", maxFile>>30)
	errPieceSize  = overLimit("one tag, value or line in the file is over the limit of %d MiB", maxPiece>>20)
	errCases      = overLimit("the file is over the limit of %d cases", maxCases)
	errAttributes = overLimit("a tag is over the limit of %d attributes", maxAttributes)
	errDepth      = overLimit("elements are nested past the limit of %d levels", maxDepth)
	errMemory     = overLimit(
		"the file's tests and failures are over the limit of %d MiB in memory, "+
			"and of %d times its size; split the report",
		minBudget>>20, budgetPerByte)
)

func isLimit(err error) bool {
	_, ok := errors.AsType[limitError](err)
	return ok
}

// maxRunErrors is how many run errors of one file are listed.
const maxRunErrors = 100

// firstRunErrors returns the first most issues, and one more that counts the rest. A short list is returned as it is.
func firstRunErrors(issues []Issue, most int) []Issue {
	if len(issues) <= most+1 {
		return issues
	}
	mark := Issue{Kind: ScriptError, Message: fmt.Sprintf("… and %d more errors outside tests", len(issues)-most)}
	return slices.Concat(issues[:most], []Issue{mark})
}

// A stickyErrorReader remembers a failure to read, which no decoder may then mistake for content.
type stickyErrorReader struct {
	r   io.Reader
	err error
}

func (s *stickyErrorReader) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	n, err := s.r.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = fmt.Errorf("the file cannot be read: %w", err)
	}
	return n, err
}

// A limitedReader fails with err once more than left bytes have gone through it.
type limitedReader struct {
	r    io.Reader
	left int
	err  error
}

func (f *limitedReader) Read(p []byte) (int, error) {
	if f.left < 0 {
		return 0, f.err
	}
	n, err := f.r.Read(p)
	if f.left -= n; f.left < 0 {
		return 0, f.err
	}
	return n, err
}

// newPieceReader limits what a decoder reads between two calls of reset.
func newPieceReader(r io.Reader) *limitedReader {
	return &limitedReader{r: r, left: maxPiece, err: errPieceSize}
}

func (f *limitedReader) reset() { f.left = maxPiece }
