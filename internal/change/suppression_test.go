package change

import (
	"fmt"
	"strings"
	"testing"
)

func TestSuppressions(t *testing.T) {
	for _, tc := range []sourceCase{
		{name: "added", file: "a.py", diff: `
-pay(FEE)
+pay(FEE)  # noqa: F821
+bill()  #type:ignore[misc]
+def debug():  # pragma: no cover
+    pass`, want: "1 2 3"},
		{name: "on a line that is edited", file: "a.py", diff: `
-pay(1)  # noqa
+pay(2)  # noqa`},
		{name: "widened", file: "a.py", diff: `
-pay(1)  # noqa: E501
+pay(1)  # noqa`, want: "1"},
		{name: "moved with its line", file: "a.py", diff: `
-pay(1)  # noqa
 bill()
 close()
 if late:
+    pay(1)  # noqa
     warn()`},
		{name: "taken to another line", file: "a.py", diff: `
-pay(1)  # noqa
+pay(1)
 bill()
+close(X)  # noqa`, want: "3"},
		{name: "in a string", file: "a.py", diff: `
+help = "add # noqa to the line"`},
		{name: "TypeScript", file: "a.ts", diff: `
+/* eslint-disable no-console */
+// @ts-ignore
+pay() // as we ignore nothing`, want: "1 2"},
		{name: "Go", file: "a.go", diff: `
 package a
+var _ = pay() //nolint:errcheck`, want: "2"},
		{name: "an annotation", file: "A.java", diff: `
+@SuppressWarnings("unchecked")
 class A {}`, want: "1"},
		{name: "a language that is not read", file: "a.sh", diff: `
+# shellcheck disable=SC2086
 rm $x`, want: "1"},
		{name: "prose", file: "a.md", diff: `
+Write # noqa there.`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			c := tc.take(t)
			var lines []string
			for _, item := range c.Suppressions(t.Context(), Scopes{{Dir: ".", Code: codeInSrc.Code}}) {
				lines = append(lines, fmt.Sprint(item.Line))
			}
			if got := strings.Join(lines, " "); got != tc.want {
				t.Errorf("got the lines %q, want %q", got, tc.want)
			}
		})
	}
}
