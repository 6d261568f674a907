package pipeline_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/fake"
)

// inBothTrees runs a test with a gate named format, in the root and in a copy.
func inBothTrees(t *testing.T, keys, script string, files testbed.Files, test func(p *project, inCopy bool)) {
	t.Helper()
	t.Parallel()
	for name, inputs := range map[string]string{"in the root": "", "in a copy": "inputs: src, "} {
		t.Run(name, func(t *testing.T) {
			gate := fmt.Sprintf("    - {name: format, %s%scommand: {<<: *in, run: %q}}\n", inputs, keys, script)
			test(newScripted(t, gate, files), inputs != "")
		})
	}
}

const patchFile = "tests/reports/patches/format.patch"

func TestEveryKindOfEditIsRedAndItsPatchApplies(t *testing.T) {
	const script = `sed -i 's/ = /=/' src/a 'src/b c' src/crlf; rm src/gone; chmod +x src/tool
		printf '\0\1' >src/binary; printf more >>src/open; rm src/kind; ln -s a src/kind`
	files := testbed.Files{
		"src/a": "1\n2\n3\n4\nx = 1\n6\n", "src/b c": "é = 2\n", "src/crlf": "y = 3\r\nz\r\n", "src/gone": "old\n",
		"src/tool": "", "src/binary": "\x00", "src/open": "no newline", "src/kind": "a file\n",
	}
	inBothTrees(t, "", script, files, func(p *project, inCopy bool) {
		row := p.row(p.run(pipeline.Request{}), "format", "changed 8 tracked files")
		p.expect("the row", row.Label()+" "+row.Patch, "failed (modified) patches/format.patch")
		first := row.Modified.Hunks[0]
		p.expect("its first hunk", fmt.Sprint(first.File, first.From, first.To, row.Modified.InTree),
			fmt.Sprint("src/a", 5, 5, !inCopy))
		if status := p.Git("status", "--porcelain"); (status == "") != inCopy {
			p.t.Errorf("the user's tree has %q", status)
		}
		p.Git("checkout", "--", "src")
		p.Git("apply", patchFile)
		p.expect("the patched files", p.read("src/kind")+p.read("src/crlf")+p.read("src/binary")+p.read("src/open"),
			"1\n2\n3\n4\nx=1\n6\ny=3\r\nz\r\n\x00\x01no newlinemore")
		p.expect("the patched tree", fmt.Sprint(strings.Count(p.Git("diff", "--raw"), ":100644")), "8")
	})
}

func TestOnlyTheRunnersOwnEditCounts(t *testing.T) {
	files := testbed.Files{"src/a": "a\n", "src/b": "b\n"}
	inBothTrees(t, "", "touch src/*; sed -i 's/ugly/neat/' src/*", files, func(p *project, _ bool) {
		p.Write(testbed.Files{"src/a": "a, edited\n", "src/new": "ugly\n"})
		p.Git("add", "src/a")
		index := p.read(".git/index") + p.Git("count-objects")
		p.expect("the user's edits", verdicts(p.run(pipeline.Request{})), "passed; format passed 0")

		p.Write(testbed.Files{"src/b": "b, edited\nugly\n"})
		row := p.row(p.run(pipeline.Request{}), "format", "1 tracked file (src/b)")
		p.expect("the hunk", row.Modified.Hunks[0].Diff, "@@ -1,2 +1,2 @@\n b, edited\n-ugly\n+neat")
		p.expect("the user's index and objects", p.read(".git/index")+p.Git("count-objects"), index)

		p.Write(testbed.Files{"src/b": "b\n"})
		p.run(pipeline.Request{})
		p.expect("the patch of an earlier run", p.read(patchFile), "")
	})
}

func TestAPassIsNotReusedOnceTheFileThatItChangedIsTracked(t *testing.T) {
	inBothTrees(t, "", "sed -i 's/ugly/neat/' src/*", nil, func(p *project, _ bool) {
		p.Write(testbed.Files{"src/new": "ugly\n"})
		p.expect("untracked", verdicts(p.run(pipeline.Request{})), "passed; format passed 0")
		p.Commit("add it", testbed.Files{"src/new": "ugly\n"})
		p.expect("tracked", verdicts(p.run(pipeline.Request{})), "failed; format failed (modified) 0")
	})
}

func TestDeclaredFilesAreTheGatesToWrite(t *testing.T) {
	const keys = "outputs: src/made, artifacts: src/shot, results_from: src/junit.xml, "
	files := testbed.Files{"src/made": "", "src/shot": "", "src/junit.xml": ""}
	inBothTrees(t, keys, "echo 1 | tee src/made src/shot; RESULTS=src tests a", files, func(p *project, _ bool) {
		p.expect("the run", verdicts(p.run(pipeline.Request{})), "passed; format passed 1")
	})
}

