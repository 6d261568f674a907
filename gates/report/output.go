package report

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
)

var errUTF16Output = errors.New("the output is UTF-16; have the tool print UTF-8")

// ReadOutput reads the findings in what a tool printed: those of every SARIF or Checkstyle document in it, and those
// that scan yields for the text around them. The result has no path. It is of class [Findings], or [Malformed] if a
// document is cut off or broken, or a limit is passed. mask is as for [ReadMasked].
func ReadOutput(output *io.SectionReader, mask func(string) string, scan func(io.Reader) iter.Seq[Finding]) File {
	if mask == nil {
		mask = func(s string) string { return s }
	}
	o := outputReader{output: output, cleaner: cleaner{mask: mask, budget: &budget{}}, format: formatText}
	if err := o.read(scan); err != nil {
		return File{Class: Malformed, Format: o.format, Problem: o.cleanMessage(err.Error())}
	}
	f := o.file(o.format)
	f.ToolFailure = o.toolFailure
	return f
}

// An outputReader gathers the findings of one stream.
type outputReader struct {
	cleaner
	findingList
	output      *io.SectionReader
	format      Format // of the last document
	toolFailure string
}

func (o *outputReader) read(scan func(io.Reader) iter.Seq[Finding]) error {
	if o.output.Size() > maxFile {
		return errFileSize
	}
	if start := string(o.peek(0, 2)); start == "\xff\xfe" || start == "\xfe\xff" {
		return errUTF16Output
	}
	var texts []io.Reader
	var textStart int64
	for doc, err := range o.documents() {
		if err != nil {
			return err
		}
		if err := o.addDocument(doc.File); err != nil {
			return err
		}
		texts = append(texts, io.NewSectionReader(o.output, textStart, doc.start-textStart), strings.NewReader("\n"))
		textStart = doc.end
	}
	return o.addText(io.MultiReader(append(texts, o.from(textStart))...), scan)
}

func (o *outputReader) addDocument(doc File) error {
	if o.format = doc.Format; doc.Class == Malformed {
		return errors.New(doc.Problem)
	}
	o.suppressed += doc.Suppressed
	o.toolFailure = cmp.Or(o.toolFailure, doc.ToolFailure)
	for _, f := range doc.Findings {
		f.File, f.RawFile = cmp.Or(f.RawFile, f.File), ""
		if err := o.keep(o.cleaner, f); err != nil {
			return err
		}
	}
	return nil
}

func (o *outputReader) addText(text io.Reader, scan func(io.Reader) iter.Seq[Finding]) error {
	src := &stickyErrorReader{r: text}
	for f := range scan(src) {
		if err := o.keep(o.cleaner, f); err != nil {
			return err
		}
		if f.Rule == "E902" { // flake8 and ruff could not read what they were told to check
			o.toolFailure = o.findings[len(o.findings)-1].Message
		}
	}
	// A tool that has only errors about no file, such as a missing input, has checked nothing.
	namesFile := func(f Finding) bool { return f.File != "" }
	if o.format == formatText && len(o.findings) > 0 && !slices.ContainsFunc(o.findings, namesFile) {
		o.toolFailure = o.findings[0].Message
	}
	return src.err
}

// from returns the output from an offset to its end.
func (o *outputReader) from(offset int64) io.Reader {
	return io.NewSectionReader(o.output, offset, o.output.Size()-offset)
}

// peek returns up to n bytes at an offset.
func (o *outputReader) peek(offset int64, n int) []byte {
	data := make([]byte, n)
	n, _ = o.output.ReadAt(data, offset) // an error comes again when the text is read
	return data[:n]
}
