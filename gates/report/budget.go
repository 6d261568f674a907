package report

import (
	"io"
	"io/fs"
)

// What is kept of a file may take minBudget bytes of memory, or budgetPerByte times what has been read if that is more.
const (
	minBudget     = 128 << 20
	budgetPerByte = 6
)

// smallFile is the size below which the whole program is to stay within 300 MiB.
// So the cases of such a file are charged twice: merging reruns copies them.
const smallFile = 25 << 20

// What a case, an issue and an entry of a map are charged beside their texts.
// An issue costs more than its size, since it is also located and shown.
const (
	caseCost  = 112
	issueCost = 512
	entryCost = 64
)

// A budget keeps a small file from taking much memory. Each ID and issue is charged to it as it is made,
// and the file is read through it, so that any reader stops once it is exceeded.
type budget struct {
	r          io.Reader
	size       int // of the file, or 0 if that is not known
	read, used int
	exceeded   bool
}

// fileSize returns the size of r if it is a regular file, or 0.
func fileSize(r io.Reader) int {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return int(min(info.Size(), maxFile))
		}
	}
	return 0
}

func (b *budget) Read(p []byte) (int, error) {
	if b.exceeded {
		return 0, errMemory
	}
	n, err := b.r.Read(p)
	b.read += n
	return n, err
}

// charge adds bytes to the memory in use, and reports whether that is still within the budget.
func (b *budget) charge(bytes int) bool {
	b.used += bytes
	b.exceeded = b.exceeded || b.used > minBudget && b.used/budgetPerByte > b.read
	return !b.exceeded
}

// appendCase is append, which for a large file makes room at once for all the cases that it seems to hold.
// Growing by steps would leave several times their size as garbage.
func (b *budget) appendCase(cases []Case, c Case) []Case {
	const minSample = 1 << 20
	if 0 < b.size && b.size < smallFile {
		b.charge(caseCost)
	}
	if n := len(cases); n == cap(cases) && n > 0 {
		room := 2 * n
		if b.read >= minSample && b.size >= b.read {
			inFile := 1.1 * float64(n) * float64(b.size) / float64(b.read)
			inBudget := float64(n) * max(minBudget, budgetPerByte*float64(b.size)) / float64(b.used+1)
			room = max(n+n/4+1, int(min(inFile, inBudget, maxCases)))
		}
		cases = append(make([]Case, 0, room), cases...)
	}
	return append(cases, c)
}
