package report

import (
	"math"
	"strconv"
	"strings"
)

// caseID returns a test's class and name joined by "::", or only the name if that holds the class already.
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
// A name that holds a secret keeps its codes, for [cleaner.maskFile] to mask it first.
func (cl cleaner) plainName(s string) string {
	s = cl.shortName(s)
	if stripped := stripControls(s); stripped == s || cl.mask(s) == s {
		return stripped
	}
	return s
}

// parseSeconds returns the number in "1.5", "1,5", "1,234.5" or "1.234,5", or 0 if s is no valid time.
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
	return validSeconds(seconds)
}

// validSeconds returns seconds, or 0 if no test can have taken that time. This keeps sums of times finite.
func validSeconds(seconds float64) float64 {
	if seconds > 0 && seconds <= math.MaxInt32 {
		return seconds
	}
	return 0
}
