package git

import (
	"bytes"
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

// readHunk notes the new lines of a header such as "@@ -3,2 +4,5 @@".
func (w *patchWriter) readHunk(line string) error {
	_, added, _ := strings.Cut(line, " +")
	added, _, _ = strings.Cut(added, " ")
	start, length, several := strings.Cut(added, ",")
	from, err := strconv.Atoi(start)
	n := 1
	if err == nil && several {
		n, err = strconv.Atoi(length)
	}
	if err == nil && n > 0 {
		w.file.lines = append(w.file.lines, Range{from, from + n - 1})
	}
	return err
}

func unquote(name string) (string, error) {
	if strings.HasPrefix(name, `"`) {
		return strconv.Unquote(name)
	}
	return name, nil
}
