package mask

import (
	"crypto/sha256"
	"fmt"
	"io"
	"testing"
)

func TestAHashIsPlainOnlyWithoutASecret(t *testing.T) {
	m := New([]string{"hunter2", "a&b"})
	h := m.Hash()
	for text, holdsSecret := range map[string]bool{
		"": false, "hunter": false, "PASSWORD=hunter2\n": true, "hunter2": true, "<p>a&amp;b</p>": true,
	} {
		plain := fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
		if got := m.Digest(text); (got != plain) != holdsSecret {
			t.Errorf("%q has the digest %s, and the SHA-256 %s", text, got, plain)
		}
		h.Reset()
		for i := range len(text) {
			_, _ = io.WriteString(h, text[i:i+1])
		}
		if got := fmt.Sprintf("%x", h.Sum(nil)); got != m.Digest(text) {
			t.Errorf("%q has another sum if it is written byte by byte", text)
		}
	}
	if m.Digest("x=hunter2") != New([]string{"other", "hunter2"}).Digest("x=hunter2") {
		t.Error("a digest depends on a secret that its text does not hold")
	}
}
