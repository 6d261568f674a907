package change

import (
	"fmt"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// BenchmarkCompareTests renames every test, which is the most work. Ten times the tests should cost about ten times
// the time.
func BenchmarkCompareTests(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		base, now := record.GateTests{Gate: "unit"}, record.GateTests{Gate: "unit"}
		for i := range n {
			base.Ran = append(base.Ran, fmt.Sprintf("tests.test_%d::test_old_%d", i/20, i))
			now.Ran = append(now.Ran, fmt.Sprintf("tests.test_%d::test_new_%d", i/20, i))
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				diff := compareTests([]record.GateTests{base}, []record.GateTests{now}, testFiles{})
				if len(diff.renamed) != n {
					b.Fatalf("%d of %d were paired", len(diff.renamed), n)
				}
			}
		})
	}
}
