package reuse

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

func keyOf(fact string, files ...string) Key {
	k := Key{Facts: map[string]string{"the image": fact}}
	for _, f := range files {
		name, content, _ := strings.Cut(f, "=")
		summed := workspace.Summed{Name: name}
		copy(summed.Sum[:], content)
		k.Files = append(k.Files, summed)
	}
	return k
}

func put(t *testing.T, s Store, key Key, started time.Time, size int) {
	t.Helper()
	file := File{"root/tool", 0o755, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(strings.Repeat("x", size))), nil }}
	if err := s.Put("unit", key, Pass{Commit: "abc", Started: started}, []File{file}); err != nil {
		t.Fatal(err)
	}
}

func whyNot(t *testing.T, s Store, key Key) string {
	t.Helper()
	if _, err := s.Get("unit", key, filepath.Join(t.TempDir(), "into")); err != nil {
		return err.Error()
	}
	return ""
}

func TestAnEntryComesBackWhole(t *testing.T) {
	s, into := Open(t.TempDir(), "p"), filepath.Join(t.TempDir(), "into")
	put(t, s, keyOf("1"), time.Now(), 3)
	pass, err := s.Get("unit", keyOf("1"), into)
	info, statErr := os.Stat(filepath.Join(into, "root/tool"))
	if err != nil || statErr != nil || pass.Commit != "abc" || info.Size() != 3 || info.Mode() != 0o755 {
		t.Errorf("got %+v and %v: %v, %v", pass, info, err, statErr)
	}
}

func TestAMissIsExplained(t *testing.T) {
	s := Open(t.TempDir(), "p")
	expect := func(key Key, want string) {
		t.Helper()
		if got := whyNot(t, s, key); !strings.HasSuffix(got, want) {
			t.Errorf("it says %q, want %q", got, want)
		}
	}
	expect(keyOf("1"), "no pass of it is stored")
	put(t, s, keyOf("1", "a=1", "b=1"), time.Now(), 0)
	expect(keyOf("2", "a=2", "c=1"), ": the image; 1 file changed (a); 1 file added (c); 1 file removed (b)")

	if err := os.Rename(s.entry(keyOf("1", "a=1", "b=1")), s.entry(keyOf("other"))); err != nil {
		t.Fatal(err)
	}
	expect(keyOf("other"), "(it is damaged)")
	expect(keyOf("1", "a=1", "b=1"), "has been removed")

	put(t, s, keyOf("old"), time.Now().Add(-lifetime-time.Minute), 0)
	expect(keyOf("old"), "not from the last seven days")
}

func TestTheLeastRecentlyUsedGoFirst(t *testing.T) {
	s := Open(t.TempDir(), "p")
	s.limit = 250_000
	for i, fact := range []string{"used", "unused"} {
		put(t, s, keyOf(fact), time.Now(), 100_000)
		if err := os.Chtimes(s.entry(keyOf(fact)), time.Time{}, time.Now().Add(time.Duration(i-5)*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	abandoned := filepath.Join(s.own, ".half-written")
	if os.WriteFile(abandoned, nil, 0o644) != nil || os.Chtimes(abandoned, time.Time{}, time.Now().Add(-2*time.Hour)) != nil {
		t.Fatal("the abandoned file could not be made")
	}
	whyNot(t, s, keyOf("used"))
	put(t, s, keyOf("new"), time.Now(), 100_000)
	put(t, s, keyOf("huge"), time.Now(), 300_000)
	for fact, kept := range map[string]bool{"used": true, "unused": false, "new": true, "huge": false} {
		if why := whyNot(t, s, keyOf(fact)); (why == "") != kept {
			t.Errorf("the entry %s: %q", fact, why)
		}
	}
	if _, err := os.Stat(abandoned); err == nil {
		t.Error("what a killed run left is still there")
	}
}
