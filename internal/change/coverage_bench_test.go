package change

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// measuredProject makes a repository of so many files, with a change of 50 lines in every tenth, and a Cobertura
// report of 50 kB for each file. Every fifth line is missed.
func measuredProject(b *testing.B, files int) (top, base, coverage string) {
	b.Helper()
	const lines = 1200
	xml, err := os.Create(filepath.Join(b.TempDir(), "coverage.xml"))
	if err != nil {
		b.Fatal(err)
	}
	defer xml.Close()
	w := bufio.NewWriter(xml)
	fmt.Fprintln(w, `<?xml version="1.0"?><coverage><sources><source>/work/src</source></sources>`+
		`<packages><package><classes>`)
	before, after := testbed.Files{}, testbed.Files{}
	old := numbered("old", lines-50)
	edited := old + numbered("new", 50)
	for i := range files {
		name := fmt.Sprintf("p%d/m%d.py", i/50, i)
		if before["src/"+name] = old; i%10 == 0 {
			after["src/"+name] = edited
		}
		fmt.Fprintf(w, `<class name="m" filename="%s"><methods/><lines>`, name)
		for line := 1; line <= lines; line++ {
			fmt.Fprintf(w, "\t\t\t\t\t\t\t\t\t\t\t<line number=\"%d\" hits=\"%d\"/>\n", line, line%5)
		}
		fmt.Fprintln(w, "</lines></class>")
	}
	fmt.Fprintln(w, "</classes></package></packages></coverage>")
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	repo := testbed.NewRepo(b)
	base = repo.Commit("base", before)
	repo.Write(after)
	return repo.Dir, base, xml.Name()
}

// BenchmarkChangedCoverage takes a change, reads a report, matches its paths and judges the changed lines.
// It reports the CPU time, git's included, as a multiple of what xmllint takes to stream the report.
// 2,000 files make 10,000 changed lines and 100 MB.
func BenchmarkChangedCoverage(b *testing.B) {
	if _, err := exec.LookPath("xmllint"); err != nil {
		b.Skip("xmllint, the yardstick, is not installed")
	}
	for _, files := range []int{200, 2000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			top, base, coverage := measuredProject(b, files)
			want := fmt.Sprintf("Tests ran %d of %d ", 4*files, 5*files)
			var ours, yardstick time.Duration
			for b.Loop() {
				ours += cpuTime(func() {
					if o := judgeProject(b, top, base, coverage); !strings.HasPrefix(o.Message, want) {
						b.Fatal(o.Message)
					}
				})
				b.StopTimer()
				runtime.GC() // a real process reads the file once
				yardstick += cpuTime(func() {
					xmllint := exec.Command("xmllint", "--stream", "--noout", coverage)
					if out, err := xmllint.CombinedOutput(); err != nil {
						b.Fatalf("xmllint: %v\n%s", err, out)
					}
				})
				b.StartTimer()
			}
			b.ReportMetric(float64(ours)/float64(yardstick), "x-xmllint")
			b.ReportMetric(ours.Seconds()/float64(b.N), "cpu-s/op")
			if runtime.GOOS == "linux" { // the peak is the whole process's, so run no tests beside the benchmark
				b.ReportMetric(float64(usage(syscall.RUSAGE_SELF).Maxrss)/1024, "peak-MiB")
			}
		})
	}
}

func judgeProject(b *testing.B, top, base, coverage string) gates.Ruling {
	b.Helper()
	c, err := Take(b.Context(), top, base, Query{Code: []string{"."}})
	if err != nil {
		b.Fatal(err)
	}
	xml, err := os.Open(coverage)
	if err != nil {
		b.Fatal(err)
	}
	defer xml.Close()
	measured := locate.New(b.Context(), top, top).Coverage(report.Read(coverage, xml), locate.Origin{Mount: "/work"})
	check := checkOf(c, []string{"src"}, 90)
	changed, _ := check.measure(c.Files, measured)
	return check.judge(changed, measured)
}

// cpuTime measures a function, with the processes that it waits for.
func cpuTime(f func()) time.Duration {
	used := func() time.Duration {
		self, children := usage(syscall.RUSAGE_SELF), usage(syscall.RUSAGE_CHILDREN)
		return time.Duration(self.Utime.Nano() + self.Stime.Nano() + children.Utime.Nano() + children.Stime.Nano())
	}
	start := used()
	f()
	return used() - start
}

func usage(who int) (u syscall.Rusage) {
	_ = syscall.Getrusage(who, &u) // it fails only for an unknown who
	return u
}
