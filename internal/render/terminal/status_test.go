package terminal_test

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/github"
	"github.com/gatehouse-ci/gatehouse/internal/render/terminal"
)

func TestOnlyASilentGateShowsThatItIsAlive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got strings.Builder
		step := github.New(&got)
		console := terminal.New(step.Log())
		console.Group = step.Group
		stop := console.ShowProgress(2)
		console.Progress(gates.Event{Gate: "unit"})
		log := console.Section("unit")
		for range 3 {
			time.Sleep(50 * time.Second)
			_, _ = io.WriteString(log, ".")
		}
		time.Sleep(130 * time.Second)
		console.Progress(gates.Event{Gate: "unit", Done: true})
		_ = log.Close()
		time.Sleep(5 * time.Minute)
		stop()

		const want = "::group::unit\n...\n" +
			"» still running: unit 3m30s · 0/2 gates done\n" +
			"» still running: unit 4m30s · 0/2 gates done\n::endgroup::\n"
		if got.String() != want {
			t.Errorf("the log is:\n%s", &got)
		}
	})
}
