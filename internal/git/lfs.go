package git

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A pointer is what Git LFS commits in place of a file: the SHA-256 and the size of its content.
type pointer struct {
	oid  string
	size int64
}

// maxPointer is the size that no pointer exceeds.
const maxPointer = 1024

var pointerText = regexp.MustCompile(
	`^version https://git-lfs\.github\.com/spec/v1\r?\noid sha256:([0-9a-f]{64})\r?\nsize (\d{1,18})\s*$`)

func parsePointer(text string) (_ pointer, ok bool) {
	m := pointerText.FindStringSubmatch(text)
	if m == nil {
		return pointer{}, false
	}
	size, err := strconv.ParseInt(m[2], 10, 64)
	return pointer{m[1], size}, err == nil
}

// readPointer returns the pointer in a file, if it is one.
func readPointer(file string) (_ pointer, ok bool, _ error) {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxPointer {
		return pointer{}, false, err
	}
	text, err := os.ReadFile(file)
	p, ok := parsePointer(string(text))
	return p, ok, err
}

// matches reports whether a file has the content that the pointer names.
func (p pointer) matches(file string) (bool, error) {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() != p.size {
		return false, err
	}
	content, err := os.Open(file)
	if err != nil {
		return false, err
	}
	defer content.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, content); err != nil {
		return false, err
	}
	return hex.EncodeToString(sum.Sum(nil)) == p.oid, nil
}

// standsFor reports whether a working file is unchanged from the pointer: it is the content, or the pointer itself.
func (p pointer) standsFor(file string) (bool, error) {
	if other, ok, err := readPointer(file); ok || err != nil {
		return other == p, err
	}
	return p.matches(file)
}

// A version is a file's name, and the id of one of its blobs.
type version struct{ name, id string }

// findPointers returns those of some versions that are pointers, of files that the working tree has in LFS.
func findPointers(ctx context.Context, top string, versions []version) (map[version]pointer, error) {
	if len(versions) == 0 {
		return nil, nil
	}
	var names strings.Builder
	for _, v := range versions {
		names.WriteString(v.name + "\x00")
	}
	out, err := RunWithInput(ctx, top, names.String(), "check-attr", "--stdin", "-z", "filter")
	if err != nil {
		return nil, err
	}
	inLFS := withLFSFilter(out)
	versions = slices.DeleteFunc(slices.Clone(versions), func(v version) bool { return !inLFS[v.name] })
	sizes, err := blobSizes(ctx, top, versions)
	versions = slices.DeleteFunc(versions, func(v version) bool { return sizes[v.id] > maxPointer })
	if err != nil || len(versions) == 0 {
		return nil, err
	}
	if out, err = RunWithInput(ctx, top, idLines(versions), "cat-file", "--batch=%(objectname)"); err != nil {
		return nil, err
	}
	pointers := map[version]pointer{}
	for _, v := range versions {
		rest, ok := strings.CutPrefix(out, v.id+"\n")
		size := int(sizes[v.id])
		if !ok || len(rest) <= size {
			return nil, fmt.Errorf("git cat-file did not give the content of %s", v.name)
		}
		if p, ok := parsePointer(rest[:size]); ok {
			pointers[v] = p
		}
		out = rest[size+1:]
	}
	return pointers, nil
}

// withLFSFilter reads the answer of check-attr: a name, an attribute and its value, for each file.
func withLFSFilter(out string) map[string]bool {
	names := map[string]bool{}
	for answer := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(answer) == 3 && answer[2] == "lfs" {
			names[answer[0]] = true
		}
	}
	return names
}

// blobSizes returns the sizes of some versions, by id.
func blobSizes(ctx context.Context, top string, versions []version) (map[string]int64, error) {
	if len(versions) == 0 {
		return nil, nil
	}
	out, err := RunWithInput(ctx, top, idLines(versions), "cat-file", "--buffer", "--batch-check=%(objectsize)")
	if err != nil {
		return nil, err
	}
	sizes := map[string]int64{}
	for _, v := range versions {
		var line string
		line, out, _ = strings.Cut(out, "\n")
		if sizes[v.id], err = strconv.ParseInt(line, 10, 64); err != nil {
			return nil, fmt.Errorf("the clone lacks the content of %s (%s)", v.name, v.id)
		}
	}
	return sizes, nil
}

func idLines(versions []version) string {
	var ids strings.Builder
	for _, v := range versions {
		ids.WriteString(v.id + "\n")
	}
	return ids.String()
}
