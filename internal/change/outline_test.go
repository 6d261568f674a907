package change

import (
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func checkOf(c *Change, code []string, least float64) coverageCheck {
	return coverageCheck{
		scope: Scope{Dir: ".", Code: code}, min: &least, tree: os.DirFS(c.Top), mask: strings.Clone,
		outlines: c.outlines(),
	}
}

// A sourceCase changes one file. Its text is a diff: a line starts with -, + or a space.
type sourceCase struct {
	name, file, diff string
	// reports has what each report says of the file's lines. With none, they list only the file named other.
	reports []report.Lines
	other   string
	want    string
}

var sourceCases = []sourceCase{
	{name: "an argument of a statement that never ran", file: "a.py", reports: []report.Lines{"110---1"}, diff: `
 def pay(sum):
     if sum < 0:
         fail(
             "owed",
-            sum,
+            -sum,
         )
     return sum`, want: "0 of 1, missed [src/a.py:5]"},
	{name: "a statement that ran in the report that lists less", file: "a.js",
		reports: []report.Lines{"-1", "00000"}, diff: `
 function pay(sum) {
   return round(
-    sum)
+    sum, 2
+  )
 }`, want: "1 of 1"},
	{name: "a callback's body is not its caller", file: "a.js", reports: []report.Lines{"1-0"}, diff: `
 on("pay", () => {
   // nobody does
-  charge(1)
+  charge(2)
 })`, want: "0 of 1, missed [src/a.js:3]"},
	{name: "a body that starts on a line that never ran", file: "a.js", reports: []report.Lines{"0"}, diff: `
 const bill = () => ({
-  sum: 1,
+  sum: 2,
 })`, want: "0 of 1, missed [src/a.js:2]"},
	{name: "and one whose line did, which says nothing of it", file: "a.js", reports: []report.Lines{"1"}, diff: `
 const bill = () => ({
-  sum: 1,
+  sum: 2,
 })`, want: "0 of 0, review src/a.js:2 The coverage reports leave out the changed line 2."},
	{name: "comments, blanks and brackets in a block that never ran", file: "a.go",
		reports: []report.Lines{"-000000"}, diff: `
 package a
 func pay() {
-	// chrage
-	charge() // ocne
+	// charge
+	charge() // once
+
-}
+} // pay`, want: "0 of 0"},
	{name: "a string that only looks like a comment", file: "a.go", reports: []report.Lines{"-000"}, diff: `
 package a
 func pay() {
-	get("a://b")
+	get("a://c")
 }`, want: "0 of 1, missed [src/a.go:3]"},
	{name: "a line that is indented anew in Python", file: "a.py", reports: []report.Lines{"100"}, diff: `
 if late:
     warn()
-charge() # always
+    charge()`, want: "0 of 1, missed [src/a.py:3]"},
	{name: "code that comes out of a comment", file: "a.c", reports: []report.Lines{"10"}, diff: `
 void pay() {
-  /*
   charge();
-  */
 }`, want: "0 of 1, missed [src/a.c:2]"},
	{name: "statements that change places", file: "a.py", reports: []report.Lines{"00"}, diff: `
-lock() # first
-pay() # second
+pay()
+lock()`, want: "0 of 1, missed [src/a.py:2]"},
	{name: "a variable that holds a function", file: "a.go", reports: []report.Lines{"---00"}, diff: `
 package a
 var pay = command{
-	name: "pay",
+	name: "settle",
 	run: func() {
 		charge()
 	},
 }`, want: "0 of 0"},
	{name: "an empty list", file: "a.py", reports: []report.Lines{"0"}, diff: `
 pay(
-    [],
+    {},
 )`, want: "0 of 1, missed [src/a.py:2]"},
	{name: "a test that becomes code", file: "a.rs", reports: []report.Lines{"0"}, diff: `
-#[cfg(test)]
 fn refund() -> u8 { 2 }`, want: "0 of 1, missed [src/a.rs:1]"},
	{name: "tests beside the code", file: "a.rs", reports: []report.Lines{"0--1111"}, diff: `
+fn refund() -> u8 { 2 }
+#[cfg(test)]
+mod tests {
+    #[test]
+    fn adds() {
+        assert_eq!(1 + 1, 2);
+    }
+}`, want: "0 of 1, missed [src/a.rs:1]"},
	{name: "a comment in a file that no report lists", file: "a.js", other: "b.js", diff: `
+// Pays.
 pay()`, want: "0 of 0"},
	{name: "types", file: "a.ts", other: "b.ts", diff: `
+import type { Id } from "./id"
+export interface Bill {
+  id: Id
+}`, want: "0 of 0"},
	{name: "types in Go", file: "a.go", other: "b.go", diff: `
+package a
+type bill struct{ sum int }
+func (bill) marker() {}`, want: "0 of 0"},
	{name: "the first of its extension", file: "a.tsx", other: "b.ts", diff: `
+export const Bill = () => <b>{sum()}</b>`, want: "0 of 0, unmeasured [src/a.tsx]"},
	{name: "Kotlin beside Java", file: "A.kt", other: "B.java", diff: `
+fun pay() = charge(1)`, want: "0 of 0, unmeasured [src/A.kt]"},
	{name: "a style sheet", file: "a.css", other: "b.ts", diff: `
+b { color: red }`, want: "0 of 0"},
	{name: "a language that nothing measures", file: "a.py", other: "b.ts", diff: `
+# Pays.
+pay()`, want: "0 of 0, review src/a.py:2 No coverage report measures the language of the changed line 2."},
	{name: "statements that a report leaves out", file: "a.py", reports: []report.Lines{"---1"}, diff: `
+if debug:  # pragma: no cover
+    dump()
+    stop()
+pay()`, want: "1 of 1, review src/a.py:1 The coverage reports leave out the changed lines 1-3."},
	{name: "a file that cannot be read as tokens", file: "a.py", reports: []report.Lines{"00"}, diff: `
+# a comment
+pay("""`, want: "0 of 2, missed [src/a.py:1-2]"},
}

func (tc sourceCase) side(without byte) (text string) {
	for line := range strings.SplitSeq(tc.diff[1:], "\n") {
		if line[0] != without {
			text += line[1:] + "\n"
		}
	}
	return text
}

func (tc sourceCase) take(t *testing.T) *Change {
	t.Helper()
	r, file := testbed.NewRepo(t), "src/"+tc.file
	base := r.Commit("base", testbed.Files{file: tc.side('+')})
	r.Write(testbed.Files{file: tc.side('-')})
	c, err := Take(t.Context(), r.Dir, base, codeInSrc)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCoverageKnowsTheSource(t *testing.T) {
	for _, tc := range sourceCases {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			c, file := tc.take(t), "src/"+tc.file
			var measured *report.LineCoverage
			if tc.other != "" {
				measured = listing("src/"+tc.other, "1")
			}
			for _, lines := range tc.reports {
				measured = report.JoinCoverage(measured, listing(file, lines))
			}
			changed, review := checkOf(c, codeInSrc.Code, 80).measure(c.Files, measured)
			got := fmt.Sprintf("%d of %d", changed.Covered, changed.Lines)
			if len(changed.Missed) > 0 {
				got += fmt.Sprint(", missed ", changed.Missed)
			}
			if len(changed.Unmeasured) > 0 {
				got += fmt.Sprint(", unmeasured ", changed.Unmeasured)
			}
			for _, item := range review {
				got += fmt.Sprintf(", review %s:%d %s", item.File, item.Line, item.Message)
			}
			if got != tc.want {
				t.Errorf("got  %s\nwant %s", got, tc.want)
			}
		})
	}
}

func listing(file string, lines report.Lines) *report.LineCoverage {
	return &report.LineCoverage{ByFile: map[string]report.Lines{file: lines}, Extensions: []string{path.Ext(file)}}
}
