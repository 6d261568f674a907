// Package report reads test reports and counts what they hold.
//
// [Read] tells a file's format from its content: the JUnit family, TRX,
// xUnit.net, NUnit 2 and 3, Allure results, CTRF, TAP, the stream of
// "go test -json", or the own format of one of nine other runners. [Combine]
// joins the files of one run, and [Count] adds up the cases.
//
// Nothing is taken on trust. Totals in headers are never counted, a report
// that is cut off yields no cases at all, and a failure that belongs to no case
// is kept as a run error. So a run is green only if no file is [Malformed], no
// case is red and there is no run error.
package report

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
)

// headSize is how much of a file is looked at to choose its reader.
const headSize = 32 << 10

var (
	errCutOff = errors.New("the file is cut off")
	errNoBOM  = errors.New("the file is UTF-16 without a byte-order mark; write it with one, or as UTF-8")
)

// Read reads one file from r, in one pass and without holding it in memory. It
// may stop early once it knows that the file is no report. An error from r
// makes the file [Malformed].
//
// The path is stored in the result. It has a say only where names carry meaning:
// in Allure's files, and in knowing a log or coverage data that is no report.
//
// A report is refused as malformed if it is larger than 1 GiB, holds a single
// tag, JSON value or line above 128 MiB, more than 2,000,000 cases or a tag with
// more than 1,000 attributes, nests deeper than 1,000 elements, or would take both
// 128 MiB of memory and six times its size. Issue.Message and each part of an ID are
// cut to 1 KiB, Issue.Detail and Case.Output keep the first and the last 8 KiB, and
// 100 run errors are listed. Every cut is marked.
//
// Read is safe for concurrent use.
func Read(path string, r io.Reader) File { return ReadMasked(path, r, nil) }

// ReadMasked is [Read] for a report that may hold secrets. Every ID, message, detail, output and
// problem goes through mask before it is cut, so that no part of a secret of up to 128 KiB is left.
// Masking changes no count, here or in [Combine]. A text may go through mask more than once.
// The path and the hints are not masked. A nil mask hides nothing.
func ReadMasked(path string, content io.Reader, mask func(string) string) File {
	if mask == nil {
		mask = func(s string) string { return s }
	}
	src := &stickyErrorReader{r: content}
	cl := cleaner{mask: mask, budget: &budget{r: src, size: fileSize(content)}}
	f := read(baseName(path), cl.budget, cl)
	if src.err != nil {
		f = malformed(f.Format, src.err)
	} else if cl.budget.exceeded {
		f = malformed(f.Format, errMemory)
	}
	f.Path = path
	cl.maskFile(&f)
	return f
}

// An input is a file as a format's reader gets it.
type input struct {
	cleaner
	name     string          // without its directory
	text     io.Reader       // in UTF-8, from the first character that is not white space
	head     []byte          // the start of text, never empty
	embedded *embeddedFinder // sees all that is read of text
}

func read(name string, r io.Reader, cl cleaner) File {
	if isAllureAttachment(name) {
		return noEvidence() // even if it is a report: a test handled it, and no runner wrote it
	}
	raw := bufio.NewReaderSize(&limitedReader{r: r, left: maxFile, err: errFileSize}, headSize)
	first, _ := raw.Peek(headSize) // an error comes again when the reader gets there
	if isBlank(first) && len(first) < headSize {
		return classifyUnknown(name, nil, noEvidence())
	}
	text := bufio.NewReaderSize(toUTF8(raw, first), headSize)
	skipSpace(text)
	head, _ := text.Peek(headSize)
	head = bytes.Clone(head)
	return classifyUnknown(name, head, readText(input{cleaner: cl, name: name, text: text, head: head}))
}

var bareUTF16 = regexp.MustCompile(`^\x00?[<{]\x00[?!"\w\s]\x00`)

// truncationChars is what stands at the end of a file cut within a character, or padded by a crash.
const truncationChars = "\ufffd\x00"

// readText reads a file, unless it is plain that no reader can.
func readText(in input) File {
	switch {
	case len(bytes.Trim(in.head, truncationChars)) == 0:
		return noEvidence()
	case bareUTF16.Match(in.head):
		return malformed(NoFormat, errNoBOM)
	}
	in.embedded = newEmbeddedFinder(in.head)
	in.text = io.TeeReader(in.text, in.embedded)
	f := readContent(in)
	if f.Class == Other && !hasNoEvidenceName(in.name) && !hasNoEvidenceStart(in.head) && in.embedded.finish(in.text) {
		return malformed(NoFormat, errEmbedded)
	}
	return f
}

// classifyUnknown returns f if its format is known.
// Otherwise the file's name and head may show that it is a broken Allure result, or no evidence.
func classifyUnknown(name string, head []byte, f File) File {
	switch {
	case f.Format != NoFormat:
		return f
	case isAllureResult(name) && !bytes.HasPrefix(head, []byte("{")):
		return malformed(formatAllure, errNoAllureResult)
	case hasNoEvidenceName(name), f.Class == Other && (hasNoEvidenceStart(head) || endsAbruptly(head)):
		return noEvidence()
	}
	return f
}

// endsAbruptly reports whether head is all of a text that starts as a report might, and breaks off.
func endsAbruptly(head []byte) bool {
	return bytes.IndexAny(head, "<{") == 0 && len(bytes.TrimRight(head, truncationChars)) < len(head)
}

// isBlank reports whether b holds nothing but white space and a byte-order mark, or part of one.
func isBlank(b []byte) bool {
	for _, c := range b {
		if strings.IndexByte(" \t\r\n\x00\xef\xbb\xbf\xfe\xff", c) < 0 {
			return false
		}
	}
	return true
}

func skipSpace(r *bufio.Reader) {
	for {
		c, _, err := r.ReadRune()
		if err != nil {
			return
		}
		if !strings.ContainsRune(space, c) {
			_ = r.UnreadRune() // cannot fail after ReadRune
			return
		}
	}
}

// space is what may surround a document. Joining files leaves byte-order marks there.
const space = " \t\r\n\ufeff"

// baseName is the last element of a path with either kind of separator.
func baseName(path string) string {
	return path[strings.LastIndexAny(path, `/\`)+1:]
}
