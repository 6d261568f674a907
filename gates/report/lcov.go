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

// readLCOV reads a tracefile. Only DA lines count: functions, branches and totals do not.
func readLCOV(in input) File {
	list := newCoverageList(in)
	var open *sourceFile
	list.readLines(in.text, func(line []byte) {
		// Files that were joined may have no line break between them.
		if rest, ok := bytes.CutPrefix(line, []byte("end_of_record")); ok {
			open, line = nil, rest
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
		}
	})
	if open != nil {
		list.fail(errLCOVOpen)
	}
	return list.file(formatLCOV)
}