func TestAHooksEditIsAWarningAndMakesTheRecordDirty(t *testing.T) {
	const keys = "preamble: {run: echo hook >src/lock}, "
	files := testbed.Files{"src/lock": "", "src/do": "true"}
	inBothTrees(t, keys, ". src/do", files, func(p *project, _ bool) {
		for range 2 { // the second run of a copy is reused
			rec := p.run(pipeline.Request{})
			p.row(rec, "format", "A hook changed tracked files, so what ran is not the commit: src/lock")
			p.expect("the run", fmt.Sprint(*rec.Verdict, rec.Dirty), "passedtrue")
			p.Git("checkout", "--", "src")
		}
		p.Write(testbed.Files{"src/do": "echo runner >>src/lock"})
		row := p.row(p.run(pipeline.Request{}), "format")
		p.expect("the runner's own hunk", row.Modified.Hunks[0].Diff, "@@ -1,1 +1,2 @@\n hook\n+runner")
	})
}

func TestAFileThatAHookDeletesIsComparedWithItsOldSelf(t *testing.T) {
	files := testbed.Files{"src/made": "1"}
	inBothTrees(t, "preamble: {run: rm src/made}, ", "cp src/value src/made", files, func(p *project, _ bool) {
		p.expect("up to date", verdicts(p.run(pipeline.Request{})), "passed; format passed 0")
		p.Commit("forget to generate", testbed.Files{"src/value": "2"})
		p.expect("out of date", verdicts(p.run(pipeline.Request{})), "failed; format failed (modified) 0")
		p.Git("checkout", "--", "src")
		p.Git("apply", patchFile)
		p.expect("the patched file", p.read("src/made"), "2")
	})
}

func TestAGeneratedFileNeedNotBeAmongTheInputs(t *testing.T) {
	files := testbed.Files{"gen/made": "1"}
	inBothTrees(t, "", "mkdir -p gen; cp src/value gen/made", files, func(p *project, _ bool) {
		p.expect("up to date", verdicts(p.run(pipeline.Request{})), "passed; format passed 0")
		p.Commit("edit it by hand", testbed.Files{"gen/made": "2"})
		p.expect("out of date", verdicts(p.run(pipeline.Request{})), "failed; format failed (modified) 0")
	})
}

func TestWhatGitWouldNotCommitIsNoEdit(t *testing.T) {
	files := testbed.Files{".gitattributes": "*.txt text eol=crlf\n", "src/a.txt": "a\r\n", "src/b.txt": "b\r\n"}
	inBothTrees(t, "", "chmod +x src/value; echo a >src/a.txt", files, func(p *project, _ bool) {
		p.Git("config", "core.fileMode", "false")
		p.Git("config", "core.safecrlf", "true")
		p.Write(testbed.Files{"src/b.txt": "b\r\nmixed\n"})
		p.expect("the run", verdicts(p.run(pipeline.Request{})), "passed; format passed 0")
	})
}

func TestAFileInLFSIsComparedByItsContent(t *testing.T) {
	pointer := fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize 5\n",
		sha256.Sum256([]byte("large")))
	files := testbed.Files{"src/a.bin": pointer, "src/do": "touch src/a.bin"}
	inBothTrees(t, "", ". src/do", files, func(p *project, _ bool) {
		p.Write(testbed.Files{"src/a.bin": "large", ".git/info/attributes": "*.bin filter=lfs\n"})
		p.expect("touched", verdicts(p.run(pipeline.Request{})), "passed; format passed 0")
		p.Write(testbed.Files{"src/do": "echo other >src/a.bin"})
		p.expect("edited", verdicts(p.run(pipeline.Request{})), "failed; format failed (modified) 0")
	})
}

func TestASecretOfShortLinesIsFoundInAPatch(t *testing.T) {
	t.Setenv("KEY", "ab1\ncd2\nef3")
	const gate = `{name: format, command: {<<: *in, secrets: KEY, run: printenv KEY >src/value}}`
	p := newProject(t, "suites: {gates: ["+gate+"]}", nil)
	p.runners = func() executor.Runners { return fake.Runners(p.script) }
	p.row(p.run(pipeline.Request{}), "format", "The patch is not kept, since it holds a secret")
}

func TestAnEditOnAFailedAttemptIsNotMadeGoodByARetry(t *testing.T) {
	const script = "grep -q new src/snapshot || { echo new >src/snapshot; exit 1; }"
	inBothTrees(t, "retries: 1, ", script, testbed.Files{"src/snapshot": "old\n"}, func(p *project, _ bool) {
		p.expect("the run", verdicts(p.run(pipeline.Request{})), "failed; format failed (modified) 0")
	})
}

