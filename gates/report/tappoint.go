package report

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// A tapPoint is a line that starts with "ok" or "not ok", and what its diagnostics say.
type tapPoint struct {
	failed       bool
	number, name string
	// marked is set if the line has more of a point than the word "ok".
	marked     bool
	directive  tapDirective
	reason     string
	indent     int
	opensBrace bool
	subtests   *tapLevel

	seconds             float64
	isSuite, hookFailed bool
	message, detail     string
	hint                Hint
}

type tapDirective string

const todo tapDirective = "todo"

var (
	tapPointLine = regexp.MustCompile(`^(not )?ok(?:$|\s+(?:(\d+)(?:\s+|$))?(-(?:\s+|$))?)`)
	// tapComment is a directive, or the time that node-tap writes in its place.
	tapComment = regexp.MustCompile(`(?i)(?:^|\s)#\s*(skip\S*|todo\b|time=)`)
	tapEscapes = strings.NewReplacer(`\#`, `#`, `\\`, `\`)
	// goOKLine is what "go test" prints for a package.
	goOKLine = regexp.MustCompile(`^ok(?:  |\t)\s*\S+\s+(?:\(cached\)|\d+\.\d+s)`)
)

// parseTAPPoint returns the point on a line without indentation, or nil.
func parseTAPPoint(line []byte) *tapPoint {
	if !startsWith(line, "ok") && !startsWith(line, "not ok") {
		return nil
	}
	m := tapPointLine.FindSubmatch(line)
	if m == nil || goOKLine.Match(line) {
		return nil
	}
	p := &tapPoint{
		failed: len(m[1]) > 0,
		number: string(m[2][:min(len(m[2]), 20)]),
		marked: len(m[1])+len(m[2])+len(m[3]) > 0,
	}
	text := string(line[len(m[0]):])
	text, p.opensBrace = strings.CutSuffix(" "+text, " {")
	if at := tapComment.FindStringSubmatchIndex(text); at != nil {
		if word := strings.ToLower(text[at[2]:at[3]]); word != "time=" {
			p.directive, p.reason = tapDirective(word[:len(todo)]), text[at[1]:]
		}
		text = text[:at[0]]
	}
	p.name = strings.TrimSpace(text)
	return p
}

// toCase makes a case, still without an ID, of a point that has no subtests.
func (p *tapPoint) toCase(cl cleaner) Case {
	c := Case{State: Passed, Seconds: p.seconds}
	switch {
	case p.failed && p.directive == todo, !p.failed && p.directive != "" && p.directive != todo:
		c.State, c.Output, c.ExpectedFailure = Skipped, cl.cleanText(p.reason), p.failed
	case p.failed:
		c.addIssue(p.issue(cl, AssertError))
	}
	return c
}

func (p *tapPoint) issue(cl cleaner, kind State) Issue {
	fallback := noReason
	if p.directive != "" {
		fallback = `the test is "not ok", which SKIP does not excuse`
	}
	return cl.newIssue(kind, cmp.Or(p.message, fallback), p.detail, p.hint)
}

// tapNotes are the diagnostics after a point: a block of YAML, or else comments or indented text.
type tapNotes struct {
	yaml, text headTail
	inYAML     bool
	// markIndent is the indentation of the block's "---", and keyIndent that of its keys, which may be more.
	markIndent, keyIndent int
	comments              bool
}

func (n *tapNotes) reset() {
	n.yaml.reset()
	n.text.reset()
	n.comments = false
}

// takeYAML reports whether a line belongs to a block of YAML. A block that lacks its "..." ends with its indentation.
func (n *tapNotes) takeYAML(line []byte, indent int) bool {
	text := string(line[indent:min(len(line), indent+4)])
	switch {
	case !n.inYAML:
		n.inYAML, n.markIndent = indent > 0 && text == "---", indent
		return n.inYAML
	case text != "" && indent < n.markIndent:
		n.inYAML = false
		return false
	case text == "..." && indent == n.markIndent:
		n.inYAML = false
	default:
		if n.yaml.size == 0 {
			n.keyIndent = indent
		}
		n.yaml.write(line[min(indent, n.keyIndent):])
		n.yaml.write([]byte{'\n'})
	}
	return true
}

func (n *tapNotes) takeText(text []byte, indented bool) {
	comment, isComment := bytes.CutPrefix(text, []byte("#"))
	if isComment || indented {
		n.comments = n.comments || isComment
		n.text.write(bytes.TrimSpace(comment))
		n.text.write([]byte{'\n'})
	}
}

// describe fills in what the notes say of their point.
func (n *tapNotes) describe(cl cleaner, p *tapPoint) {
	if p.name = cl.shortName(p.name); cl.mask(p.name) == p.name { // unescaping could hide a secret from the mask
		p.name = tapEscapes.Replace(p.name)
	}
	switch {
	case n.yaml.size > 0:
		p.readYAML(cl, parseTAPFields(cl.cleanTextOf(&n.yaml)))
	case n.comments: // Perl and bats say where first, and then what
		p.detail = cl.cleanTextOf(&n.text)
		p.message = firstLines(strings.SplitN(strings.ReplaceAll(p.detail, "\n\n", "\n"), "\n", maxMessageLines+1))
	default:
		p.detail = cl.cleanTextOf(&n.text)
		p.message = summarize(p.detail)
	}
}

// A tapField is a key of a block of YAML, and its value as text.
type tapField struct{ key, value string }

// parseTAPFields splits a block of YAML at its outermost keys. Producers write too loosely for a parser of YAML.
func parseTAPFields(yaml string) (fields []tapField) {
	start := 0 // of the latest field's value
	for at, end := 0, 0; at < len(yaml); at = end {
		line, _, _ := strings.Cut(yaml[at:], "\n")
		end = min(at+len(line)+1, len(yaml))
		if key, _, ok := strings.Cut(line, ":"); ok && key != "" && !strings.ContainsAny(key, " \t") {
			fields, start = append(fields, tapField{key: key}), at+len(key)+1
		}
		if len(fields) > 0 {
			fields[len(fields)-1].value = strings.TrimSpace(yaml[start:end])
		}
	}
	return fields
}

// text is the value without the quotes or the indentation of YAML.
func (f tapField) text() string {
	mark, block, _ := strings.Cut(f.value, "\n")
	if mark != "" && strings.Trim(mark, "|>+-") == "" {
		return strings.TrimSpace(leadingSpace.ReplaceAllString(block, ""))
	}
	if n := len(f.value); n > 1 && f.value[0] == '\'' && f.value[n-1] == '\'' {
		return strings.ReplaceAll(f.value[1:n-1], "''", "'")
	}
	if unquoted, err := strconv.Unquote(f.value); err == nil {
		return unquoted
	}
	return f.value
}

var (
	leadingSpace = regexp.MustCompile(`(?m)^ +`)
	// bareFrame is a frame of V8's, whose "at" Node's runner and node-tap leave out.
	bareFrame = regexp.MustCompile(`(?m)^(?:at )?(.*:\d+:\d+\)?)$`)
	// tapPlace is "path:7:3", "function (path:7:3)", or a mapping with a file and a line.
	tapPlace = regexp.MustCompile(`^(?:.* \()?(.+?):(\d+)(?::\d+)?\)?$`)
	tapFile  = regexp.MustCompile(`(?m)^\s*file(?:Name)?: ['"]?(.+?)['"]?$`)
	tapLine  = regexp.MustCompile(`(?m)^\s*line(?:Number)?: (\d+)$`)
)

func (p *tapPoint) readYAML(cl cleaner, fields []tapField) {
	var facts, stack []string
	for _, f := range fields {
		switch {
		case f.key == "duration_ms":
			p.seconds = parseSeconds(f.value) / 1000
		case f.key == "type":
			p.isSuite = f.text() == "suite"
		case !p.failed:
		case f.key == "failureType":
			p.hookFailed = f.text() == "hookFailed"
		case f.key == "error", f.key == "message":
			p.message = f.text()
			facts = append(facts, p.message)
		case f.key == "location", f.key == "at":
			p.hint = parseTAPPlace(f.text())
		case f.key == "stack":
			stack = append(stack, bareFrame.ReplaceAllString(f.text(), "    at $1"))
		default:
			facts = append(facts, f.key+": "+f.text())
		}
	}
	p.detail = cl.cleanText(strings.Join(append(facts, stack...), "\n"))
	p.message = cmp.Or(p.message, summarize(cl.cleanText(strings.Join(facts, "\n"))))
}

func parseTAPPlace(text string) Hint {
	var file, line string
	if m := tapPlace.FindStringSubmatch(text); m != nil {
		file, line = m[1], m[2]
	} else if f, l := tapFile.FindStringSubmatch(text), tapLine.FindStringSubmatch(text); f != nil && l != nil {
		file, line = f[1], l[1]
	}
	n, _ := strconv.ParseUint(line, 10, 28) // 0 if there is none
	return Hint{File: file, Line: int(n)}
}
