package mask

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"slices"
	"sync"
)

// Slow returns a digest of a secret that is slow to compute, against guessing.
func Slow(secret, salt string) string {
	key, _ := pbkdf2.Key(sha256.New, secret, []byte(salt), 50_000, sha256.Size) // the sizes are valid
	return hex.EncodeToString(key)
}

func slowOnce(secret string) func() string {
	return sync.OnceValue(func() string { return Slow(secret, "gatehouse digest") })
}

// Hash returns a hash whose sums may be stored where others read them. It is SHA-256,
// but the sum of a text that holds a secret depends on that secret's [Slow] digest too. The mask may be nil.
func (m *Mask) Hash() hash.Hash {
	if m == nil || !m.hasSecrets {
		return sha256.New()
	}
	return &guardedHash{Hash: sha256.New(), mask: m}
}

// Digest returns the sum of a text by [Mask.Hash], in hexadecimal.
func (m *Mask) Digest(text string) string {
	h := m.Hash()
	_, _ = io.WriteString(h, text)
	return hex.EncodeToString(h.Sum(nil))
}

// FoundBy reports whether a hash from [Mask.Hash] met a secret in the text whose sum it has given.
func FoundBy(h hash.Hash) bool {
	guarded, ok := h.(*guardedHash)
	return ok && len(guarded.found) > 0
}

type guardedHash struct {
	hash.Hash
	mask      *Mask
	found     []*pattern
	held, out []byte
}

func (h *guardedHash) note(p *pattern) {
	if !slices.Contains(h.found, p) {
		h.found = append(h.found, p)
	}
}

func (h *guardedHash) Write(p []byte) (int, error) {
	var held []byte
	h.held = append(h.held, p...)
	h.out, held = h.mask.scan(h.out[:0], h.held, false, h.note)
	h.held = append(h.held[:0], held...)
	return h.Hash.Write(p)
}

func (h *guardedHash) Sum(b []byte) []byte {
	h.mask.scan(nil, h.held, true, h.note)
	sum := [sha256.Size]byte(h.Hash.Sum(nil))
	for _, p := range h.found {
		sum = sha256.Sum256(append(sum[:], p.slow()...))
	}
	return append(b, sum[:]...)
}

func (h *guardedHash) Reset() {
	h.Hash.Reset()
	h.found, h.held = h.found[:0], h.held[:0]
}
