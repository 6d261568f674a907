package report

// A clip keeps the head and the tail of a text of any length, as the report has them.
// [cleaner.textOf] gives the text. The zero value is empty.
type clip struct {
	head, tail []byte
	size       int
}

// clipEnd is how much a clip keeps of each end. It is far more than is shown, so that secrets are seen whole.
const clipEnd = 2 * maxSecret

func (c *clip) reset() { *c = clip{head: c.head[:0], tail: c.tail[:0]} }

func (c *clip) write(p []byte) {
	c.size += len(p)
	n := min(len(p), clipEnd-len(c.head))
	c.head, p = append(c.head, p[:n]...), p[n:]
	c.tail = append(c.tail, p[max(0, len(p)-clipEnd):]...)
	if len(c.tail) > 2*clipEnd { // rarely, so that many small writes stay cheap
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-clipEnd:]...)
	}
}

// endLine makes the next write start on a line of its own.
func (c *clip) endLine() {
	last := c.tail
	if len(last) == 0 {
		last = c.head
	}
	if len(last) > 0 && last[len(last)-1] != '\n' {
		c.write([]byte{'\n'})
	}
}
