package selftest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

const (
	mostShown     = 4096 // characters of one value in the record
	mostFileBytes = 64 << 20
)

// lookAtFiles checks what is expected of the copy's files once a gate has ended.
func (t *testRun) lookAtFiles(gate string) {
	if t.looked[gate] {
		return
	}
	t.looked[gate] = true
	for _, e := range t.expectationsOf(gate) {
		for _, check := range e.Files {
			a := record.Assertion{Step: gate, File: check.Name, Comparison: string(check.Comparison), Line: check.Line}
			if err := t.compareFile(&a, check, path.Join(t.copies[gate], check.Name)); err != nil {
				t.fail(fmt.Errorf("%s could not be compared: %w", check.Name, err))
				continue
			}
			t.result.Assertions = append(t.result.Assertions, a)
		}
	}
}

func (t *testRun) compareFile(a *record.Assertion, check manifest.FileCheck, name string) error {
	_, err := t.product.Files.Lstat(name)
	exists := err == nil
	if !exists && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return err
	}
	if check.Comparison == manifest.Exists {
		a.Expected, a.Actual, a.Passed = encode(check.Exists), encode(exists), exists == check.Exists
		if !a.Passed && exists {
			a.Message = fmt.Sprintf("Expected %s not to exist; actual: it does.", check.Name)
		} else if !a.Passed {
			a.Message = fmt.Sprintf("Expected %s to exist; actual: absent.", check.Name)
		}
		return nil
	}

	expected, actual := check.Text, ""
	if check.Comparison == manifest.SameBytes {
		if expected, err = readFile(os.DirFS(t.m.Root), filepath.ToSlash(check.Src)); err != nil {
			return err
		}
		t.rec.Sources[check.Src] = fmt.Sprintf("%x", sha256.Sum256([]byte(expected)))
	}
	if exists {
		if actual, err = readFile(t.product.Files.FS(), name); err != nil {
			return err
		}
	}
	a.Passed = exists && (actual == expected || check.NormalizeNewlines && normalized(actual) == normalized(expected))
	switch {
	case !exists:
		a.Message = fmt.Sprintf("Expected %s to exist; actual: absent.", check.Name)
	case !a.Passed:
		a.Message, a.Diff = difference(check, t.mask.String(expected), t.mask.String(actual))
	}
	t.show(a, t.mask.String(expected), t.mask.String(actual), exists)
	return nil
}

func readFile(tree fs.FS, name string) (string, error) {
	switch info, err := fs.Stat(tree, name); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a file", name)
	case info.Size() > mostFileBytes:
		return "", fmt.Errorf("%s is larger than %d MiB", name, mostFileBytes>>20)
	}
	content, err := fs.ReadFile(tree, name)
	return string(content), err
}

var normalized = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace

func isText(content string) bool {
	return utf8.ValidString(content) && !strings.Contains(content, "\x00")
}

// difference says how two contents differ, with a diff where one would show it.
func difference(check manifest.FileCheck, expected, actual string) (message, lines string) {
	switch {
	case !isText(expected) || !isText(actual):
		at := 0
		for at < min(len(expected), len(actual)) && expected[at] == actual[at] {
			at++
		}
		return fmt.Sprintf("%s differs from byte %d on; expected %d bytes, actual: %d.",
			check.Name, at+1, len(expected), len(actual)), ""
	case normalized(expected) == normalized(actual) && expected != actual:
		return check.Name + " differs only in its line endings; text with normalize_newlines overlooks them.", ""
	case check.NormalizeNewlines:
		expected, actual = normalized(expected), normalized(actual)
	}
	_, lines, _ = strings.Cut(string(diff.Diff("expected", []byte(expected), "actual", []byte(actual))), "\n")
	return check.Name + " is not as expected.", lines
}

// show puts as much of two contents into an assertion as fits. If that is not all, the files are kept whole.
func (t *testRun) show(a *record.Assertion, expected, actual string, exists bool) {
	shorten := func(content string) string {
		if !isText(content) {
			a.Cut = true
			return fmt.Sprintf("(%d bytes that are not text)", len(content))
		}
		short := textfmt.Cut(content, mostShown)
		a.Cut = a.Cut || short != content
		return short
	}
	a.Expected, a.Diff = encode(shorten(expected)), shorten(a.Diff)
	if exists {
		a.Actual = encode(shorten(actual))
	}
	if !a.Cut {
		return
	}
	name := textfmt.Cut(path.Base(a.File), 30)
	if a.ExpectedFile = t.keep(t.test.ID, t.test.ID+".expected."+name, expected); exists {
		a.ActualFile = t.keep(t.test.ID, t.test.ID+".actual."+name, actual)
	}
}
