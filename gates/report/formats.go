package report

import (
	"bytes"
	"strings"
)

// A format is one kind of report: how to tell it by its content, and how to read it.
// It sets one of the three groups of functions.
type format struct {
	name Format
	// findings marks a format of linters. secondary marks a runner's own format: see [Format.secondary].
	findings, secondary bool
	// coverage marks a format of line coverage.
	coverage bool

	// An XML format is told by its root element. readXML reads one document, whose root has just been opened.
	isRoot  func(root element) bool
	readXML func(x *xmlReport, root element)

	// A format that is one JSON object may be told by its keys, wherever in the file they come.
	object func(w *jsonWalker) objectReader

	// Any other format is told by the start of the file: JSON of any shape, JSON lines, or plain text.
	// A stream, which other output may precede, is told by its first line instead, and read from there.
	isStart     func(head []byte) bool
	isFirstLine func(line []byte) bool
	read        func(in input) File
}

// formats holds every supported format. Where two would take a file, the first does.
var formats = []format{
	{name: formatJUnit, isRoot: isJUnitRoot, readXML: readJUnit},
	{name: formatTRX, isRoot: isTRXRoot, readXML: readTRX},
	{name: formatXUnit, isRoot: isXUnitRoot, readXML: readXUnit},
	{name: formatNUnit2, isRoot: rootNamed("test-results"), readXML: readNUnit2},
	{name: formatNUnit3, isRoot: rootNamed("test-run"), readXML: readNUnit3},
	{name: formatCTRF, object: newCTRFReader},
	{name: formatSARIF, findings: true, object: newSARIFReader},
	{name: formatAllure, object: newAllureReader},
	{name: formatGoTest, isStart: isGoTestStart, read: readGoTest},
	{name: formatCheckstyle, findings: true, isStart: isCheckstyleStart, read: readCheckstyle},
	{name: formatLCOV, coverage: true, isStart: isLCOVStart, read: readLCOV},
	{name: GoCover, coverage: true, isStart: isGoCoverStart, read: readGoCover},
	{name: formatClover, coverage: true, isStart: isCloverStart, read: readClover},
	{name: formatCobertura, coverage: true, isStart: isCoberturaStart, read: readCobertura},
	{name: JaCoCo, coverage: true, isStart: isJaCoCoStart, read: readJaCoCo},
	{name: formatTAP, secondary: true, isFirstLine: isTAPStart, read: readTAP},
	{name: formatJest, secondary: true, object: newJestReader},
	{name: formatPlaywright, secondary: true, object: newPlaywrightReader},
	{name: formatMocha, secondary: true, object: newMochaReader},
	{name: formatRSpec, secondary: true, object: newRSpecReader},
	{name: formatDart, secondary: true, isFirstLine: isDartStart, read: readDart},
	{name: formatCucumber, secondary: true, isStart: isCucumberStart, read: readCucumber},
	{name: formatTestNG, secondary: true, isRoot: rootNamed("testng-results"), readXML: readTestNG},
	{name: formatRobot, secondary: true, isRoot: isRobotRoot, readXML: readRobot},
	{name: formatCTest, secondary: true, isRoot: rootNamed("Site"), readXML: readCTest},
}

func formatNamed(name Format) format {
	for _, f := range formats {
		if f.name == name {
			return f
		}
	}
	return format{name: NoFormat}
}

// readContent hands the input to the reader of its format.
func readContent(in input) File {
	if holdsStream(in.head) {
		return readOtherText(in)
	}
	for _, f := range formats {
		if f.isStart != nil && f.isStart(in.head) {
			return f.read(in)
		}
	}
	switch {
	case bytes.HasPrefix(in.head, []byte("<")):
		return readXML(in)
	case bytes.HasPrefix(in.head, []byte("{")):
		return readJSONObject(in)
	}
	return readOtherText(in)
}

// xmlFormat returns the format with this root element. If there is none, its name is NoFormat.
func xmlFormat(root element) format {
	for _, f := range formats {
		if f.isRoot != nil && f.isRoot(root) {
			return f
		}
	}
	return format{name: NoFormat}
}

// objectReaders returns a reader for each format that is told by its keys.
func objectReaders(w *jsonWalker) (readers []objectReader) {
	for _, f := range formats {
		if f.object != nil {
			readers = append(readers, f.object(w))
		}
	}
	return readers
}

func rootNamed(name string) func(element) bool {
	return func(root element) bool { return root.name() == name }
}

// inNamespace tells apart the unrelated formats whose roots have the same name.
func inNamespace(root element, part string) bool { return strings.Contains(root.namespace(), part) }
