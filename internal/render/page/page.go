// Package page draws a record as one HTML page that loads nothing from outside.
//
// The work is divided by size. Verdicts, gates, the timeline and release notes are few, so they are
// plain markup and need no script. Cases may number hundreds of thousands, so they travel as JSON,
// and the page's script draws one page of each list at a time.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

//go:embed assets/*.html assets/*.css assets/*.js
var assets embed.FS

// Write writes the page for rec to w.
func Write(w io.Writer, rec *record.Record) error {
	v := view.Of(rec)
	markup, err := render(v)
	if err != nil {
		return fmt.Errorf("drawing the page: %w", err)
	}
	// The cases come last, so that a browser shows the verdict before it has read them.
	if _, err := io.WriteString(w, markup+`<script type="application/json" id="data">`); err != nil {
		return err
	}
	// The encoder escapes every "<", so no text can end the element.
	if err := json.NewEncoder(w).Encode(newPayload(v)); err != nil {
		return fmt.Errorf("writing the page's cases: %w", err)
	}
	_, err = io.WriteString(w, "</script>\n</body>\n</html>\n")
	return err
}

// A document is what the template draws.
type document struct {
	Policy string
	Style  template.CSS
	Script template.JS
	Run    run
}

// render returns the page as far as its cases.
func render(v *view.View) (string, error) {
	style, err := bundle("base.css", "run.css", "cases.css", "coverage.css")
	if err != nil {
		return "", err
	}
	script, err := bundle("theme.js", "tests.js", "rows.js", "list.js", "search.js", "keys.js", "main.js")
	if err != nil {
		return "", err
	}
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"attempts": view.Attempts,
		"brief":    brief,
		"cell":     view.Brief,
		"counts":   countsInWords,
		"duration": duration,
		"first":    textfmt.First,
		"hex":      shortHex,
		"level":    statusOfLevel,
		"link":     link,
		"number":   number,
		"plural":   plural,
		"reused":   view.Reused,
		"status":   statusOf,
	}).ParseFS(assets, "assets/*.html")
	if err != nil {
		return "", err
	}
	var b strings.Builder
	err = t.Execute(&b, document{
		Policy: policy(style, script),
		Style:  template.CSS(style),
		Script: template.JS(script),
		Run:    newRun(v),
	})
	// One pass over the finished markup reaches every field that the template prints.
	return visible(b.String()), err
}

// bundle joins assets. It drops carriage returns, as a browser does before it checks a hash.
func bundle(names ...string) (string, error) {
	var b strings.Builder
	for _, name := range names {
		text, err := assets.ReadFile("assets/" + name)
		if err != nil {
			return "", err
		}
		b.Write(text)
	}
	return strings.ReplaceAll(b.String(), "\r", ""), nil
}

// policy returns a content security policy that admits the page's own style and script and nothing else.
// Requiring trusted types also bars that script from turning a string into markup.
func policy(style, script string) string {
	hash := func(s string) string {
		sum := sha256.Sum256([]byte(s))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; style-src " + hash(style) + "; script-src " + hash(script) +
		"; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
}
