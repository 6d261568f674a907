package report

import "cmp"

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
		for line := range x.named("line") {
			if kind := line.attr("type"); kind == "stmt" || kind == "cond" {
				x.list.markLine(file, line.attr("num"), cloverLineRan(x.list, line))
			}
		}
	}
}

// cloverLineRan prefers count, since istanbul's falsecount is the number of branches that were missed.
func cloverLineRan(list *coverageList, line element) bool {
	if count, ok := line.lookup("count"); ok {
		return list.wasHit(count)
	}
	return list.wasHit(cmp.Or(line.attr("truecount"), "0")) || list.wasHit(cmp.Or(line.attr("falsecount"), "0"))
}
