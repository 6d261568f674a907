package scaffold

import (
	"bytes"
	"embed"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"golang.org/x/mod/semver"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

//go:embed templates
var sources embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"yaml":     scalar,
	"shell":    textfmt.Quote,
	"list":     func(words ...string) []string { return words },
	"base":     path.Base,
	"newest":   newest,
	"flow":     flow,
	"expr":     expression,
	"isBefore": isBefore,
	"contains": strings.Contains,
	"line":     line,
}).ParseFS(sources, "templates/*"))

func render[T *Draft | Project | Workflow](name string, data T) ([]byte, error) {
	var text bytes.Buffer
	err := templates.ExecuteTemplate(&text, name, data)
	return text.Bytes(), err
}

// Entry returns the project's gate, indented as an entry of suites.gates.
func (p Project) Entry() (string, error) {
	text, err := render(p.kind.template+".yaml", p)
	return "    " + strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", "\n    "), err
}

var plainScalar = regexp.MustCompile(`^[A-Za-z.][\w./*-]*$`)

// scalar writes text so that YAML reads it back, in a flow collection too.
func scalar(text string) string {
	if plainScalar.MatchString(text) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}

// line writes a command as the value of a key, with quotes only if YAML needs them.
func line(command string) string {
	if strings.Contains(command+" ", ": ") {
		return strconv.Quote(command)
	}
	return command
}

// flow writes a list on one line.
func flow(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = scalar(text)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// expression writes what a matrix, or GitHub, replaces by a value.
func expression(name string) string { return "${{ " + name + " }}" }

func compareVersions(a, b string) int { return semver.Compare("v"+a, "v"+b) }

func isBefore(version, other string) bool { return compareVersions(version, other) < 0 }

// newest returns the highest of some versions, or "" if there are none.
func newest(versions []string) string {
	if len(versions) == 0 {
		return ""
	}
	return slices.MaxFunc(versions, compareVersions)
}
