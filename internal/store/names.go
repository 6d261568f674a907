package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"
)

// longestName is the most bytes that a file system takes for one name.
const longestName = 255

// refused reports whether a character may not be in a name in the reports folder. actions/upload-artifact refuses
// the whole folder for one such name, and a record, being JSON, cannot name a file that is not in UTF-8.
func refused(r rune) bool { return r == utf8.RuneError || strings.ContainsRune("\":<>|*?\r\n", r) }

// portablePath is [portableName] for each name in a path.
func portablePath(path string) string {
	names := strings.Split(path, "/")
	for i, name := range names {
		names[i] = portableName(name)
	}
	return strings.Join(names, "/")
}

// portableName replaces each refused character with _, and puts a hash of the name after the last, so that two names
// stay two. The ending is kept, since it tells a file's type. Any other name is returned as it is.
func portableName(name string) string {
	last := strings.LastIndexFunc(name, refused)
	if last < 0 {
		return name
	}
	_, size := utf8.DecodeRuneInString(name[last:])
	start, end := name[:last+size], name[last+size:]
	start = strings.Map(func(r rune) rune {
		if refused(r) {
			return '_'
		}
		return r
	}, start)
	hash := fmt.Sprintf("%.4x_", sha256.Sum256([]byte(name)))
	end = end[max(0, len(hash)+len(end)-longestName):]
	start = start[:min(len(start), longestName-len(hash)-len(end))]
	return strings.ToValidUTF8(start+hash+end, "")
}

// attachmentSource matches where an Allure result names the file of an attachment.
var attachmentSource = regexp.MustCompile(`"source"\s*:\s*("(?:[^"\\]|\\.)*")`)

// withPortableLinks returns an Allure result or container that names its attachments as they are kept.
// Any other file is returned as it is.
func withPortableLinks(name string, content io.Reader) (io.Reader, error) {
	if !strings.HasSuffix(name, "-result.json") && !strings.HasSuffix(name, "-container.json") {
		return content, nil
	}
	const mostInMemory = 8 << 20
	start, err := io.ReadAll(io.LimitReader(content, mostInMemory))
	start = attachmentSource.ReplaceAllFunc(start, func(field []byte) []byte {
		var source string
		if json.Unmarshal(attachmentSource.FindSubmatch(field)[1], &source) != nil || portableName(source) == source {
			return field
		}
		quoted, _ := json.Marshal(portablePath(source)) // strings always encode
		return append([]byte(`"source":`), quoted...)
	})
	return io.MultiReader(bytes.NewReader(start), content), err
}
