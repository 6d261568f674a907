package report

import (
	"cmp"
	"slices"
)

func isCloverStart(head []byte) bool { return startsCoverageXML(head, "coverage", "<project") }

func readClover(in input) File {
	return readCoverageXML(in, formatClover, "coverage", func(x coverageXML) (found bool) {
		for range x.named("project") { // and not testproject
			found = true
			readCloverFiles(x)
		}
		return found
	})
}

// readCloverFiles reads a project or a package.
func readCloverFiles(x coverageXML) {
	for e := range x.named("package", "file") {
		if e.name() == "package" {
			readCloverFiles(x)
			continue
		}
		file := x.list.source(cmp.Or(e.attr("path"), e.attr("name")))
		for child := range x.named("line", "metrics") {
			if child.name() == "metrics" {
				file.missedCode = file.missedCode || cloverMissedCode(child)
			} else if kind := child.attr("type"); kind == "stmt" || kind == "cond" {
				x.list.markLine(file, child.attr("num"), cloverLineRan(x.list, child))
			}
		}
	}
}

func cloverMissedCode(metrics element) bool {
	return slices.ContainsFunc([]string{"statements", "conditionals", "methods", "elements"}, func(kind string) bool {
		return counter(metrics.attr(kind)) > counter(metrics.attr("covered"+kind))
	})
}

// cloverLineRan prefers count, since istanbul's falsecount is the number of branches that were missed.
func cloverLineRan(list *coverageList, line element) bool {
	if count, ok := line.lookup("count"); ok {
		return list.wasHit(count)
	}
	return list.wasHit(cmp.Or(line.attr("truecount"), "0")) || list.wasHit(cmp.Or(line.attr("falsecount"), "0"))
}
