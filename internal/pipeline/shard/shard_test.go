package shard_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func drawWork(t *rapid.T) (all []gates.Gate, parts map[string][]string, baseline *record.Record) {
	parts, baseline = map[string][]string{}, record.New()
	seconds := rapid.Float64Range(0, 100)
	for i := range rapid.IntRange(0, 8).Draw(t, "gates") {
		g := gates.Gate{Name: fmt.Sprint("g", i)}
		for _, earlier := range all {
			if rapid.IntRange(0, 5).Draw(t, "needs") == 5 {
				g.Needs = append(g.Needs, earlier.Name)
			}
		}
		row := gates.Result{Name: g.Name, Seconds: seconds.Draw(t, "seconds")}
		parts[g.Name] = []string{""}
		if rapid.Bool().Draw(t, "split") {
			g.Split = new(gates.Split)
			parts[g.Name] = rapid.SliceOfNDistinct(rapid.StringMatching(`[a-z]{1,2}`), 1, 12, rapid.ID).Draw(t, "parts")
			for _, id := range parts[g.Name][1:] {
				row.Parts = append(row.Parts, gates.Part{ID: id, Seconds: seconds.Draw(t, "seconds")})
			}
		}
		if all = append(all, g); rapid.Bool().Draw(t, "known") {
			baseline.Gates = append(baseline.Gates, row)
		}
	}
	return all, parts, baseline
}

func TestEveryGateAndPartRunsExactlyOnce(t *testing.T) {
	testbed.Property(t, func(t *rapid.T) {
		all, parts, baseline := drawWork(t)
		of := rapid.IntRange(1, 6).Draw(t, "shards")
		ran := map[string][]string{}
		for index := 1; index <= of; index++ {
			// Each machine works out the partition, and discovers the parts in an order of its own.
			p := shard.New(all, of, baseline)
			for _, g := range all {
				if !p.Runs(index, g.Name) {
					continue
				}
				shuffled := rapid.Permutation(parts[g.Name]).Draw(t, "order")
				ran[g.Name] = append(ran[g.Name], p.Parts(index, g.Name, shuffled)...)
				if i := slices.IndexFunc(g.Needs, func(need string) bool { return !p.Runs(index, need) }); i >= 0 {
					t.Fatalf("shard %d has %s without %s", index, g.Name, g.Needs[i])
				}
			}
		}
		for name, want := range parts {
			got := slices.Sorted(slices.Values(ran[name]))
			if diff := cmp.Diff(slices.Sorted(slices.Values(want)), got); diff != "" {
				t.Fatalf("%s: %s", name, diff)
			}
		}
	})
}

func TestABaselineBalancesTheShards(t *testing.T) {
	all := []gates.Gate{{Name: "lint"}, {Name: "unit", Split: new(gates.Split)}}
	baseline := &record.Record{Gates: []gates.Result{
		{Name: "lint", Seconds: 30},
		{Name: "unit", Parts: []gates.Part{{ID: "a", Seconds: 10}, {ID: "b", Seconds: 10}, {ID: "c", Seconds: 50}}},
	}}
	p := shard.New(all, 2, baseline)
	listed := []string{"a", "b", "c"}
	got := [][]string{p.Parts(1, "unit", listed), p.Parts(2, "unit", listed)}
	if diff := cmp.Diff([][]string{{"a", "b"}, {"c"}}, got); diff != "" || !p.Runs(1, "lint") {
		t.Errorf("want 50 seconds in each: %s", diff)
	}
	if p.Fingerprint() == shard.New(all, 2, nil).Fingerprint() {
		t.Error("the fingerprint does not tell the baseline from none")
	}
}
