package passes

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

func keyOf(fact string, files ...string) Key {
	k := Key{Gate: "unit", Steps: map[string]string{"the image": fact}}
	for _, f := range files {
		name, content, _ := strings.Cut(f, "=")
		summed := workspace.Summed{Name: name}
		copy(summed.Sum[:], content)
		k.Files = append(k.Files, summed)
	}
	return k
}

func put(t *testing.T, s Folder, key Key, started time.Time, size int) {
	t.Helper()
	file := File{Artifact, "bin/tool\xe9", 0o755, func() (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(strings.Repeat("x", size))), nil
	}}
	entry := Entry{Commit: "abc", Started: started, Facts: []byte("[1]"), Files: []File{file}}
	if err := s.Put(t.Context(), key, entry); err != nil {
		t.Fatal(err)
	}
}

func whyNot(t *testing.T, s Folder, key Key) string {
	t.Helper()
	if err := s.Get(t.Context(), key, func(Entry) error { return nil }); err != nil {
		return err.Error()
	}
	return ""
}

func TestAnEntryComesBackWhole(t *testing.T) {
	s := Open(t.TempDir(), "p")
	put(t, s, keyOf("1"), time.Now(), 3)
	var got string
	err := s.Get(t.Context(), keyOf("1"), func(e Entry) error {
		f := e.Files[0]
		return f.Read(func(r io.Reader) error {
			content, err := io.ReadAll(r)
			got = fmt.Sprintf("%s %s %s %s %v %s", e.Commit, e.Facts, f.Kind, f.Name, f.Mode, content)
			return err
		})
	})
	if err != nil || got != "abc [1] artifact bin/tool\xe9 -rwxr-xr-x xxx" {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestAnEntryThatLacksAFileIsNotWritten(t *testing.T) {
	s := Open(t.TempDir(), "p")
	gone := File{Open: func() (io.ReadCloser, error) { return nil, os.ErrNotExist }}
	err := s.Put(t.Context(), keyOf("1"), Entry{Started: time.Now(), Files: []File{gone}})
	if left, _ := os.ReadDir(s.own); err == nil || len(left) > 0 {
		t.Errorf("got %v, and it left %v", err, left)
	}
}

func TestEveryPartOfAKeyCounts(t *testing.T) {
	sums := map[string]bool{}
	keys := []Key{
		{}, {Definition: "a"}, {Version: "a"}, {Folder: "a"}, {Args: []string{"a"}}, {Parts: []string{"a"}},
		{OwnParts: []string{"a"}}, {Steps: map[string]string{"a": ""}}, {Files: []workspace.Summed{{Name: "a"}}},
	}
	for _, key := range keys {
		sums[key.sum()] = true
	}
	// The gate's name is in its definition, the mask is no part of it, and the first key is the empty one.
	if fields := reflect.TypeFor[Key]().NumField() - 1; len(sums) != fields {
		t.Errorf("%d fields give %d sums", fields, len(sums))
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
	writable := keyOf("1", "a=1", "b=1")
	writable.Files[1].Mode = 0o664
	expect(writable, ": 1 file changed in mode only (b from 0 to 664)")

	if err := os.Rename(s.entry(keyOf("1", "a=1", "b=1").sum()), s.entry(keyOf("other").sum())); err != nil {
		t.Fatal(err)
	}
	expect(keyOf("other"), "(it is damaged)")
	expect(keyOf("1", "a=1", "b=1"), "has been removed")

	put(t, s, keyOf("old"), time.Now().Add(-lifetime-time.Minute), 0)
	expect(keyOf("old"), "not from the last seven days")
}

func TestNothingStoredConfirmsAGuessAtASecret(t *testing.T) {
	s, plain := Open(t.TempDir(), "p"), keyOf("token=hunter2", "hunter2.txt=1")
	key := plain
	key.Mask = mask.New([]string{"hunter2"})
	put(t, s, key, time.Now(), 0)
	stored, err := os.ReadFile(s.lastKey("unit"))
	if err != nil || whyNot(t, s, key) != "" {
		t.Fatal(err, whyNot(t, s, key))
	}
	if _, err := os.Stat(s.entry(plain.sum())); err == nil {
		t.Error("the entry is named by a fast hash")
	}
	for _, guess := range []string{"hunter2", plain.outline().Values["the image"]} {
		if strings.Contains(string(stored), guess) {
			t.Errorf("%s is in %s", guess, stored)
		}
	}
}

func TestTheLeastRecentlyUsedGoFirst(t *testing.T) {
	s := Open(t.TempDir(), "p")
	s.limit = 250_000
	for i, fact := range []string{"used", "unused"} {
		put(t, s, keyOf(fact), time.Now(), 100_000)
		used := time.Now().Add(time.Duration(i-5) * time.Hour)
		if err := os.Chtimes(s.entry(keyOf(fact).sum()), time.Time{}, used); err != nil {
			t.Fatal(err)
		}
	}
	abandoned := filepath.Join(s.own, ".half-written")
	if os.WriteFile(abandoned, nil, 0o644) != nil ||
		os.Chtimes(abandoned, time.Time{}, time.Now().Add(-2*time.Hour)) != nil {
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
