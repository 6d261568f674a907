package gates_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// inTurns is a runner whose attempts go as written: an exit code and the cases of its report, or "-" for no report.
func inTurns(attempts ...string) (command fake, ran *int) {
	ran = new(0)
	return does(func(s scene) int {
		words := strings.Fields(attempts[*ran])
		if *ran++; words[1] != "-" {
			s.junit(filepath.Join(s.Results, "r.xml"), words[1:]...)
		}
		return int(words[0][0] - '0')
	}), ran
}

func TestRetries(t *testing.T) {
	for name, tc := range map[string]struct {
		attempts []string
		want     string
		counts   report.Counts
	}{
		"a pass is not repeated": {[]string{"0 pass:a"}, "passed/", report.Counts{Total: 1, Passed: 1}},
		"a late pass is flaky": {
			[]string{"1 pass:a fail:b", "1 fail:a pass:b", "0 pass:a pass:b"},
			"passed/", report.Counts{Total: 2, Passed: 2, Flaky: 2},
		},
		"a crash and then a pass": {[]string{"2 -", "0 pass:a"}, "passed/", report.Counts{Total: 1, Passed: 1}},
		"it fails every time": {
			[]string{"1 fail:a", "1 fail:a", "1 fail:a"},
			"failed/tests_failed", report.Counts{Total: 1, Failed: 1},
		},
		"the failed test is skipped": {
			[]string{"1 fail:a pass:b", "0 skip:a pass:b"},
			"failed/tests_failed", report.Counts{Total: 2, Passed: 1, Failed: 1},
		},
		"the failed test is gone": {
			[]string{"1 fail:a pass:b", "0 pass:b"},
			"failed/tests_failed", report.Counts{Total: 2, Passed: 1, Failed: 1},
		},
		"only the failed test is run": {
			[]string{"1 fail:a pass:b", "0 pass:a"},
			"failed/too_few_tests", report.Counts{Total: 2, Passed: 2, Flaky: 1},
		},
		"one of two namesakes is gone": {
			[]string{"1 pass:a fail:a", "0 pass:a"},
			"failed/tests_failed", report.Counts{Total: 2, Passed: 1, Failed: 1},
		},
		"the retry writes no report": {
			[]string{"1 fail:a", "0 -"},
			"failed/tests_failed", report.Counts{Total: 1, Failed: 1},
		},
		"it comes back on the third": {
			[]string{"1 fail:a pass:b", "1 fail:b", "0 pass:a pass:b"},
			"passed/", report.Counts{Total: 2, Passed: 2, Flaky: 2},
		},
	} {
		for _, split := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", split ", split), func(t *testing.T) {
				command, ran := inTurns(tc.attempts...)
				preambles := 0
				g := gates.Gate{
					Name: "unit", Command: command, Retries: 2, ResultsFrom: []string{"r.xml"},
					Preamble: does(func(scene) int { preambles++; return 0 }),
				}
				if split {
					discover := does(func(s scene) int { fmt.Fprintln(s.Stdout, "one"); return 0 })
					g.ResultsFrom, g.Split = nil, &gates.Split{Discover: discover}
				}
				results, _ := runGates(t, tempRoot(t), gates.Options{}, g)
				r := results[0]
				if verdictOf(r) != tc.want || r.Counts != tc.counts ||
					*ran != len(tc.attempts) || r.Attempts != *ran || preambles != 1 {
					t.Errorf("%s with %+v after %d attempts (%d recorded) and %d preambles: %s",
						verdictOf(r), r.Counts, *ran, r.Attempts, preambles, r.Message)
				}
				if warned := len(r.Warnings) > 0; warned != (r.Verdict == gates.Passed && *ran > 1) {
					t.Errorf("the warnings are %q", r.Warnings)
				}
			})
		}
	}
}

func TestNothingElseIsRetried(t *testing.T) {
	for want, run := range map[string]func(scene) int{
		"failed/no_results":   func(scene) int { return 0 },
		"failed/bad_report":   func(s scene) int { s.write("r.xml", "<testsuite><testcase"); return 1 },
		"killed/signal":       func(scene) int { return 139 },
		"setup_failed/marker": func(s scene) int { s.write(s.Marker, "seed"); return 1 },
	} {
		g := gates.Gate{Name: "unit", Command: does(run), Retries: 2, ResultsFrom: []string{"r.xml"}}
		results, _ := runGates(t, tempRoot(t), gates.Options{}, g)
		if r := results[0]; verdictOf(r) != want || r.Attempts != 1 {
			t.Errorf("%s after %d attempts, want %s after one", verdictOf(r), r.Attempts, want)
		}
	}
}

func TestNoPartOfASecretSurvivesTheCut(t *testing.T) {
	const secret = "hunter2-0123456789-abcdefghijklmnopqrstuvwxyz"
	results, stored := runGates(t, tempRoot(t), gates.Options{Secrets: []string{secret}}, gates.Gate{
		Name: "unit", ResultsFrom: []string{"r.xml"}, Command: does(func(s scene) int {
			var cases []string
			for pad := 950; pad < 1030; pad += 4 {
				cases = append(cases, "fail:"+strings.Repeat("x", pad)+secret)
			}
			s.junit("r.xml", cases...)
			return 1
		}),
	})
	all, _ := json.Marshal([]any{results, stored})
	if results[0].Counts.Failed != 20 || strings.Contains(string(all), "hunter") {
		t.Errorf("%d failed, and the secret's start is there: %v",
			results[0].Counts.Failed, strings.Contains(string(all), "hunter"))
	}
}