func TestAPatchWithASecretOrPastTheLimitIsNotKept(t *testing.T) {
	for script, why := range map[string]string{
		"echo $PATH >src/value":          "it holds a secret",
		`printf '\0%s' $PATH >src/value`: "it holds a secret",
		"seq 1000000 3500000 >src/value": "it is over the limit of 16 MiB",
	} {
		t.Run(why, func(t *testing.T) {
			const keys = "precondition: {run: 'true', secrets: [PATH]}, "
			inBothTrees(t, keys, script, nil, func(p *project, _ bool) {
				row := p.row(p.run(pipeline.Request{}), "format", "The patch is not kept, since "+why)
				p.expect("the row", fmt.Sprint(row.Label(), row.Patch, row.Modified.Hunks), "failed (modified)[]")
			})
		})
	}
}

func TestAFolderThatBecomesALinkShowsNothingFromOutside(t *testing.T) {
	files := testbed.Files{"src/etc/passwd": "ours\n"}
	inBothTrees(t, "", "rm -r src/etc; ln -s /etc src/etc", files, func(p *project, _ bool) {
		row := p.row(p.run(pipeline.Request{}), "format")
		p.expect("the hunks", fmt.Sprint(row.Modified.Hunks), "[{src/etc/passwd 0 0 The file is deleted.}]")
	})
}

func TestBesideAnotherGateTheWriterIsNotKnown(t *testing.T) {
	p := newScripted(t, `
    - {name: format, command: {<<: *in, run: "until rm started; do sleep 0.01; done; echo 2 >src/value"}}
    - {name: other, command: {<<: *in, run: "touch started; until grep 2 src/value; do sleep 0.01; done"}}
`, nil)
	rec := p.run(pipeline.Request{Jobs: 2})
	p.expect("the run", fmt.Sprint(*rec.Verdict, rec.Dirty), "passedtrue")
	if said := fmt.Sprint(rec.Gates[0].Warnings, rec.Gates[1].Warnings); !strings.Contains(said, "commit: src/value") {
		t.Errorf("the warnings are %s", said)
	}
}

func TestAnOptionalGatesEditInTheRootMakesTheRecordDirty(t *testing.T) {
	inBothTrees(t, "optional: true, ", "echo 2 >src/value", nil, func(p *project, inCopy bool) {
		rec := p.run(pipeline.Request{})
		p.expect("the run", fmt.Sprint(*rec.Verdict, rec.Dirty), fmt.Sprint(gates.Passed, !inCopy))
	})
}

func TestAMergeHasThePatch(t *testing.T) {
	const keys = "split: {files: src}, "
	files := testbed.Files{"src/a": "ugly\n"}
	inBothTrees(t, keys, "sed -i s/ugly/neat/ $PART; tests $PART", files, func(p *project, _ bool) {
		rec := p.merge(twoShards("")...)
		p.expect("the merge", verdicts(rec), "failed; format failed (modified) 2")
		p.Git("checkout", "--", "src")
		p.Git("apply", patchFile)
		p.expect("the patched file", p.read("src/a"), "neat\n")
	})
}

func TestAnEditOnTheBaseIsNoFailureAndNoStoredPass(t *testing.T) {
	p := newScripted(t, `
    - {name: generate, inputs: src, command: {<<: *in, run: "echo 2 >src/value"}}
    - {name: unit, needs: generate, inputs: src, results_from: out, command: {<<: *in, run: tests a}}
change: {code: [src], guard: true}
`, nil)
	p.Commit("mend the base", testbed.Files{"src/value": "2\n"})
	p.row(p.run(fullRun), record.ChangeRow, "The base's 1 test still runs")
	p.Git("switch", "main")
	p.expect("the base itself", p.row(p.run(fullRun), "generate").Label(), "failed (modified)")
}

func TestTheGuardSeesATrackedFileBecomeTheGatesToWrite(t *testing.T) {
	p := newScripted(t, `
    - {name: format, command: {<<: *in, run: "true"}}
change: {code: [src], guard: true}
`, testbed.Files{"shots/.gitkeep": ""})
	text := p.read("gatehouse.yaml")
	for keys, want := range map[string]string{"artifacts: shots": "passed", "artifacts: src": "failed (weakened)"} {
		p.Write(testbed.Files{"gatehouse.yaml": strings.Replace(text, "name: format", "name: format, "+keys, 1)})
		p.expect(keys, p.row(p.run(fullRun), record.ChangeRow).Label(), want)
	}
	const repairs = "    - {name: fix, artifacts: src, command: {<<: *in, run: echo 2 >src/value}}\n"
	p.Write(testbed.Files{"gatehouse.yaml": strings.Replace(text, "change:", repairs+"change:", 1)})
	p.expect("a new gate", p.row(p.run(fullRun), record.ChangeRow).Label(), "failed (weakened)")
}
