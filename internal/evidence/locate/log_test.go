package locate_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
)

func TestLogErrors(t *testing.T) {
	const log = `/usr/include/stdio.h:1:1: error: not ours
/mnt/src/a.c:2:5: error: first
../src/a.c:2:9: error: first
gone.c:1:1: error: no such file
../../../etc/passwd.c:1:1: error: outside
src/t.cc:4:44:   required from here
/usr/include/c++/12/vector.h:259:15: error: no match
src/a.c:2:5: error: second
`
	top := repository(t, "app/src/a.c app/src/t.cc stdio.h")
	index := locate.New(t.Context(), top, filepath.Join(top, "app"))
	var got []string
	for _, e := range index.LogErrors(logscan.Errors(strings.NewReader(log)), locate.Origin{Mount: "/mnt"}) {
		got = append(got, fmt.Sprintf("%s:%d %s", e.File, e.Line, e.Message))
	}
	want := []string{"app/src/a.c:2 error: first", "app/src/t.cc:4 error: no match", "app/src/a.c:2 error: second"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOnlyTheFirstLogErrorsAreKept(t *testing.T) {
	var log strings.Builder
	for line := range 50 {
		fmt.Fprintf(&log, "a.c:%d:1: error: no\n", line+1)
	}
	top := repository(t, "a.c")
	got := locate.New(t.Context(), top, top).LogErrors(logscan.Errors(strings.NewReader(log.String())), locate.Origin{})
	if len(got) != 10 || got[0].Line != 1 || got[9].Line != 10 {
		t.Errorf("got %+v, want lines 1 to 10", got)
	}
}
