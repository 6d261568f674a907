package report

import (
	"bytes"
	"io"
	"regexp"
	"strings"

	"golang.org/x/tools/cover"
)

var goCoverMode = regexp.MustCompile(`^mode: (set|count|atomic)[ \r]*(\n|$)`)

func isGoCoverStart(head []byte) bool { return goCoverMode.Match(head) }

// readGoCover reads a profile of "go test -coverprofile", or several that were joined.
// Package cover holds all that it is given, so it is given the blocks in batches.
func readGoCover(in input) File {
	const batchSize = 256 << 10
	list := newCoverageList(in)
	var batch bytes.Buffer
	list.readLines(in.text, func(line []byte) {
		if startsWith(line, "mode: ") && goCoverMode.Match(line) {
			return
		}
		batch.Write(line)
		if batch.WriteByte('\n'); batch.Len() > batchSize {
			markGoBlocks(list, &batch)
		}
	})
	markGoBlocks(list, &batch)
	return list.file(GoCover)
}

// markGoBlocks drains the rows of a profile.
func markGoBlocks(list *coverageList, rows io.Reader) {
	profiles, err := cover.ParseProfilesFromReader(io.MultiReader(strings.NewReader("mode: set\n"), rows))
	list.fail(err)
	for _, p := range profiles {
		file := list.source(p.FileName)
		for _, block := range p.Blocks {
			if block.NumStmt > 0 {
				list.mark(file, block.StartLine, block.EndLine, block.Count > 0)
			}
		}
	}
}
