package locate

import (
	"path"
	"regexp"
	"strings"
)

var (
	// loaderQuery is what a bundler leaves after a file's name, as in "Cart.vue?vue&type=script".
	loaderQuery = regexp.MustCompile(`(\.\w+)\?.*$`)
	// pathNote is a remark after a file's name, as in PHPStan's "Priced.php (in context of class Cart)".
	pathNote = regexp.MustCompile(`(\.\w+) +(?:\(.*\)|\[.*\])$`)
	// generatedModule is the query of a module that a bundler made from a file. Its lines are not the file's.
	generatedModule = regexp.MustCompile(
		`\.\w+\?(?:.*&)?(?:type=(?:template|style|custom)|raw|url|inline|(?:shared)?worker|commonjs-\w+)(?:&|$)`)
)

// plainPath returns a report's path with slashes, and without a scheme, a bundler's loaders and query, or a remark.
// A file that really has such a name keeps it.
func (x *Index) plainPath(spelled string) string {
	if loaders := strings.LastIndexByte(spelled, '!'); loaders >= 0 && strings.Contains(spelled[:loaders], "loader") {
		spelled = spelled[loaders+1:]
	}
	p := slashPath(withoutScheme(spelled))
	if !strings.ContainsAny(spelled, "? ") || len(x.files().byEnd[path.Base(p)]) > 0 {
		return p
	}
	return slashPath(withoutScheme(pathNote.ReplaceAllString(loaderQuery.ReplaceAllString(spelled, "$1"), "$1")))
}
