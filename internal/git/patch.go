package git

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// A filePatch is what a patch says of one file.
type filePatch struct {
	// from is its old name if it was renamed.
	name, from string
	binary     bool
	lines      []Range
	hunks      []Hunk
}

// A patchWriter reads a patch with no context as git writes it, and keeps nothing but its headers.
type patchWriter struct {
	// wants picks the files whose lines are noted, and spend is told the size of their text.
	wants func(name string) bool
	spend func(name string, bytes int64) error
	found func(filePatch)
	// stop is called when err is set.
	stop func()
	err  error

	file   filePatch
	wanted bool
	// header holds the current line so far, unless that is text of the file.
	header []byte
	inText bool
}

func (w *patchWriter) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0 && w.err == nil; {
		piece, after, ended := bytes.Cut(rest, []byte{'\n'})
		w.inText = w.inText || len(w.header) == 0 && (rest[0] == '+' || rest[0] == '-')
		switch {
		case !w.inText:
			if w.header = append(w.header, piece...); ended {
				w.err, w.header = w.readHeader(string(w.header)), w.header[:0]
			}
		case w.wanted:
			w.err = w.spend(w.file.name, int64(len(rest)-len(after)))
		}
		rest, w.inText = after, w.inText && !ended
	}
	if w.err != nil {
		w.stop()
		return 0, w.err
	}
	return len(p), nil
}

// flush reports the current file.
func (w *patchWriter) flush() {
	if w.file.name != "" {
		w.found(w.file)
	}
	w.file = filePatch{}
}

func (w *patchWriter) readHeader(line string) (err error) {
	if names, ok := strings.CutPrefix(line, "diff --git "); ok {
		w.flush()
		// The two names are the same. If they are not, the lines of a rename follow.
		second, _ := unquote(names[min(len(names)/2+1, len(names)):])
		w.file.name = strings.TrimPrefix(second, "b/")
		w.wanted = w.wants(w.file.name)
	} else if name, ok := strings.CutPrefix(line, "rename from "); ok {
		w.file.from, err = unquote(name)
	} else if name, ok := strings.CutPrefix(line, "rename to "); ok {
		w.file.name, err = unquote(name)
		w.wanted = w.wants(w.file.name)
	} else if strings.HasPrefix(line, "Binary files ") {
		w.file.binary = true
	} else if strings.HasPrefix(line, "@@ ") && w.wanted {
		err = w.readHunk(line)
	}
	if err != nil {
		return fmt.Errorf("git's diff cannot be read at %q: %w", line, err)
	}
	return nil
}

// readHunk reads a header such as "@@ -3,2 +4,5 @@".
func (w *patchWriter) readHunk(line string) error {
	old, rest, _ := strings.Cut(strings.TrimPrefix(line, "@@ -"), " +")
	added, _, _ := strings.Cut(rest, " ")
	removed, oldErr := parseRange(old)
	lines, err := parseRange(added)
	w.file.hunks = append(w.file.hunks, Hunk{removed, lines})
	if lines.To >= lines.From {
		w.file.lines = append(w.file.lines, lines)
	}
	return cmp.Or(oldErr, err)
}

// parseRange reads "4" or "4,5". With a length of 0, the number is that of the line before.
func parseRange(text string) (Range, error) {
	start, length, _ := strings.Cut(text, ",")
	from, startErr := strconv.Atoi(start)
	n, err := strconv.Atoi(cmp.Or(length, "1"))
	if n == 0 {
		from++
	}
	return Range{from, from + n - 1}, cmp.Or(startErr, err)
}

func unquote(name string) (string, error) {
	if strings.HasPrefix(name, `"`) {
		return strconv.Unquote(name)
	}
	return name, nil
}
