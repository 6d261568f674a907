package page

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
)

// A timeline places gates and parts between the first start and the last end.
type timeline struct {
	Ticks  []tick
	Tracks []track

	start   time.Time
	seconds float64
}

type tick struct {
	At    percent
	Label string
}

// A track is one gate's line. Its Bar is nil if the gate has no start.
type track struct {
	Name    string
	Status  status
	Seconds float64
	Bar     *bar
	// Lanes holds the parts, in as many lanes as ran at once.
	Lanes [][]bar
}

type bar struct {
	Name        string
	Status      status
	Seconds     float64
	Left, Width percent
}

// A percent is a share of the timeline's width.
type percent float64

func (p percent) String() string { return strconv.FormatFloat(float64(p), 'f', 2, 64) + "%" }

// thinnest keeps the bar of an instant in sight.
const thinnest percent = 0.25

// newTimeline returns nil if nothing has a start.
func newTimeline(rows []gate) *timeline {
	var start, end time.Time
	cover := func(from time.Time, seconds float64) {
		if from.IsZero() {
			return
		}
		if start.IsZero() || from.Before(start) {
			start = from
		}
		if to := after(from, seconds); to.After(end) {
			end = to
		}
	}
	for _, g := range rows {
		cover(g.Started, g.Seconds)
		for _, p := range g.Parts {
			cover(p.Started, p.Seconds)
		}
	}
	if start.IsZero() {
		return nil
	}
	t := &timeline{start: start, seconds: max(end.Sub(start).Seconds(), 0.01)}
	t.Ticks = ticksOver(t.seconds)
	for _, g := range rows {
		tr := track{Name: g.Name, Status: statusOf(g.Verdict), Seconds: g.Seconds, Lanes: t.lanes(g.Parts)}
		if !g.Started.IsZero() {
			tr.Bar = new(t.place(g.Name, g.Verdict, g.Started, g.Seconds))
		}
		t.Tracks = append(t.Tracks, tr)
	}
	return t
}

func (t *timeline) place(name string, v gates.Verdict, from time.Time, seconds float64) bar {
	width := max(percent(100*seconds/t.seconds), thinnest)
	left := min(percent(100*from.Sub(t.start).Seconds()/t.seconds), 100-width)
	return bar{Name: name, Status: statusOf(v), Seconds: seconds, Left: left, Width: width}
}

// lanes puts each part into the first lane that is free when it starts.
func (t *timeline) lanes(parts []gates.Part) [][]bar {
	var lanes [][]bar
	var freeAt []time.Time
	byStart := func(p, q gates.Part) int { return p.Started.Compare(q.Started) }
	for _, p := range slices.SortedStableFunc(slices.Values(parts), byStart) {
		if p.Started.IsZero() {
			continue
		}
		// Lengths may be rounded, which would make neighbours seem to overlap.
		from := p.Started.Add(time.Millisecond)
		i := slices.IndexFunc(freeAt, from.After)
		if i < 0 {
			i = len(lanes)
			lanes, freeAt = append(lanes, nil), append(freeAt, time.Time{})
		}
		lanes[i] = append(lanes[i], t.place(p.ID, p.Verdict, p.Started, p.Seconds))
		freeAt[i] = after(p.Started, p.Seconds)
	}
	return lanes
}

// ticksOver marks a span in at most seven round steps, and leaves room for the last label.
func ticksOver(seconds float64) []tick {
	steps := []float64{0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800}
	step := 3600 * math.Ceil(seconds/7/3600)
	if i, _ := slices.BinarySearch(steps, seconds/7); i < len(steps) {
		step = steps[i]
	}
	ticks := []tick{{0, "0"}}
	for n := 1.0; n*step < 0.9*seconds; n++ {
		ticks = append(ticks, tick{percent(100 * n * step / seconds), duration(n * step)})
	}
	return ticks
}

func after(t time.Time, seconds float64) time.Time {
	return t.Add(time.Duration(seconds * float64(time.Second)))
}
