package report

import "strings"

func isCoberturaStart(head []byte) bool {
	return startsCoverageXML(head, "coverage", "<packages", "<sources")
}

func readCobertura(in input) File {
	return readCoverageXML(in, formatCobertura, "coverage", func(x coverageXML) (found bool) {
		for e := range x.named("sources", "packages") {
			if e.name() == "sources" {
				readCoberturaSources(x)
				continue
			}
			found = true
			for range x.named("package") {
				for range x.named("classes") {
					readCoberturaClasses(x)
				}
			}
		}
		return found
	})
}

func readCoberturaSources(x coverageXML) {
	for range x.named("source") {
		var root []byte // not x.text, which would mask it
		x.eachText(func(_ string, text []byte) {
			if len(root) <= maxSourcePath {
				root = append(root, text...)
			}
		})
		switch {
		case len(root) > maxSourcePath:
			x.list.fail(errSourcePath)
		case len(x.list.roots) == maxSourceRoots:
			x.list.fail(errSourceRoots)
		default:
			x.list.roots = append(x.list.roots, strings.TrimSpace(string(root)))
		}
	}
}

// readCoberturaClasses leaves out the lines under methods. They repeat those of the class, or are declarations.
func readCoberturaClasses(x coverageXML) {
	for class := range x.named("class") {
		file := x.list.source(class.attr("filename"))
		for range x.named("lines") {
			for line := range x.named("line") {
				x.list.markLine(file, line.attr("number"), x.list.wasHit(line.attr("hits")))
			}
		}
	}
}
