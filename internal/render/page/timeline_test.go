package page

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates"
)

func TestTimelinePlacesGatesAndPacksParts(t *testing.T) {
	part := func(id string, from, seconds float64) gates.Part {
		return gates.Part{ID: id, Ruling: verdictOn(nil), Started: after(noon, from), Seconds: seconds}
	}
	second := ran("second", 60, 50)
	second.Parts = []gates.Part{part("c", 80, 30), part("a", 60, 20), part("b", 70, 20), {ID: "never started"}}
	line := newTimeline(rowsOf(ended(ran("first", 10, 25), second, ran("instant", 110, 0), gates.Result{Name: "held"})))

	passed := statusOf(gates.Passed)
	want := []track{
		{Name: "first", Status: passed, Seconds: 25, Bar: &bar{"first", passed, 25, 0, 25}},
		{Name: "second", Status: passed, Seconds: 50, Bar: &bar{"second", passed, 50, 50, 50}, Lanes: [][]bar{
			{{"a", passed, 20, 50, 20}, {"c", passed, 30, 70, 30}},
			{{"b", passed, 20, 60, 20}},
		}},
		{Name: "instant", Status: passed, Bar: &bar{"instant", passed, 0, 100 - thinnest, thinnest}},
		{Name: "held", Status: statusOf(unfinished)},
	}
	if diff := cmp.Diff(want, line.Tracks); diff != "" {
		t.Errorf("tracks (-want +got):\n%s", diff)
	}
}

func TestNoTimelineWithoutAStart(t *testing.T) {
	if line := newTimeline([]gate{{Result: gates.Result{Name: "held"}}}); line != nil {
		t.Errorf("got %+v, want none", line)
	}
}

func TestTicksAreFewAtAnyScale(t *testing.T) {
	for seconds := 0.02; seconds < 1e8; seconds *= 1.3 {
		if n := len(ticksOver(seconds)); n < 2 || n > 7 {
			t.Errorf("%v seconds have %d ticks", seconds, n)
		}
	}
}
