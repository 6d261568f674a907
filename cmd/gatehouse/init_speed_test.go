package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// BenchmarkDocsOnly compares a commit to the docs with a full run, under what init writes for a Python package.
func BenchmarkDocsOnly(b *testing.B) {
	testbed.Runner(b, "pytools")
	cache, program := benchProject(b, "unused", "")
	r := testbed.NewRepo(b)
	r.Write(testbed.Files{
		".gitignore": "/tests/reports", "README.md": "# Shop", "src/shop/__init__.py": pythonModule(0),
		"pyproject.toml":     "[project]\nname = 'shop'\nversion = '1'\nreadme = 'README.md'\n",
		"tests/test_shop.py": "import shop\n\ndef test_total():\n    assert shop.total0([10]) == 12\n",
	})
	new(stopwatch).run(b, r.Dir, program, "init")
	manifest, err := os.ReadFile(filepath.Join(r.Dir, "gatehouse.yaml"))
	if err != nil {
		b.Fatal(err)
	}
	// This image has the packages already, and pip asks no index for them.
	const offline = "image: gatehouse-test/pytools:1\n" +
		"        env: {PIP_BREAK_SYSTEM_PACKAGES: 1, PIP_NO_INDEX: 1, PIP_NO_BUILD_ISOLATION: 0}"
	edited := strings.Replace(string(manifest), "image: python:3.13", offline, 1)
	r.Commit("base", testbed.Files{"gatehouse.yaml": edited})
	run := []string{program, "run", "--cache-dir", cache + "/cache", "--base", "HEAD^"}
	r.Commit("warm", testbed.Files{"README.md": "# The shop"})
	new(stopwatch).run(b, r.Dir, run...)

	var full, docs stopwatch
	for n := 0; b.Loop(); n++ {
		r.Commit("code", testbed.Files{"src/shop/__init__.py": pythonModule(0) + fmt.Sprintln("EDITION =", n)})
		full.run(b, r.Dir, run...)
		expectReused(b, r.Dir, 0)
		r.Commit("docs", testbed.Files{"README.md": fmt.Sprint(n), "docs/index.md": fmt.Sprint(n)})
		docs.run(b, r.Dir, run...)
		expectReused(b, r.Dir, 1)
	}
	b.ReportMetric(docs.over(&full), "x-full")
}
