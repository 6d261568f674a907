// Package shard divides a run between machines that cannot talk to each other.
// Each works out the same partition from the same inputs, and runs its own part of it.
package shard

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

const mostShards = 10_000

// An ID is shard Index of Of, counted from 1. The zero value is no shard at all.
type ID struct{ Index, Of int }

// Parse reads I/N.
func Parse(text string) (ID, error) {
	index, of, _ := strings.Cut(text, "/")
	i, indexErr := strconv.Atoi(strings.TrimSpace(index))
	n, ofErr := strconv.Atoi(strings.TrimSpace(of))
	if indexErr != nil || ofErr != nil || i < 1 || i > n || n > mostShards {
		return ID{}, fmt.Errorf("%q is no shard; write I/N, such as 2/3, with I from 1 to N and N up to %d",
			text, mostShards)
	}
	return ID{i, n}, nil
}

// Groups returns the gates' names, with those that needs ties together in one group. A gate that several jobs may run
// ties nothing: it is in each group that needs it.
func Groups(plan *gates.Plan) (groups [][]string) {
	for _, own := range ownGroups(plan.Spec().Gates) {
		groups = append(groups, plan.Select(func(g gates.Gate) bool { return slices.Contains(own, g.Name) }).Names())
	}
	return groups
}

// ownGroups is [Groups] without the shared gates that others need.
func ownGroups(all []gates.Gate) [][]string {
	shared, needed := gates.Shared(all), map[string]bool{}
	leader := make([]int, len(all))
	for i, g := range all {
		leader[i] = i
		for j, earlier := range all[:i] {
			if !slices.Contains(g.Needs, earlier.Name) {
				continue
			}
			if slices.Contains(shared, earlier.Name) {
				needed[earlier.Name] = true
				continue
			}
			keep, drop := min(leader[i], leader[j]), max(leader[i], leader[j])
			for k := range leader[:i+1] {
				if leader[k] == drop {
					leader[k] = keep
				}
			}
		}
	}
	groups := make([][]string, len(all))
	for i, g := range all {
		if !needed[g.Name] {
			groups[leader[i]] = append(groups[leader[i]], g.Name)
		}
	}
	return slices.DeleteFunc(groups, func(group []string) bool { return group == nil })
}

// A Partition gives every gate and part to exactly one shard, but for the shared gates that others need.
type Partition struct {
	of int
	// whole holds the shard, from 0, of each gate that is not divided.
	whole map[string]int
	// divided names the split gates that every shard lists the parts of.
	divided []string
	loads   []int64
	times   map[record.Test]int64 // in milliseconds; a gate's own has no ID
	usual   map[string]int64      // for a part that the baseline lacks, by gate
}

// New divides gates between so many shards, by the baseline's times if there is one.
func New(all []gates.Gate, of int, baseline *record.Record) *Partition {
	p := &Partition{
		of: of, whole: map[string]int{}, loads: make([]int64, of),
		times: map[record.Test]int64{}, usual: map[string]int64{},
	}
	usualGate := p.learn(baseline)
	var groups [][]string
	var weights []int64
	for _, group := range ownGroups(all) {
		first := slices.IndexFunc(all, func(g gates.Gate) bool { return g.Name == group[0] })
		if len(group) == 1 && all[first].Split != nil && len(all[first].Outputs) == 0 {
			p.divided = append(p.divided, group[0])
			continue
		}
		var weight int64
		for _, name := range group {
			weight += cmp.Or(p.times[record.Test{Gate: name}], usualGate)
		}
		groups, weights = append(groups, group), append(weights, weight)
	}
	for i, shard := range deal(weights, p.loads, 0) {
		for _, name := range groups[i] {
			p.whole[name] = shard
		}
	}
	return p
}

// learn takes in the baseline's times, and returns the time of its average gate.
func (p *Partition) learn(baseline *record.Record) int64 {
	if baseline == nil || len(baseline.Gates) == 0 {
		return 1
	}
	note := func(gate, part string, seconds float64) int64 {
		ms := max(int64(seconds*1000), 1)
		p.times[record.Test{Gate: gate, ID: part}] = ms
		return ms
	}
	var total int64
	for _, row := range baseline.Gates {
		total += note(row.Name, "", row.Seconds)
		var parts int64
		for _, part := range row.Parts {
			parts += note(row.Name, part.ID, part.Seconds)
		}
		p.usual[row.Name] = parts / int64(max(len(row.Parts), 1))
	}
	return total / int64(len(baseline.Gates))
}

// deal gives each weight, heaviest first, to the shard with the least load. Ties go round from first.
func deal(weights, loads []int64, first int) []int {
	order := make([]int, len(weights))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	shards := make([]int, len(weights))
	for _, i := range order {
		least := first % len(loads)
		for step := range loads {
			if shard := (first + step) % len(loads); loads[shard] < loads[least] {
				least = shard
			}
		}
		shards[i] = least
		loads[least] += weights[i]
	}
	return shards
}

// Runs reports whether a gate, or some of it, falls to a shard. The shard also runs the gates that those need.
func (p *Partition) Runs(index int, gate string) bool {
	shard, whole := p.whole[gate]
	return whole && shard == index-1 || slices.Contains(p.divided, gate)
}

// Parts returns those of a gate's parts that a shard runs, in their listed order.
// The choice does not depend on that order, which discovery need not keep from machine to machine.
func (p *Partition) Parts(index int, gate string, listed []string) []string {
	nth := slices.Index(p.divided, gate)
	if nth < 0 {
		return listed
	}
	// The first divided gate evens out the whole ones. The others must not depend on its list.
	loads := make([]int64, p.of)
	if nth == 0 {
		copy(loads, p.loads)
	}
	sorted := slices.Sorted(slices.Values(listed))
	weights := make([]int64, len(sorted))
	for i, id := range sorted {
		weights[i] = cmp.Or(p.times[record.Test{Gate: gate, ID: id}], p.usual[gate], 1)
	}
	shards := deal(weights, loads, nth)
	return slices.DeleteFunc(slices.Clone(listed), func(id string) bool {
		i, _ := slices.BinarySearch(sorted, id)
		return shards[i] != index-1
	})
}

// Fingerprint is equal for two partitions only if they were made from the same inputs.
func (p *Partition) Fingerprint() string {
	// Maps print in the order of their keys.
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, p.of, p.whole, p.divided, p.times)))
}
