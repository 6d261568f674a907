package report_test

import (
	"fmt"
	"strings"
	"testing"
)

// events writes a Go stream from steps of the form "ACTION PACKAGE [TEST [OUTPUT]]", where "-" is no test.
func events(steps ...string) string {
	var b strings.Builder
	for _, step := range steps {
		f := append(strings.SplitN(step, " ", 4), "", "")
		fmt.Fprintf(&b, `{"Time":"2026-01-02T03:04:05Z","Action":%q,"Package":%q,"Test":%q,"Output":%q}`+"\n",
			f[0], f[1], strings.TrimPrefix(f[2], "-"), f[3]+"\n")
	}
	return b.String()
}

var goSamples = []sample{
	{
		"interleaved packages",
		events("run p A", "run q A", "output q A a_test.go:1: f",
			"pass p A", "fail q A", "skip p B", "bench p C", "pass p", "fail q"),
		[]string{"p::A passed", "q::A assert_error: a_test.go:1: f", "p::B skipped", "p::C passed"},
	},
	{
		"plain lines",
		"go: downloading x\n" + events("run p A", "pass p A") + "{noise\n{\"level\":1}\n" + events("pass p"),
		[]string{"p::A passed"},
	},
	{
		"a parent",
		events("run p A", "run p A/x/y", "fail p A/x/y", "fail p A", "fail p"),
		[]string{
			"p::A/x/y assert_error: the test failed without a message",
			"p::A assert_error: its subtest x/y failed",
		},
	},
	{
		"a deadline",
		events("run p A", "run p B", "output p B panic: test timed out after 1s", "fail p"),
		[]string{
			"p::A timeout_error: panic: test timed out after 1s",
			"p::B timeout_error: panic: test timed out after 1s",
		},
	},
	{"a test that exits", events("run p A", "pass p"), []string{"p::A system_error: the test started and never ended"}},
	{"a package that fails alone", events("run p A", "pass p A", "output p - leak", "output p - FAIL", "fail p"),
		[]string{"p::A passed", "run script_error: the package p failed outside its tests: leak"}},
	{
		"cut between lines",
		events("start p", "run p A", "pass p A"),
		[]string{
			"p::A passed",
			"run system_error: the stream ends before the package p does, so more tests may have been due",
		},
	},
	{"cut, and then run again", events("start p", "start p", "pass p"),
		[]string{"run system_error: the stream ends before the package p does, so more tests may have been due"}},
	{
		"benchmarks",
		events("run p BenchmarkA", "run p BenchmarkB", "fail p BenchmarkB", "output p - FAIL", "fail p",
			"run q BenchmarkC", "pass q"),
		[]string{
			"p::BenchmarkB assert_error: the test failed without a message",
			"p::BenchmarkA passed",
			"q::BenchmarkC passed",
		},
	},
	{"a benchmark that crashes", events("run p BenchmarkA", "output p BenchmarkA panic: boom", "fail p"),
		[]string{"p::BenchmarkA system_error: the test started and never ended: panic: boom"}},
	{
		"results glued to output",
		events("run p A", "output p A x--- PASS: A (0.01s)",
			"run p B", "output p B y--- SKIP: B (0.00s)", "pass p"),
		[]string{"p::A passed", "p::B skipped"},
	},
	{
		"a failure glued to output",
		events("run p A", "output p A x--- FAIL: A (0.01s)", "fail p"),
		[]string{"p::A assert_error: x--- FAIL: A (0.01s)"},
	},
	{"a printed pass before a real failure", events("run p A", "output p A --- PASS: A (0.01s)", "fail p A", "fail p"),
		[]string{"p::A assert_error: the test failed without a message"}},
	{"events after much other text", strings.Repeat("go: downloading x\n", 2000) + events("fail p A", "fail p"),
		[]string{"p::A assert_error: the test failed without a message"}},
	{"a build failure before Go 1.24", "# q\nq/a.go:1:2: bad\nFAIL\tq [build failed]\n" + events("pass p A", "pass p"),
		[]string{"p::A passed", "run script_error: q does not build: q/a.go:1:2: bad"}},
}

func TestGoTest(t *testing.T) { checkSamples(t, "go.log", "gotest", goSamples) }

func TestCached(t *testing.T) {
	for content, want := range map[string]bool{
		events("pass p A", "output p - ok  \tp\t(cached)", "pass p"):            true,
		events("pass p A", "output p - ok  \tp\t0.1s", "pass p"):                false,
		events("run p A", "output p A ok  \tp\t(cached)", "pass p A", "pass p"): false,
		suite("<system-out>ok  \tp\t(cached)</system-out>"):                     true,
	} {
		if got := read("r", content).Cached; got != want {
			t.Errorf("Cached = %t for %s", got, content)
		}
	}
}
