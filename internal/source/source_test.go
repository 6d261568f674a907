package source_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/internal/source"
)

func TestFamilyOf(t *testing.T) {
	for want, names := range map[source.Family]string{
		"javascript": "a.js a.jsx a.mjs a.cjs a.ts a.d.ts a.tsx a.mts a.cts a.vue src/a.svelte",
		"jvm":        "A.java A.kt A.scala",
		"c":          "a.c a.h a.cc a.cpp a.hpp",
		"python":     "a.py a.pyi",
		"":           "build.gradle.kts build.sbt a.css go py.d/Makefile",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := source.FamilyOf(name); got != want {
				t.Errorf("FamilyOf(%s) = %q, want %q", name, got, want)
			}
		}
	}
}

// The clock stands still, so that a slow machine does not reach the limit on time before the others.
func TestDoubtIsAnError(t *testing.T) { synctest.Test(t, testDoubtIsAnError) }

func testDoubtIsAnError(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.css", "a {}", "not known"},
		{"a.py", strings.Repeat("\n", source.MaxSize+1), "larger than"},
		{"a.js", strings.Repeat("(", source.MaxDepth+1), "brackets deep"},
		{"a.py", "# note\rrun()", "carriage return"},
		{"a.py", "x\x00", "NUL"},
		{"a.py", "x = (1,\n", "line 1 is not closed"},
		{"a.py", "x = 1\ny = (1]", "line 2 closes"},
		{"a.py", "x = 'a\ny = 'b\n", "line 1 has text"},
		{"a.py", `x = """a`, "not closed"},
		{"a.go", "package a\nfunc f() { if }", "expected operand"},
		{"a.go", "package a /*", "not terminated"},
		{"a.js", "/* a", "not closed"},
		{"a.js", "x = `a ${b", "not closed"},
		{"a.js", "}", "not understood"},
		{"a.py", strings.Repeat(",", source.MaxTokens+1), "tokens"},
		{"a.go", strings.Repeat(";", source.MaxTokens+1), "tokens"},
		{"a.jsx", "x = <p>text", "not closed"},
		{"a.vue", "<script lang=\"coffee\">\n</script>", "not understood"},
		{"A.java", `// \u000a run();`, "not understood"},
		{"a.c", "#if A\nvoid f() {\n#else\nvoid g() {\n#endif\n}", "not closed"},
		{"a.cpp", `auto s = R"x(a)";`, "not closed"},
		{"a.rs", "/* /* */", "not closed"},
		{"a.rb", "x = <<~A\ntext\n", "not closed"},
		{"a.php", "<?php $x = <<<A\ntext\n", "not closed"},
	} {
		file, err := source.Read(t.Context(), c.name, []byte(c.text))
		if file != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Read(%s, %.40q) gave the error %v, want one with %q", c.name, c.text, err, c.want)
		}
	}
}

func TestReadStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, s := range samples(t) {
		if _, err := source.Read(ctx, s.name, []byte(s.text)); !errors.Is(err, context.Canceled) {
			t.Errorf("Read(%s) gave the error %v, want the context's", s.name, err)
		}
	}
}

func TestOnlyDeclarations(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"a.py", "", true},
		{"__init__.py", "'Doc.'\nfrom .a import b\n__all__ = ['b']", true},
		{"__init__.py", "__all__ = names()", false},
		{"a.py", "import a; a.run()", false},
		{"a.py", "class A:\n  'Doc.'", false},
		{"a.pyi", "size = 1\ndef f(): ...", true},
		{"a.go", "package a\ntype T int\nvar x = f()\nfunc g() {}", true},
		{"a.go", "package a\nvar f = func() { g() }", false},
		{"a.ts", "import a from 'a'\nexport type F = () => void\nexport * from 'b'\nexport default a", true},
		{"a.ts", "declare global { var a: 1 }\nnamespace N { export interface I {} }", true},
		{"a.ts", "type A = B<C>\nrun()", false},
		{"a.ts", "interface A {} run()", false},
		{"a.ts", "import a from 'a'\n{ run() }", false},
		{"a.ts", "interface A\n{ run(): void }", true},
		{"a.ts", "export enum Size { Small }", false},
		{"a.js", "export function f() {}", false},
		{"a.js", "import('a')", false},
		{"a.d.ts", "export class A {}", true},
		{"a.vue", "<template><p/></template>", false},
		{"A.java", "package a;\ninterface A { int f(); }", true},
		{"A.java", "interface A { default int f() { return 1; } }", false},
		{"A.java", "class A {}", false},
		{"A.kt", "expect fun now(): Long\ninterface A { fun f() }", true},
		{"A.kt", "fun now() = 1", false},
		{"A.kt", "data class A(val n: Int)", false},
		{"A.scala", "trait A { def f(n: Int): Int }", true},
		{"A.scala", "trait A { def f = 1 }", false},
		{"a.h", "#pragma once\nstruct a { int n; };\nenum b { B = 1 };\nstruct a *f(void);", true},
		{"a.h", "struct a *f(void) PURE { return 0; }", false},
		{"a.hpp", "class A { A() {}; };", false},
		{"a.c", "DEFINE_LIST(a);", false},
		{"A.cs", "using B;\ninterface A { int N { get; set; } void F(); }\nenum C { D = 1 }", true},
		{"A.cs", "class A { int N { get; set; } }", false},
		{"A.cs", "Console.WriteLine(1);", false},
		{"lib.rs", "pub mod a;\npub(crate) use a::{b, c};\nconst N: u8 = 1;\ntrait T { fn f(); }", true},
		{"lib.rs", "static N: Lazy<u8> = Lazy::new(|| 1);", false},
		{"lib.rs", "define!(a);", false},
		{"lib.rs", "const fn f() {}", false},
		{"a.rb", "module A\nend", false},
		{"a.php", "<?php\ndeclare(strict_types=1);\nnamespace A;\ninterface B { function f(); }", true},
		{"a.php", "<?php\nclass B { function f() {} }", false},
		{"A.swift", "import B\nprotocol A { var n: Int { get } }", true},
		{"A.swift", "struct A { var n: Int { 1 } }", false},
		{"a.dart", "export 'b.dart';\nabstract class A { int f(); }", true},
		{"a.dart", "class A { final int n; A(this.n); }", false},
	} {
		if got := read(t, c.name, c.text).OnlyDeclarations(); got != c.want {
			t.Errorf("OnlyDeclarations of %s with %q = %t, want %t", c.name, c.text, got, c.want)
		}
	}
}

