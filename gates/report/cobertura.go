package report

import (
	"cmp"
	"strings"
)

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

// readCoberturaClasses takes the lines under methods only for a class that has none of its own.
// Otherwise they repeat those of the class, or are declarations.
func readCoberturaClasses(x coverageXML) {
	for class := range x.named("class") {
		file := x.list.source(class.attr("filename"))
		file.missedCode = file.missedCode || counter(cmp.Or(class.attr("line-rate"), "1")) < 1
		var ofMethods []coberturaLine
		hasLines := false
		for e := range x.named("lines", "methods") {
			if e.name() == "methods" {
				ofMethods = appendCoberturaMethods(x, ofMethods)
				continue
			}
			for line := range x.named("line") {
				hasLines = true
				x.list.markLine(file, line.attr("number"), x.list.wasHit(line.attr("hits")))
			}
		}
		if !hasLines {
			for _, line := range ofMethods {
				x.list.markLine(file, line.number, x.list.wasHit(line.hits))
			}
		}
	}
}

type coberturaLine struct{ number, hits string }

func appendCoberturaMethods(x coverageXML, lines []coberturaLine) []coberturaLine {
	for range x.named("method") {
		for range x.named("lines") {
			for line := range x.named("line") {
				if len(lines) == maxMethodLines {
					x.list.fail(errMethodLines)
					return lines
				}
				lines = append(lines, coberturaLine{line.attr("number"), line.attr("hits")})
			}
		}
	}
	return lines
}