func TestACrashNamesTheRunningTest(t *testing.T) {
	results, _ := runGates(t, tempRoot(t), gates.Options{}, gates.Gate{Name: "unit", Command: does(func(s scene) int {
		fmt.Fprint(s.Stdout, "[ RUN      ] Cart.Adds\n[       OK ] Cart.Adds (0 ms)\n[ RUN      ] Cart.Empties\n")
		return 139
	})})
	if r := results[0]; r.Verdict != gates.Killed || !strings.Contains(r.Message, "Cart.Empties was running") {
		t.Errorf("%s: %s", r.Verdict, r.Message)
	}
}

func TestAMovedReportIsStaleForALaterGateToo(t *testing.T) {
	root := tempRoot(t)
	scene{dir: root}.junit("deep/old/report.txt", "pass:a")
	results, _ := runGates(t, root, gates.Options{},
		gates.Gate{Name: "unit", ResultsFrom: []string{"first"}, Command: does(func(s scene) int {
			s.junit("first/r.xml", "pass:a")
			return 0
		})},
		gates.Gate{Name: "system", ResultsFrom: []string{"*.xml"}, Command: does(func(scene) int {
			_ = os.Rename(filepath.Join(root, "deep/old/report.txt"), filepath.Join(root, "a.xml"))
			_ = os.Rename(filepath.Join(root, "first/r.xml"), filepath.Join(root, "b.xml"))
			return 0
		})})
	if r := results[1]; verdictOf(r) != "failed/no_results" || len(r.Ignored) != 2 {
		t.Errorf("%s, ignoring %v", verdictOf(r), r.Ignored)
	}
}

func TestAReportThatANeighbourMayHaveWrittenIsDoubted(t *testing.T) {
	written := make(chan struct{})
	begun := make(chan struct{})
	results, _ := runGates(t, tempRoot(t), gates.Options{Jobs: 2},
		gates.Gate{Name: "unit", ResultsFrom: []string{"out"}, Command: does(func(scene) int {
			close(begun)
			<-written
			return 0
		})},
		gates.Gate{Name: "build", Command: does(func(s scene) int {
			<-begun
			s.junit("out/r.xml", "pass:a")
			close(written)
			return 0
		})})
	if w := results[0].Warnings; len(w) != 1 || !strings.HasPrefix(w[0], "build ran at the same time") {
		t.Errorf("the warnings are %q", w)
	}
}

func TestWhatIsNotCountedIsNamed(t *testing.T) {
	discover := &gates.Split{Discover: does(func(s scene) int { fmt.Fprint(s.Stdout, "a\nb\n"); return 0 })}
	results, _ := runGates(t, tempRoot(t), gates.Options{},
		gates.Gate{Name: "unit", ResultsFrom: []string{"out"}, Command: does(func(s scene) int {
			s.junit("out/r.xml", "pass:a")
			s.write("out/other.json", `{"outcome": "failed"}`)
			return 0
		})},
		gates.Gate{Name: "system", Split: discover, Command: does(func(s scene) int {
			s.junit(filepath.Join(s.Results, "r.xml"), "pass:"+s.Part, "pass:both")
			return 0
		})})
	for i, want := range []string{"unknown: out/other.json", "more than one part, and counted each time: both"} {
		if w := results[i].Warnings; len(w) != 1 || !strings.Contains(w[0], want) {
			t.Errorf("the warnings are %q, want one with %q", w, want)
		}
	}
}

func TestDiscoveryIsBounded(t *testing.T) {
	for want, output := range map[string]string{
		"more than 16 MiB":     strings.Repeat("x\n", 9<<20),
		"more than 4096 bytes": strings.Repeat("x", 5000),
	} {
		results, _ := runGates(t, tempRoot(t), gates.Options{}, gates.Gate{
			Name: "unit", Command: does(func(scene) int { return 0 }),
			Split: &gates.Split{Discover: does(func(s scene) int { fmt.Fprint(s.Stdout, output); return 0 })},
		})
		if r := results[0]; verdictOf(r) != "setup_failed/discovery" || !strings.Contains(r.Message, want) {
			t.Errorf("%s: %s", verdictOf(r), r.Message)
		}
	}
}

func TestAPlanSharesNothingWithItsSpec(t *testing.T) {
	spec := gates.Spec{Root: "/project", Gates: []gates.Gate{
		{Name: "unit", Command: fake{}, ResultsFrom: []string{"out"}, Inputs: []string{"src"}},
	}}
	plan, err := gates.NewPlan(spec)
	if err != nil {
		t.Fatal(err)
	}
	spec.Gates[0].ResultsFrom[0], plan.Spec().Gates[0].Inputs[0] = "/etc", "/etc"
	if g := plan.Spec().Gates[0]; !slices.Equal(slices.Concat(g.ResultsFrom, g.Inputs), []string{"out", "src"}) {
		t.Errorf("the plan now has %v and %v", g.ResultsFrom, g.Inputs)
	}
}

func TestFilesThatDidNotLoadAreNotCalledTests(t *testing.T) {
	g := gates.Gate{Name: "unit", ResultsFrom: []string{"r.xml"}, Command: does(func(s scene) int {
		s.write("r.xml", `<testsuite name="pytest"><testcase name="a"><failure/></testcase>`+
			`<testcase name="b"><error/></testcase>
			<testcase classname="" name="tests.test_c"><error message="collection failure">`+
			`E   ImportError: no</error></testcase></testsuite>`)
		return 1
	})}
	results, _ := runGates(t, tempRoot(t), gates.Options{}, g)
	if got := results[0].Message; got != "1 of 2 tests failed, and 1 errored, and 1 test file did not load." {
		t.Errorf("it says %q", got)
	}
}
