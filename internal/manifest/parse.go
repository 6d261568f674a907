package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// parse returns the document's top node, or nil after an error.
func (l *loader) parse(content []byte) *yaml.Node {
	errsBefore := len(l.errs)
	report := func(line, column int, message string) {
		l.errs = append(l.errs, Error{File: l.file, Line: line, Column: column, Message: message})
	}
	if len(content) > maxFileSize {
		report(1, 1, "is larger than 1 MiB")
		return nil
	}
	if text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content); err == nil {
		content = bytes.TrimLeft(text, "\ufeff") // after a second mark, the parser would lose characters
	}
	switch first, second, err := decode(content); {
	case err != nil:
		report(diagnose(content, err))
	case len(second.Content) > 0 && second.Content[0].Tag != "!!null":
		report(second.Line, 1, "a second document begins here; a manifest is one")
	case len(first.Content) == 0:
		report(1, 1, "is empty; it needs suites or releases")
	default:
		if findLookalikes(&first, report); len(l.errs) == errsBefore {
			return first.Content[0]
		}
	}
	return nil
}

// decode reads up to two documents.
func decode(content []byte) (first, second yaml.Node, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	if err = decoder.Decode(&first); err == nil {
		err = decoder.Decode(&second)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return first, second, err
}

// invisibleSpace matches a character that looks like a space, or like nothing, and is a letter to YAML.
const invisibleSpace = `[\x{A0}\x{2000}-\x{200B}\x{202F}\x{205F}\x{2060}\x{3000}\x{FEFF}]`

var (
	strayInvisibleSpace = regexp.MustCompile(`^(?:-|\w+:)?(` + invisibleSpace + `)|(` + invisibleSpace + `)$`)
	curlyQuoted         = regexp.MustCompile(`^[“„‘].*[”“’]$`)
)

func invisibleSpaceMessage(char string) string {
	return fmt.Sprintf("has %U, a no-break or invisible space that YAML takes for a letter; "+
		"delete it, or type a plain space", []rune(char)[0])
}

// findLookalikes reports invisible spaces and curly quotes in unquoted text, which YAML accepts as part of it.
func findLookalikes(node *yaml.Node, report func(line, column int, message string)) {
	if node.Kind == yaml.ScalarNode && node.Style == 0 {
		if match := strayInvisibleSpace.FindStringSubmatch(node.Value); match != nil {
			report(node.Line, node.Column, invisibleSpaceMessage(match[1]+match[2]))
		} else if curlyQuoted.MatchString(node.Value) {
			report(node.Line, node.Column, "has curly quotes, which YAML takes for part of the text; use straight ones")
		}
	}
	for _, child := range node.Content {
		findLookalikes(child, report)
	}
}
