package buildkit

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is an encoded protocol buffer. Reading one stops at the first malformed field.
type message []byte

// The fields of a map's entry.
const (
	entryKey   = 1
	entryValue = 2
)

// with appends a string, bytes or an encoded message.
func (m message) with(field protowire.Number, value string) message {
	return protowire.AppendString(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) withEntries(field protowire.Number, entries map[string]string) message {
	for key, value := range entries {
		m = m.with(field, string(message{}.with(entryKey, key).with(entryValue, value)))
	}
	return m
}

// all yields each value of a field: the content of a string or a message, or a number as it is encoded.
func (m message) all(field protowire.Number) iter.Seq[message] {
	return func(yield func(message) bool) {
		for rest := m; len(rest) > 0; {
			number, kind, size := protowire.ConsumeField(rest)
			if size < 0 {
				return
			}
			_, _, tagSize := protowire.ConsumeTag(rest)
			value := rest[tagSize:size]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			if number == field && !yield(value) {
				return
			}
			rest = rest[size:]
		}
	}
}

// get returns a field's value, or nil if it is not set.
func (m message) get(field protowire.Number) message {
	for value := range m.all(field) {
		return value
	}
	return nil
}

func (m message) text(field protowire.Number) string { return string(m.get(field)) }

func (m message) number(field protowire.Number) uint64 {
	n, _ := protowire.ConsumeVarint(m.get(field))
	return n
}

func (m message) entries(field protowire.Number) map[string]string {
	entries := map[string]string{}
	for entry := range m.all(field) {
		entries[entry.text(entryKey)] = entry.text(entryValue)
	}
	return entries
}
