package locate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A frame is a place that a text names.
type frame struct {
	path   string
	line   int
	weight weight
	// jvm marks a path made of a package and a file name, which no build tool has to follow.
	jvm bool
	// outermostFirst marks the frames of Python, which prints the failing one last.
	outermostFirst bool
	// mentionsFailure marks a frame whose line speaks of a failure.
	mentionsFailure bool
}

// A weight says how surely a frame is where a test failed. The surest is the lowest.
type weight int

const (
	stack      weight = iota // a frame of a stack trace
	heading                  // starts a line, as with compilers and assertion macros
	mention                  // stands anywhere in a line
	definition               // is known to be where the test starts
)

// mayBeLogging reports whether a frame in a test's output may be mere logging.
func (f frame) mayBeLogging() bool { return f.weight != stack && !f.mentionsFailure }

// A frameSyntax is one way of writing a frame. Its pattern has the groups path and line.
type frameSyntax struct {
	// substring is in every line of this syntax, and far cheaper to look for.
	substring string
	pattern   *regexp.Regexp
	frame     frame
}

func newSyntax(substring string, like frame, pattern string) frameSyntax {
	pattern = strings.NewReplacer(
		"PATH", `(?P<path>.+?\.[A-Za-z]\w*)`,
		"WORD", `(?P<path>(?:[A-Za-z]:|[a-z]+://)?[^\s:'"()\[\]<>,=]+\.[A-Za-z]\w*)`,
		"LINE", `(?P<line>\d+)`,
	).Replace(pattern)
	return frameSyntax{substring, regexp.MustCompile(pattern), like}
}

// frameSyntaxes are tried in order on a line that is trimmed of white space. The first to fit counts.
var frameSyntaxes = []frameSyntax{
	// at app//com.shop.CartTest.adds(CartTest.java:28), and Allure's and Gradle's without the "at"
	newSyntax("(", frame{jvm: true}, `^(?:at )?(?:[\w.@$-]*/)*(?P<method>[\pL\w.$]+\.[^(]*)`+
		`\((?P<path>[^/\\():]+\.(?:java|kts?|groovy|scala|clj)):LINE\)`),
	// File "tests/test_cart.py", line 24, in test_adds
	newSyntax(`File "`, frame{outermostFirst: true}, `^(?:[E|] +)?File "(?P<path>[^"]+)", line LINE`),
	// tests/test_cart.py:25: AssertionError
	newSyntax(".py:", frame{outermostFirst: true}, `^(?P<path>[^\s:]*(?::[\\/])?[^:]*\.py):LINE:(?: in \S+| [\w.]+)?$`),
	// at Shop.CartTests.Adds() in C:\shop\CartTests.cs:line 25, in any language
	newSyntax(") ", frame{}, `^.*\) \pL+ PATH:\pL+\.? LINE\.?$`),
	// [chromium] › tests/cart.spec.ts:10:5 › adds
	newSyntax(" › ", frame{weight: definition}, `^(?:\[[^\]]*\] › )?PATH:LINE:\d+ › `),
	// at adds (/work/cart.test.js:10:21)
	newSyntax("at ", frame{}, `^at .*? \(PATH(?:\?[^:]*)?:LINE(?::\d+)?\)(?: \{)?$`),
	// at Shop.CartTests.Adds () [0x00001] in /work/CartTests.cs:121
	newSyntax(" in ", frame{}, `^at .*[)\]] in PATH:LINE$`),
	// at /work/cart.test.js:10:21, which Catch2 and Rust's backtraces write too
	newSyntax("at ", frame{}, `^at (?:async )?PATH(?:\?[^:]*)?:LINE(?::\d+)?(?: \{)?$`),
	// ❯ adds test/cart.test.ts:12:24
	newSyntax("❯ ", frame{}, `^❯ (?:.* )?WORD:LINE:\d+$`),
	// thread 'adds' panicked at tests/cart.rs:154:5:
	newSyntax("panicked at ", frame{}, `panicked at (?:'.*', )?PATH:LINE:\d+`),
	// /work/cart/cart.go:81 +0x58
	newSyntax(".go:", frame{}, `^PATH:LINE \+0x`),
	// ./spec/cart_spec.rb:11:in `block'
	newSyntax(":in ", frame{}, `^(?:# |from )?PATH:LINE:in `),
	// test_adds(CartTest) [test/cart_test.rb:5]:
	newSyntax(".rb:", frame{}, `\[PATH:LINE\]:?$`),
	// #0 /work/src/Cart.php(24): Cart->add()
	newSyntax(".php(", frame{}, `^#\d+ PATH\(LINE\)`),
	// #0 0x4f2a in add(int) /work/cart.cpp:12:3, from a sanitizer
	newSyntax(" in ", frame{}, `^#\d+ 0x\w+ in .* WORD:LINE`),
	// test/cart_test.dart 34:5  main.<fn>
	newSyntax(".dart ", frame{}, `^(?:package:[^/]+/)?WORD LINE:\d+`),
	// Assertion failed: (n > 0), function add, file cart.c, line 12.
	newSyntax(", line ", frame{weight: heading}, `\bfile PATH, line LINE`),
	// #   Failed test at t/cart.t line 8.
	newSyntax(" line ", frame{weight: heading}, `\b(?:at|in) WORD (?:on )?line LINE`),
	// cart_test.cpp(21): error
	newSyntax("):", frame{weight: heading}, `^(?P<path>[^()]+\.[A-Za-z]\w*)\(LINE(?:,\d+)?\):`),
	// cart_test.cpp:21, and a path with spaces where it is plainly one
	newSyntax(":", frame{weight: heading}, `^WORD:LINE\b`),
	newSyntax(":", frame{weight: heading}, `^(?P<path>(?:[A-Za-z]:|\.{0,2})[\\/][^:]+\.[A-Za-z]\w*):LINE\b`),
	// cart_test: /work/cart_test.c:9: main: Assertion `n > 0' failed.
	newSyntax(":", frame{weight: mention}, `WORD:LINE\b`),
}

