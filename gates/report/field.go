package report

import (
	"math"
	"strconv"
	"strings"
)

// caseID joins a test's name to its class, unless the name holds the class already.
func (cl cleaner) caseID(class, name string) string {
	id := joinID(cl.plainName(class), cl.plainName(name))
	cl.budget.charge(caseCost + len(id))
	return id
}

func joinID(class, name string) string {
	after, prefixed := strings.CutPrefix(name, class)
	before, suffixed := strings.CutSuffix(name, class)
	switch {
	case name == "":
		return class
	case class == "",
		prefixed && (after == "" || strings.ContainsAny(after[:1], ".:# ")),
		suffixed && strings.HasSuffix(before, " "): // Mocha's class is the end of the title
		return name
	}
	return class + "::" + name
}

// plainName returns a name cut to length and without terminal codes.
// A name that holds a secret keeps its codes, for [cleaner.seal] to mask it first.
func (cl cleaner) plainName(s string) string {
	s = cl.shortName(s)
	if stripped := plain(s); stripped == s || cl.mask(s) == s {
		return stripped
	}
	return s
}

// parseSeconds reads "1.5", "1,5", "1,234.5" and "1.234,5". A time that cannot be read is 0.
func parseSeconds(s string) float64 {
	if s == "" {
		return 0
	}
	if comma := strings.LastIndexByte(s, ','); comma > strings.LastIndexByte(s, '.') {
		s = strings.ReplaceAll(s[:comma], ".", "") + "." + s[comma+1:]
	}
	seconds, err := strconv.ParseFloat(strings.TrimSpace(strings.ReplaceAll(s, ",", "")), 64)
	if err != nil {
		return 0
	}
	return sane(seconds)
}

// sane turns a time that no test can have taken into 0, so that sums of times stay finite.
func sane(seconds float64) float64 {
	if seconds > 0 && seconds <= math.MaxInt32 {
		return seconds
	}
	return 0
}
