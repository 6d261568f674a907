package releasenotes

import (
	"fmt"
	"slices"
)

// An exception is an entry of Config.Except: a version or a ticket.
type exception struct {
	written string
	version version
	ticket  ticketKey
	used    bool
}

// exceptions records which entries dropped a finding, so that the others get a warning.
type exceptions []*exception

// parseException returns an error if the text is neither a ticket nor a version.
func parseException(written string, r rules) (*exception, error) {
	if m := r.tickets.mentions(written); len(m) == 1 && m[0].text == written {
		return &exception{written: written, ticket: m[0].key}, nil
	}
	if s, ok := r.prefix.word(written); ok {
		return &exception{written: written, version: s.version}, nil
	}
	return nil, fmt.Errorf(
		"%q is not a version such as 2.1.0, a ticket such as '#1323', or a match of ticket_pattern", written)
}

// excuse reports whether a finding about the version, or about one of the tickets, is to be dropped.
func (list exceptions) excuse(v version, tickets ...ticketKey) bool {
	found := false
	for _, e := range list {
		if e.ticket == "" && e.version == v || slices.Contains(tickets, e.ticket) {
			e.used, found = true, true
		}
	}
	return found
}

// has reports whether the version is listed, without counting that as a use.
func (list exceptions) has(v version) bool {
	return slices.ContainsFunc(list, func(e *exception) bool { return e.ticket == "" && e.version == v })
}

func (list exceptions) warnings() []string {
	var warnings []string
	for _, e := range list {
		if !e.used {
			warnings = append(warnings, fmt.Sprintf("%s in except excuses nothing: remove it.", e.written))
		}
	}
	return warnings
}