func TestCodeChangesOnlyWithTheCode(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		same                bool
	}{
		{"a.py", "x = f(1)", "x=f( 1 )  # why", true},
		{"a.py", "f(\n  1)", "f(\n      1)", true},
		{"a.py", "'One.'", "'Two.'", true},
		{"a.py", "if a:\n  b\n  c", "if a:\n  b\nc", false},
		{"a.py", "x = 'a # b'", "x = 'a # c'", false},
		{"a.py", "x = f'{a=}'", "x = f'{a = }'", false},
		{"a.py", "x = '''\n\n'''", "x = '''\n \n'''", false},
		{"a.py", "x = '\xe9'", "x = '\xe8'", false},
		{"a.go", "package a", "package /* b */ a // c", true},
		{"a.js", "  a(b)", "a(/* c */ b) // d", true},
		{"a.js", "a - -b", "a-- - b", false},
		{"a.js", "x = /[//]a/", "x = /[//]b/", false},
		{"a.js", "x = `a ${b}`", "x = `a${b}`", false},
		{"a.js", "// a\u2028b()", "// a\u2028c()", false},
		{"a.js", "f(\n)", "f(\n)()", false},
		{"a.jsx", "x = <a>https://a.test</a>", "x = <a>https://b.test</a>", false},
		{"a.c", "#define A 1", "#define A  1 /* b */", true},
		{"a.c", "#define A(b)", "#define A (b)", false},
		{"a.scala", "if a then\n  b\n  c", "if a then\n  b\nc", false},
		{"a.rb", `x = "#{a}"`, `x = "#{b}"`, false},
		{"a.php", "<?php // a ?> b", "<?php // a ?> c", false},
	} {
		before, after := read(t, c.name, c.before), read(t, c.name, c.after)
		same := slices.EqualFunc(before.Lines, after.Lines, func(a, b source.Line) bool { return a.Code == b.Code })
		if same != c.same {
			t.Errorf("%s: %q and %q have the same code: %t, want %t", c.name, c.before, c.after, same, c.same)
		}
	}
}

func TestStatementsSpanTheirClosures(t *testing.T) {
	file := read(t, "a.js", "if (a)\n  each(b => {\n    c()\n  })\n")
	want := []source.Statement{{From: 1, To: 1, Runs: true}, {From: 2, To: 4, Runs: true}, {From: 3, To: 3, Runs: true}}
	if diff := cmp.Diff(want, file.Statements); diff != "" {
		t.Errorf("statements (-want +got):\n%s", diff)
	}
	for _, outside := range []int{0, 5} {
		if got := file.At(outside); got != (source.Line{}) {
			t.Errorf("At(%d) = %v, want the zero Line", outside, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	all := samples(f)
	for i, s := range all {
		f.Add(uint8(i), s.text)
	}
	for _, s := range mutantSamples(f) {
		all = append(all, s)
		f.Add(uint8(len(all)-1), s.text)
	}
	f.Fuzz(func(t *testing.T, sample uint8, text string) {
		name := all[int(sample)%len(all)].name
		file, err := source.Read(t.Context(), name, []byte(text))
		if err != nil {
			if strings.HasPrefix(err.Error(), "the reader crashed") {
				t.Fatal(err)
			}
			return
		}
		lines := slices.Collect(strings.Lines(strings.TrimPrefix(text, "\ufeff")))
		if len(file.Lines) != len(lines) {
			t.Fatalf("%d lines, want %d", len(file.Lines), len(lines))
		}
		for i, line := range file.Lines {
			if line.Kind != source.Code {
				continue
			}
			if s := file.Statements[line.Statement]; i+1 < s.From || i+1 > s.To || line.Code == "" {
				t.Errorf("line %d is %+v, and its statement %+v", i+1, line, s)
			}
		}
		for _, token := range file.Tokens {
			first, _, _ := strings.Cut(token.Text, "\n")
			if !strings.HasPrefix(lines[token.Line-1][token.Column:], first) {
				t.Errorf("%+v is not at its place", token)
			}
		}
		checkMutants(t, name, text, file)
	})
}

func BenchmarkRead(b *testing.B) {
	for _, s := range samples(b) {
		if !slices.Contains([]string{"cart.py", "cart.go", "cart.js", "Cart.java", "cart.rs", "cart.rb"}, s.name) {
			continue
		}
		for _, copies := range []int{10, 100} {
			text := s.text + strings.Repeat(withoutHead(s), copies-1)
			b.Run(fmt.Sprintf("%s/%d", s.name, copies), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					read(b, s.name, text)
				}
			})
		}
	}
}

// withoutHead leaves out what may stand only at the start of a file.
func withoutHead(s sample) string {
	if _, rest, ok := strings.Cut(s.text, "\"fmt\"\n)\n"); ok {
		return rest
	}
	return strings.TrimPrefix(s.text, "#!/usr/bin/env node\n")
}
