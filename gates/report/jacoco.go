package report

import (
	"cmp"
	"strings"
)

func isJaCoCoStart(head []byte) bool {
	return startsCoverageXML(head, "report", "<package ", "<group ", "<sessioninfo ")
}

func readJaCoCo(in input) File { return readCoverageXML(in, JaCoCo, "report", readJaCoCoGroup) }

// readJaCoCoGroup reads a group or the root, and reports whether it holds a package or a group.
func readJaCoCoGroup(x coverageXML) (found bool) {
	for e := range x.named("group", "package") {
		if found = true; e.name() == "group" {
			readJaCoCoGroup(x)
			continue
		}
		folder := e.attr("name")
		for source := range x.named("sourcefile") {
			file := x.list.source(strings.TrimPrefix(folder+"/"+source.attr("name"), "/"))
			for line := range x.named("line") {
				// The counts are of instructions, covered and missed.
				ran := x.list.wasHit(cmp.Or(line.attr("ci"), "0"))
				missed := x.list.wasHit(cmp.Or(line.attr("mi"), "0"))
				if ran || missed {
					x.list.markLine(file, line.attr("nr"), ran)
				}
			}
		}
	}
	return found
}
