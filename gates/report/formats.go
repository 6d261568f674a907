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
	{name: JUnit, isRoot: isJUnitRoot, readXML: readJUnit},
	{name: TRX, isRoot: isTRXRoot, readXML: readTRX},
	{name: XUnit, isRoot: isXUnitRoot, readXML: readXUnit},
	{name: NUnit2, isRoot: rootNamed("test-results"), readXML: readNUnit2},
	{name: NUnit3, isRoot: rootNamed("test-run"), readXML: readNUnit3},
	{name: CTRF, object: newCTRFReader},
	{name: SARIF, findings: true, object: newSARIFReader},
	{name: Allure, object: newAllureReader},
	{name: GoTest, isStart: isGoTestStart, read: readGoTest},
	{name: Checkstyle, findings: true, isStart: isCheckstyleStart, read: readCheckstyle},
	{name: LCOV, coverage: true, isStart: isLCOVStart, read: readLCOV},
	{name: GoCover, coverage: true, isStart: isGoCoverStart, read: readGoCover},
	{name: Clover, coverage: true, isStart: isCloverStart, read: readClover},
	{name: Cobertura, coverage: true, isStart: isCoberturaStart, read: readCobertura},
	{name: JaCoCo, coverage: true, isStart: isJaCoCoStart, read: readJaCoCo},
	{name: TAP, secondary: true, isFirstLine: isTAPStart, read: readTAP},
	{name: Jest, secondary: true, object: newJestReader},
	{name: Playwright, secondary: true, object: newPlaywrightReader},
	{name: Mocha, secondary: true, object: newMochaReader},
	{name: RSpec, secondary: true, object: newRSpecReader},
	{name: Dart, secondary: true, isFirstLine: isDartStart, read: readDart},
	{name: Cucumber, secondary: true, isStart: isCucumberStart, read: readCucumber},
	{name: TestNG, secondary: true, isRoot: rootNamed("testng-results"), readXML: readTestNG},
	{name: Robot, secondary: true, isRoot: isRobotRoot, readXML: readRobot},
	{name: CTest, secondary: true, isRoot: rootNamed("Site"), readXML: readCTest},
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
