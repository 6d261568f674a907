package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
)

// A jsonWalker steps through a stream of JSON, holding one value at a time.
// Its first error sticks and ends every loop.
type jsonWalker struct {
	cleaner
	fileName string
	decoder  *json.Decoder
	piece    *limitedReader
	err      error
}

func newJSONWalker(in input) *jsonWalker {
	piece := newPieceReader(in.text)
	return &jsonWalker{cleaner: in.cleaner, fileName: in.name, decoder: json.NewDecoder(piece), piece: piece}
}

func (w *jsonWalker) fail(err error) {
	_, syntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		w.err = errCutOff
	case syntax:
		w.err = fmt.Errorf("the JSON is broken after byte %d: %w", w.decoder.InputOffset(), err)
	default:
		w.err = err
	}
}

func (w *jsonWalker) token() json.Token {
	if w.err != nil {
		return nil
	}
	w.piece.reset()
	token, err := w.decoder.Token()
	if err != nil {
		w.fail(err)
	}
	return token
}

// decode reads the next value into v. A field of another type than expected
// is left as it is: an odd duration does no harm, and an odd status is no pass.
func (w *jsonWalker) decode(v any) {
	if w.err != nil {
		return
	}
	w.piece.reset()
	err := w.decoder.Decode(v)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
		w.fail(err)
	}
}

func (w *jsonWalker) skip() { w.decode(&struct{}{}) }

// open reads the start of the next value. Unless that is delim, it skips the whole value and returns false.
func (w *jsonWalker) open(delim json.Delim) bool {
	switch w.token() {
	case delim:
		return true
	case json.Delim('{'):
		for range w.keys() {
			w.skip()
		}
	case json.Delim('['):
		for range w.items() {
			w.skip()
		}
	}
	return false
}

// items yields once for each item of the array just opened. The loop's body reads the item.
func (w *jsonWalker) items() func(yield func() bool) {
	return func(yield func() bool) {
		for w.err == nil && w.decoder.More() {
			if !yield() {
				return
			}
		}
		w.token()
	}
}

// keys yields the keys of the object just opened. The loop's body reads each value.
func (w *jsonWalker) keys() iter.Seq[string] {
	return func(yield func(string) bool) {
		for range w.items() {
			if key, ok := w.token().(string); !ok || !yield(key) {
				return
			}
		}
	}
}

// atEnd reports whether only white space is left, or there is an error.
func (w *jsonWalker) atEnd() bool {
	if w.err != nil {
		return true
	}
	if w.decoder.More() {
		return false
	}
	if _, err := w.decoder.Token(); !errors.Is(err, io.EOF) {
		w.fail(err)
	}
	return true
}

// openingKeys are those that a CTRF report or a Go event can start with, before it shows its format.
var openingKeys = []string{
	"reportFormat", "specVersion", "reportId", "runId", "timestamp", "generatedBy", "extra", "results",
	"insights", "baseline", "$schema", "Time", "Action", "ImportPath", "Package",
}

var errGoEventLines = errors.New("the events of go test -json are not whole, one to a line")

// An objectReader reads a format that is one JSON object.
type objectReader interface {
	// member reads the value of a top-level key and returns true, if the key is one of the format's.
	member(key string) bool
	// recognised reports whether the members so far show the format.
	recognised() bool
	// finish is called on a recognised file once the object has ended, or broken.
	finish() File
}

// readJSONObject reads a file that starts with an object. Each key goes to the first reader that takes it.
func readJSONObject(in input) File {
	w := newJSONWalker(in)
	var (
		readers     = objectReaders(w)
		goEvent     bool
		keys        int
		hasOtherKey bool // there is a key that no report starts with
	)
	w.token()
	for key := range w.keys() {
		keys++
		hasOtherKey = hasOtherKey || !slices.Contains(openingKeys, key)
		switch {
		case slices.ContainsFunc(readers, func(r objectReader) bool { return r.member(key) }):
		case key == "Action":
			var action goAction
			w.decode(&action)
			goEvent = action.known()
		default:
			w.skip()
		}
	}
	if i := slices.IndexFunc(readers, objectReader.recognised); i >= 0 {
		return readers[i].finish()
	}
	switch {
	case goEvent:
		return malformed(formatGoTest, errGoEventLines)
	case isAllureResult(in.name) && !hasOtherKey:
		return malformed(formatAllure, errNoAllureResult)
	case !hasOtherKey && (errors.Is(w.err, errCutOff) || w.err != nil && keys > 0):
		return malformed(NoFormat, w.err)
	case errors.Is(w.err, errCutOff):
		return noEvidence()
	}
	return otherFile()
}
