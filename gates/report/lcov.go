package report

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
)

var lcovStart = regexp.MustCompile(`^(#.*\s+)*((TN:.*\s+)*SF:|TN:\s*$)`)

func isLCOVStart(head []byte) bool { return lcovStart.Match(head) }

var (
	errLCOVOpen  = errors.New("a record has no end_of_record, so it is cut off")
	errLCOVStray = errors.New("a DA line is outside any record")
)

// readLCOV reads a tracefile. Only DA lines count. Functions, branches and totals only tell whether code was missed.
func readLCOV(in input) File {
	list := newCoverageList(in)
	var open *sourceFile
	var missed float64 // of all that the open record's totals count
	list.readLines(in.text, func(line []byte) {
		// Files that were joined may have no line break between them.
		if rest, ok := bytes.CutPrefix(line, []byte("end_of_record")); ok {
			if open != nil && missed > 0 {
				open.missedCode = true
			}
			open, line, missed = nil, rest, 0
		}
		switch key, value, _ := bytes.Cut(line, []byte(":")); {
		case string(key) == "SF" && open != nil:
			list.fail(errLCOVOpen)
		case string(key) == "SF":
			open = list.source(string(value))
		case string(key) == "DA" && open == nil:
			list.fail(errLCOVStray)
		case string(key) == "DA":
			number, rest, _ := strings.Cut(string(value), ",")
			hits, _, _ := strings.Cut(rest, ",")
			list.markLine(open, number, list.wasHit(hits))
		case string(key) == "LF", string(key) == "FNF", string(key) == "BRF":
			missed += counter(string(value))
		case string(key) == "LH", string(key) == "FNH", string(key) == "BRH":
			missed -= counter(string(value))
		case string(key) == "FNDA" && startsWith(value, "0,"):
			missed++
		}
	})
	if open != nil {
		list.fail(errLCOVOpen)
	}
	return list.file(formatLCOV)
}
