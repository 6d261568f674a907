package releasenotes_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

func ExampleCheck() {
	// A repository with one release, whose notes forget a ticket.
	dir, err := os.MkdirTemp("", "shop")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	setup := exec.Command("sh", "-ec", `
		git init -q
		git config user.name "Test Author"
		git config user.email author@example.test
		git commit -q --allow-empty -m "Add a cart (#11)"
		git commit -q --allow-empty -m "Round the totals, si#12"
		git tag v1.0.0
		printf '# Changes\n\n## 1.0.0\n\n- A cart (#11).\n' > CHANGELOG.md`)
	setup.Dir, setup.Env = dir, []string{"PATH=" + os.Getenv("PATH")}
	if err := setup.Run(); err != nil {
		fmt.Println(err)
		return
	}

	report := releasenotes.Check(context.Background(), dir, releasenotes.Config{
		Page:         "CHANGELOG.md",
		CompleteFrom: "1.0.0",
	})
	fmt.Println(report.Passed(), report.Message)
	for _, f := range report.Findings {
		fmt.Println(f.Line, f.Kind, f.Ticket, f.Subject)
	}
	// Output:
	// false CHANGELOG.md needs mending: 1 ticket not named.
	// 3 missing_ticket si#12 Round the totals, si#12
}
