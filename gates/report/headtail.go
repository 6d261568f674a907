package report

// A headTail keeps the head and the tail of a text of any length, as the report has them.
// [cleaner.cleanTextOf] gives the text. The zero value is empty.
type headTail struct {
	head, tail []byte
	size       int
}

// headTailSize is how much a headTail keeps of each end. It is far more than is shown, so that secrets are seen whole.
const headTailSize = 2 * maxSecret

func (c *headTail) reset() { *c = headTail{head: c.head[:0], tail: c.tail[:0]} }

func (c *headTail) write(p []byte) {
	c.size += len(p)
	n := min(len(p), headTailSize-len(c.head))
	c.head, p = append(c.head, p[:n]...), p[n:]
	c.tail = append(c.tail, p[max(0, len(p)-headTailSize):]...)
	if len(c.tail) > 2*headTailSize { // rarely, so that many small writes stay cheap
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-headTailSize:]...)
	}
}

// endLine makes the next write start on a line of its own.
func (c *headTail) endLine() {
	last := c.tail
	if len(last) == 0 {
		last = c.head
	}
	if len(last) > 0 && last[len(last)-1] != '\n' {
		c.write([]byte{'\n'})
	}
}