// maxLine is how much of a line is searched for a frame.
const maxLine = 1000

// parseFrame returns the frame on a line. Its path is empty if there is none.
func parseFrame(line string) frame {
	for _, s := range frameSyntaxes {
		if !strings.Contains(line, s.substring) {
			continue
		}
		m := s.pattern.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		f := s.frame
		f.path, f.mentionsFailure = m[s.pattern.SubexpIndex("path")], mentionsFailure(line)
		f.line, _ = strconv.Atoi(m[s.pattern.SubexpIndex("line")])
		if f.line > 1<<30 {
			f.line = 0
		}
		if f.jvm {
			f.path = packageFolder(m[s.pattern.SubexpIndex("method")]) + f.path
		}
		return f
	}
	return frame{}
}

func mentionsFailure(line string) bool {
	line = strings.ToLower(line)
	words := []string{"fail", "error", "assert", "fatal"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(line, word) })
}

// mayHoldFrame rules out most lines without running a pattern: a frame has a
// dot, and later a number after a colon, a parenthesis or a space.
func mayHoldFrame(line string) bool {
	dot := strings.IndexByte(line, '.')
	for i := dot + 2; dot >= 0 && i < len(line); i++ {
		if '0' <= line[i] && line[i] <= '9' && strings.IndexByte(":( ", line[i-1]) >= 0 {
			return true
		}
	}
	return false
}

// frames returns the frames of a text, innermost first.
func (v *view) frames(text string) []frame {
	var frames, reversed []frame
	text = strings.ReplaceAll(text, "\nLine: ", ":") // CppUnit has "File: cart.cpp" on the line before
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line = line[:min(len(line), maxLine)]; !mayHoldFrame(line) {
			continue
		}
		f, ok := v.parsed[line]
		if !ok {
			f = parseFrame(line)
			v.parsed[line] = f
		}
		switch {
		case f.path == "":
		case f.outermostFirst:
			reversed = append(reversed, f)
		default:
			frames = append(frames, f)
		}
	}
	slices.Reverse(reversed)
	return append(reversed, frames...)
}
