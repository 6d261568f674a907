package change

import (
	"fmt"
	"os"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// coverage judges the changed lines, if every gate that measures coverage has all of its own.
func coverage(f Facts, rec *record.Change) gates.Ruling {
	left := WithoutSay(f.Manifest, f.Skip)
	measuring := slices.DeleteFunc(f.Manifest.CoverageGates(), func(name string) bool { return left[name] })
	if len(measuring) == 0 {
		const message = "Coverage was not judged, since no gate that ran measures it."
		return gates.Ruling{Verdict: gates.Passed, Message: message}
	}
	unfinished := slices.DeleteFunc(measuring, func(name string) bool {
		return slices.ContainsFunc(f.Rows, func(row gates.Result) bool {
			return row.Name == name && row.Complete && row.Coverage != nil
		})
	})
	if len(unfinished) > 0 {
		return gates.Ruling{Verdict: gates.NotRun, Reason: gates.ReasonNeeds, Message: fmt.Sprintf(
			"Coverage was not judged, since that of %s is missing or incomplete.", textfmt.List(unfinished, 3, ", "))}
	}
	check := coverageCheck{
		scope: f.scope(), min: f.Manifest.Change.MinCoverage, allowMissed: f.Manifest.Change.AllowMissed,
		tree: os.DirFS(f.Change.Top), mask: mask.New(f.Manifest.SecretValues()).String, outlines: f.Change.outlines(),
	}
	measured := record.CoverageOf(f.Rows)
	changed, review := check.measure(f.Change.Files, measured)
	rec.ChangedCoverage, rec.Review = changed, append(rec.Review, review...)
	ruling := check.judge(changed, measured)
	if len(review) > 0 {
		ruling.Message += fmt.Sprintf(" In %s, changed code is not measured.", textfmt.Count(len(review), "file"))
	}
	return ruling
}
