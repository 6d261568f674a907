package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
)

// object opens the next value and yields its keys. The loop's body reads each value.
// A value that is no object is skipped.
func (w *jsonWalker) object() iter.Seq[string] {
	return func(yield func(string) bool) {
		if w.open('{') {
			w.keys()(yield)
		}
	}
}

// array opens the next value and yields once for each item, which the loop's body reads.
// A value that is no array is skipped.
func (w *jsonWalker) array() func(yield func() bool) {
	return func(yield func() bool) {
		if w.open('[') {
			w.items()(yield)
		}
	}
}

// decodeEach yields the items of the next value, an array, one at a time.
func decodeEach[T any](w *jsonWalker) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		var item, zero T
		for range w.array() {
			item = zero
			if w.decode(&item); w.err != nil || !yield(&item) {
				return
			}
		}
	}
}

var errTrailingText = errors.New("other text follows the report; have the tool write it to a file of its own")

// end returns what is wrong with a file that should end with the value just read.
func (w *jsonWalker) end() error {
	if !w.atEnd() {
		return errTrailingText
	}
	return w.err
}

// maxListed bounds a list that only describes something, such as the frames of a stack trace.
const maxListed = 1000

// A shortList is the first maxListed items of a JSON array. Items of the wrong type are left empty.
type shortList[T any] []T

func (l *shortList[T]) UnmarshalJSON(data []byte) error {
	if *l = nil; data[0] != '[' || len(data) == len("[]") {
		return nil
	}
	// The data is valid JSON, so the only errors are those of type.
	if bytes.Count(data, []byte(",")) < maxListed { // a decoder would copy the data
		_ = json.Unmarshal(data, (*[]T)(l))
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, _ = decoder.Token()
	for decoder.More() && len(*l) < maxListed {
		var item T
		_ = decoder.Decode(&item)
		*l = append(*l, item)
	}
	return nil
}
