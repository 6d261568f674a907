package testbed

import (
	"cmp"
	"flag"
	"fmt"
	"hash/crc32"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property with the same examples on every run, unless -rapid.seed asks for others.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, property)
}

// Examples is [Property] for examples that cost too much to try a hundred, or to shrink.
// It checks one, or as many as -rapid.checks asks for, each in a subtest. The test's name is part of the seed.
func Examples[V any](t *testing.T, examples *rapid.Generator[V], check func(*testing.T, V)) {
	t.Helper()
	count := 1
	if Searching() {
		count = flagValue[int]("rapid.checks")
	}
	for i := range count {
		seed := crc32.ChecksumIEEE(fmt.Appendln(nil, t.Name(), cmp.Or(flagValue[uint64]("rapid.seed"), 1), i))
		t.Run(fmt.Sprint(i), func(t *testing.T) { check(t, examples.Example(int(seed))) })
	}
}

// Searching reports whether -rapid.checks was given, which asks for a longer search than a usual run has time for.
func Searching() (given bool) {
	flag.Visit(func(f *flag.Flag) { given = given || f.Name == "rapid.checks" })
	return given
}

func flagValue[V any](name string) V { return flag.Lookup(name).Value.(flag.Getter).Get().(V) }
