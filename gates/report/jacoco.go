package report

import (
	"bytes"
	"cmp"
	"path"
	"strings"
)

const jacocoDoctype = "-//JACOCO//"

func isJaCoCoStart(head []byte) bool {
	return startsCoverageXML(head, "report", "<package ", "<group ", "<sessioninfo ", jacocoDoctype)
}

func readJaCoCo(in input) File {
	declared := bytes.Contains(in.head, []byte(jacocoDoctype))
	return readCoverageXML(in, JaCoCo, "report", func(x coverageXML) bool { return readJaCoCoGroup(x) || declared })
}

// readJaCoCoGroup reads a group or the root, and reports whether it holds anything of JaCoCo's.
// The report of a module with no classes has only a session.
func readJaCoCoGroup(x coverageXML) (found bool) {
	for e := range x.named("group", "package", "sessioninfo") {
		switch found = true; e.name() {
		case "group":
			outer := x.list.group
			x.list.group, x.list.grouped = e.attr("name"), true
			readJaCoCoGroup(x)
			x.list.group = outer
		case "package":
			readJaCoCoPackage(x, e.attr("name"))
		}
	}
	return found
}

func readJaCoCoPackage(x coverageXML, folder string) {
	source := func(name string) *sourceFile { return x.list.source(strings.TrimPrefix(folder+"/"+name, "/")) }
	for e := range x.named("sourcefile", "class") {
		if e.name() == "sourcefile" {
			readJaCoCoSource(x, source(e.attr("name")))
			continue
		}
		// A class that was compiled without debug information names no source file, and none is listed for it.
		outer, _, _ := strings.Cut(path.Base(e.attr("name")), "$")
		if _, named := e.lookup("sourcefilename"); !named {
			for c := range x.named("counter") {
				if counter(c.attr("missed")) > 0 {
					source(outer + ".java").missedCode = true
				}
			}
		}
	}
}

func readJaCoCoSource(x coverageXML, file *sourceFile) {
	for e := range x.named("line", "counter") {
		if e.name() == "counter" {
			file.missedCode = file.missedCode || counter(e.attr("missed")) > 0
			continue
		}
		// The counts are of instructions, covered and missed.
		ran := x.list.wasHit(cmp.Or(e.attr("ci"), "0"))
		missed := x.list.wasHit(cmp.Or(e.attr("mi"), "0"))
		if ran || missed {
			x.list.markLine(file, e.attr("nr"), ran)
		}
	}
}
