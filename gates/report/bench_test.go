package report_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// writeLargeJUnit writes about 500 bytes a case. One case in ten fails with a trace, and the others print.
func writeLargeJUnit(b *testing.B, cases int) string {
	b.Helper()
	file, err := os.Create(filepath.Join(b.TempDir(), "large.xml"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	w := bufio.NewWriter(file)
	output := strings.Repeat("12:00:00 INFO the cart holds 3 items &amp; costs 12.50\n", 7)
	trace := strings.Repeat("\tat com.shop.CartTest.sums(CartTest.java:28)\n", 8)
	fmt.Fprintln(w, `<?xml version="1.0" encoding="UTF-8"?><testsuites><testsuite name="shop">`)
	for i := range cases {
		fmt.Fprintf(w, `<testcase classname="com.shop.Cart%dTest" name="sums_%d" time="0.012">`, i/100, i)
		if i%10 == 0 {
			fmt.Fprintf(w, `<failure message="expected 3 but was 2" type="AssertionError">%s</failure>`, trace)
		} else {
			fmt.Fprintf(w, "<system-out>%s</system-out>", output)
		}
		fmt.Fprintln(w, "</testcase>")
	}
	fmt.Fprintln(w, "</testsuite></testsuites>")
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}

// BenchmarkReadJUnit reads and counts a file, and reports the time as a multiple
// of what xmllint takes to stream the same file. 100,000 cases are 50 MB.
func BenchmarkReadJUnit(b *testing.B) {
	if _, err := exec.LookPath("xmllint"); err != nil {
		b.Skip("xmllint, the yardstick, is not installed")
	}
	for _, cases := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(cases), func(b *testing.B) {
			path := writeLargeJUnit(b, cases)
			var baseline time.Duration
			for b.Loop() {
				if n := countFile(b, path); n.Total != cases || n.Failed != cases/10 {
					b.Fatalf("counts = %+v", n)
				}
				b.StopTimer()
				runtime.GC() // a real process reads the file once
				start := time.Now()
				if out, err := exec.Command("xmllint", "--stream", "--noout", path).CombinedOutput(); err != nil {
					b.Fatalf("xmllint: %v\n%s", err, out)
				}
				baseline += time.Since(start)
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(baseline), "x-xmllint")
			reportPeakMemory(b)
		})
	}
}

func countFile(tb testing.TB, path string) report.Counts {
	tb.Helper()
	file, err := os.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	return report.Count(report.Combine([]report.File{report.Read(path, file)}, false).Cases)
}

// reportPeakMemory reports the peak of the whole process, on Linux. Run no tests beside the benchmark.
func reportPeakMemory(b *testing.B) {
	status, _ := os.ReadFile("/proc/self/status")
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kib float64
	if _, err := fmt.Sscan(peak, &kib); err == nil {
		b.ReportMetric(kib/1024, "peak-MiB")
	}
}
