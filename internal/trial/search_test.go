package trial

import (
	"slices"
	"testing"
)

func TestSmallestFindsAnySetOfHunks(t *testing.T) {
	all := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	for bits := 1; bits < 1<<len(all); bits++ {
		needed := slices.DeleteFunc(slices.Clone(all), func(i int) bool { return bits>>i&1 == 0 })
		runs := 0
		got := smallest(nil, all, func(set []int) bool {
			runs++
			return !slices.ContainsFunc(needed, func(i int) bool { return !slices.Contains(set, i) })
		})
		if slices.Sort(got); !slices.Equal(got, needed) || len(needed) == 1 && runs > 8 {
			t.Errorf("for %v it found %v in %d runs", needed, got, runs)
		}
	}
}
