// Package logscan reads what a step printed, for the times when no report says what went wrong.
//
// It finds the errors of compilers and linters, the test that was running when a log stopped, and the line of a
// failure that gives its cause. Those three are only shown to people. They read a log once, in constant memory, and
// it must be masked already, since long lines are cut. Only [Findings] has a say in a verdict.
package logscan

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// maxLine is how many bytes of a line are looked at.
const maxLine = 8 << 10

// lines yields the lines of a log without colour codes and line ends. A read error ends the log.
func lines(log io.Reader) iter.Seq[string] { return linesUpTo(log, maxLine) }

// linesUpTo is [lines] that keeps so many bytes of each.
func linesUpTo(log io.Reader, most int) iter.Seq[string] {
	return func(yield func(string) bool) {
		r := bufio.NewReaderSize(log, max(most, 64<<10))
		for {
			data, err := r.ReadSlice('\n')
			text := strings.TrimPrefix(string(data[:min(len(data), most)]), "\ufeff")
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = r.ReadSlice('\n')
			}
			if text != "" {
				// A progress bar ends its line with a bare carriage return, which Clean makes a line break.
				for line := range strings.SplitSeq(textfmt.Clean(strings.TrimRight(text, "\r\n")), "\n") {
					if !yield(line) {
						return
					}
				}
			}
			if err != nil {
				return
			}
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
