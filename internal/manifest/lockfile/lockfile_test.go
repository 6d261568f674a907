package lockfile_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/lockfile"
)

var (
	digest = "sha256:" + strings.Repeat("ab", 32)
	pins   = map[string]container.Pin{"python:3.12": {Digest: digest}, "local.test/tool:1": {Layers: digest}}
	clean  = `# Written by gatehouse pin. Commit it, and move the pins with gatehouse pin --update.
version: 1
images:
  "local.test/tool:1":
    layers: ` + digest + `
  "python:3.12":
    digest: ` + digest + "\n"
)

func read(t *testing.T, text string) (*lockfile.Lock, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), lockfile.Name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return lockfile.Read(path)
}

func TestALockIsWrittenSorted(t *testing.T) {
	path := filepath.Join(t.TempDir(), lockfile.Name)
	if err := lockfile.Write(path, pins); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(path)
	if diff := cmp.Diff(clean, string(written)); diff != "" {
		t.Error(diff)
	}
}

func TestALockIsReadHoweverItWasSaved(t *testing.T) {
	for name, text := range map[string]string{
		"as written":        clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"a byte-order mark": "\ufeff" + clean,
		"a long name":       strings.Replace(clean, "python", "docker.io/library/python", 1),
	} {
		got, err := read(t, text)
		want := &lockfile.Lock{Pins: pins, SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(text)))}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestAMissingLockIsNoError(t *testing.T) {
	if lock, err := lockfile.Read(filepath.Join(t.TempDir(), lockfile.Name)); lock != nil || err != nil {
		t.Errorf("got %v and %v", lock, err)
	}
}

func TestABrokenLockSaysWhy(t *testing.T) {
	for want, text := range map[string]string{
		"it has no version":         "",
		"it holds a merge conflict": clean + "<<<<<<< HEAD\n",
		"it is larger than 1 MiB":   clean + strings.Repeat(" ", 1<<20),
		"yaml:":                     clean + "]",
		"local.test/tool:1:":        strings.Replace(clean, "abab", "", 1),
	} {
		_, err := read(t, text)
		got := fmt.Sprint(err)
		explained := strings.Contains(got, want) && strings.Contains(got, "gatehouse pin --update")
		if !explained || errors.Is(err, lockfile.ErrNewer) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALaterReleasesLockIsToldApart(t *testing.T) {
	if _, err := read(t, "version: 2\nimages: [another, shape]\n"); !errors.Is(err, lockfile.ErrNewer) {
		t.Errorf("got %v", err)
	}
}
