package gates

import (
	"fmt"
	"io"
	"os"
	"strings"
)

// keptBytes is how much is kept of a log's start, and how much of its end.
const keptBytes = 32 << 20

// A keptLog holds the start and the end of a stream of any length, on disk. The first half of
// its file is the start. The second is a ring, in which the end overwrites what came before it.
type keptLog struct {
	half int64
	// whole makes the file hold all of the stream, in place of a ring. It is read with the same cut.
	whole bool
	file  *os.File // made at the first write
	size  int64    // of all that was written
	err   error
}

// Write takes every write. What cannot be kept is named when the log is read.
func (k *keptLog) Write(p []byte) (int, error) {
	written := len(p)
	if k.file == nil && k.err == nil {
		k.file, k.err = namelessFile()
	}
	for len(p) > 0 && k.err == nil {
		at := k.offset(k.size)
		n := min(int64(len(p)), k.half-at%k.half)
		_, k.err = k.file.WriteAt(p[:n], at)
		p, k.size = p[n:], k.size+n
	}
	return written, nil
}

// offset says where in the file a byte of the stream lies.
func (k *keptLog) offset(position int64) int64 {
	if position < k.half || k.whole {
		return position
	}
	return k.half + position%k.half
}

// from returns what is kept of the stream from a position on, with a line in place of what is not.
func (k *keptLog) from(position int64) io.Reader {
	var pieces []io.Reader
	for ringStart := k.size - k.half; position < k.size; {
		if position >= k.half && position < ringStart {
			cut := fmt.Sprintf("\n… %d bytes of this log are cut here …\n", ringStart-position)
			pieces, position = append(pieces, strings.NewReader(cut)), ringStart
		}
		n := min(k.size-position, k.half-position%k.half)
		pieces, position = append(pieces, io.NewSectionReader(k.file, k.offset(position), n)), position+n
	}
	if k.err != nil {
		pieces = append(pieces, strings.NewReader(fmt.Sprintf("\nThe rest of this log was lost: %v\n", k.err)))
	}
	return io.MultiReader(pieces...)
}

func (k *keptLog) close() {
	if k.file != nil {
		_ = k.file.Close()
	}
}

// namelessFile makes a file that lives while it is open, so that no kill can leave it behind.
func namelessFile() (*os.File, error) {
	file, err := os.CreateTemp("", "gatehouse-log-")
	if err == nil {
		_ = os.Remove(file.Name())
	}
	return file, err
}
