package releasenotes_test

import (
	"path/filepath"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

func withPaths(paths ...string) releasenotes.Config {
	c := complete
	c.Paths = paths
	return c
}

func TestPaths(t *testing.T) {
	r := released(t)
	r.commit("Add a cart (#20)", "src/cart.c")
	r.commit("Test the cart (#21)", "src/deep/cart_test.c")
	r.commit("Explain the cart (#22)", "docs/cart.md")
	r.commit("Add a tool (#23)", "src-tools/gen.c", "README.md")
	r.on("route", func() { r.commit("Add a route", "app/[id]/page.ts") })
	r.mergePull(24, "route")
	r.git("commit", "-q", "--allow-empty", "-m", "Change nothing (#25)")

	for _, tc := range []struct{ paths, want []string }{
		{[]string{"src"}, lacks("#20", "#21")},
		{[]string{"./src/", "docs/cart.md"}, lacks("#20", "#21", "#22")},
		{[]string{"!**/*_test.c", "src"}, lacks("#20")},
		{[]string{"!docs", "!src/deep"}, lacks("#20", "#23", "#24")},
		{[]string{".", "!src*", "!*.md"}, lacks("#22", "#24")},
		{[]string{"*.md"}, lacks("#23")},
		{[]string{"{app,docs}"}, lacks("#22", "#24")},
		{[]string{"app/[id]"}, lacks("#24")},
		{[]string{"src*{,.c}"}, lacks("#20", "#21", "#23")},
	} {
		report := r.expect(withPaths(tc.paths...), next(""), tc.want...)
		expectEqual(t, report.Sections[0].Excused, 6-len(tc.want))
	}
}

func TestPathsAreRelativeToTheFolder(t *testing.T) {
	r := emptyRepo(t)
	r.release("api/v1.0.0", "Start", "api/src/main.go")
	r.release("web/v1.0.0", "Add a site (#20)", "src/site.js")
	r.commit("Add a route (#21)", "api/src/route.go")
	r.commit("Share a type (#22)", "shared/type.go")
	r.commit("Explain the route (#23)", "api/docs/route.txt")
	r.write("api/"+notes, next(""))

	for _, tc := range []struct{ paths, want []string }{
		{[]string{"src", "../shared/*.go"}, lacks("#21", "#22")},
		{[]string{"!docs"}, lacks("#21")},
	} {
		c := withPaths(tc.paths...)
		c.TagPrefix = "api/v"
		expectFindings(t, releasenotes.Check(t.Context(), filepath.Join(r.dir, "api"), c), tc.want...)
	}
}

func TestPathThatNeverMatchedIsInvalid(t *testing.T) {
	testbed.Slow(t, "it runs git many times")
	r := released(t)
	r.commit("Add a cart (#20)", "lib/cart.c")
	r.git("mv", "lib", "pkg")
	r.git("commit", "-q", "-m", "Move the cart")
	r.write("new/tax.c", "")

	valid := withPaths("lib/*.c", "pkg", "new")
	r.expect(valid, next(""), lacks("#20")...)
	expectEqual(t, valid.ValidatePaths(t.Context(), r.dir), nil)

	for _, typo := range []string{"scr", "!dcos", "lib/*.go", "../src", "Pkg"} {
		c := withPaths("pkg", typo)
		problems := c.ValidatePaths(t.Context(), r.dir)
		expectEqual(t, len(problems), 1)
		expectNothingToCheck(t, r.check(c, next("#20")), typo, "paths: "+problems[0].Message)
	}
	// A shallow clone cannot tell, and is red for being shallow.
	expectEqual(t, valid.ValidatePaths(t.Context(), r.clone("--depth=1").dir), nil)
}
