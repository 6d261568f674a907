// Package mask hides secrets in text and in streams.
//
// A secret is found however its characters are escaped for XML, JSON, a string literal or a URL,
// in UTF-16 too, and across the boundaries of writes.
package mask

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io"
	"slices"
	"strings"
)

const stars = "***"

// minLineLength is the shortest line of a secret that is masked on its own. Shorter ones, such as braces,
// would be masked everywhere.
const minLineLength = 6

// A Mask knows a set of secrets. The zero value knows none.
type Mask struct {
	byFirst    [256][]*pattern
	starts     [256]bool // which lists of byFirst are not empty, in a form that is quick to pass over
	hasSecrets bool
}

// New returns a mask for the secrets. Each line of a longer secret is a secret too.
func New(secrets []string) *Mask {
	var texts []string
	for _, s := range secrets {
		texts = append(texts, strings.TrimSpace(s))
		if len(s) >= minLineLength {
			texts = append(texts, base64.RawStdEncoding.EncodeToString([]byte(s)))
		}
		texts = append(texts, pytestTruncations([]rune(s))...)
		for line := range strings.Lines(s) {
			if line = strings.TrimSpace(line); len(line) >= minLineLength {
				texts = append(texts, line)
			}
		}
	}
	// Longest first, so that a secret that starts with another is hidden whole.
	slices.SortFunc(texts, func(a, b string) int {
		if len(a) != len(b) {
			return len(b) - len(a)
		}
		return strings.Compare(a, b)
	})
	m := &Mask{}
	for _, text := range slices.Compact(texts) {
		if text != "" {
			slow := slowOnce(text)
			m.add(escapedPattern(text), slow)
			m.add(utf16Pattern(text), slow)
		}
	}
	return m
}

// pytestTruncations returns what pytest leaves of a long string in a failed assertion, when the secret is all of
// it or one of its ends.
func pytestTruncations(secret []rune) []string {
	const head, tail = 12, 13
	if len(secret) < tail {
		return nil
	}
	first, last := string(secret[:head]), string(secret[len(secret)-tail:])
	return []string{first + "..." + last, first + "...", "..." + last}
}

func (m *Mask) add(p *pattern, slow func() string) {
	m.hasSecrets, p.slow = true, slow
	for _, spelling := range p.chars[0] {
		if list := &m.byFirst[spelling[0]]; !slices.Contains(*list, p) {
			*list, m.starts[spelling[0]] = append(*list, p), true
		}
	}
}

// String returns s with every secret hidden. The mask may be nil.
func (m *Mask) String(s string) string {
	if m == nil || !m.hasSecrets {
		return s
	}
	out, _ := m.scan(nil, []byte(s), true, nil)
	return string(out)
}

// Func returns String as a function, or nil if there is no secret to hide.
func (m *Mask) Func() func(string) string {
	if !m.hasSecrets {
		return nil
	}
	return m.String
}

// scan appends the masked text to out. Unless the text is final,
// it holds back an end that may turn out to start a secret. found, if not nil, is told of each secret.
func (m *Mask) scan(out, text []byte, final bool, found func(*pattern)) (masked, held []byte) {
	from := 0
	for i := m.nextStart(text, 0); i < len(text); i = m.nextStart(text, i+1) {
		for _, p := range m.byFirst[text[i]] {
			n, partial := match(p.chars, text[i:])
			if partial && !final {
				return append(out, text[from:i]...), text[i:]
			}
			if n >= 0 {
				if found != nil {
					found(p)
				}
				out = append(append(out, text[from:i]...), p.replacement...)
				from = i + n
				i = from - 1
				break
			}
		}
	}
	return append(out, text[from:]...), nil
}

// nextStart returns the first place from i on where a secret could begin, or else the text's length.
func (m *Mask) nextStart(text []byte, i int) int {
	for n, b := range text[i:] {
		if m.starts[b] {
			return i + n
		}
	}
	return len(text)
}

// Writer returns a writer that passes the masked stream to w. Close flushes it and leaves w open.
func (m *Mask) Writer(w io.Writer) io.WriteCloser { return &writer{mask: m, to: w} }

type writer struct {
	mask      *Mask
	to        io.Writer
	held, out []byte
}

func (w *writer) Write(p []byte) (int, error) {
	if !w.mask.hasSecrets {
		return w.to.Write(p)
	}
	w.held = append(w.held, p...)
	return len(p), w.flush(false)
}

func (w *writer) Close() error { return w.flush(true) }

func (w *writer) flush(final bool) error {
	var held []byte
	w.out, held = w.mask.scan(w.out[:0], w.held, final, nil)
	w.held = append(w.held[:0], held...)
	if len(w.out) == 0 {
		return nil
	}
	_, err := w.to.Write(w.out)
	return err
}

// Finds reports whether there is a secret in a stream.
func (m *Mask) Finds(r io.Reader) (bool, error) {
	if !m.hasSecrets {
		return false, nil
	}
	plain, masked := sha256.New(), sha256.New()
	w := m.Writer(masked)
	_, err := io.Copy(io.MultiWriter(plain, w), r)
	err = errors.Join(err, w.Close())
	return !bytes.Equal(plain.Sum(nil), masked.Sum(nil)), err
}

// Reader returns the masked content of r. It must be closed, and leaves r open.
func (m *Mask) Reader(r io.Reader) io.ReadCloser {
	if !m.hasSecrets {
		return io.NopCloser(r)
	}
	out, in := io.Pipe()
	go func() {
		w := m.Writer(in)
		_, err := io.Copy(w, r)
		in.CloseWithError(errors.Join(err, w.Close()))
	}()
	return out
}
