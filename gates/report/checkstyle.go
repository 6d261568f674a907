package report

import (
	"bytes"
	"fmt"
)

func isCheckstyleStart(head []byte) bool {
	if head[0] != '<' || !bytes.Contains(head, []byte("<checkstyle")) {
		return false
	}
	tag := firstTag.FindSubmatch(head)
	return tag != nil && string(tag[1]) == "checkstyle"
}

// readCheckstyle reads every document in the input.
func readCheckstyle(in input) File {
	w := &xmlWalker{xmlScanner: newXMLScanner(in.text), cleaner: in.cleaner}
	var list findingList
	for root, ok := nextRoot(w); ok; root, ok = nextRoot(w) {
		if root.name() != "checkstyle" {
			err := fmt.Errorf("the findings are followed by <%s>; write it to a file of its own", root.name())
			return malformed(formatCheckstyle, err)
		}
		for file := range w.children() {
			if file.name() == "file" {
				readCheckstyleFile(w, file.attr("name"), &list)
			}
		}
	}
	if w.err != nil {
		return malformed(formatCheckstyle, w.err)
	}
	return list.file(formatCheckstyle)
}

func readCheckstyleFile(w *xmlWalker, path string, list *findingList) {
	for e := range w.children() {
		if e.name() != "error" || e.lowerAttr("severity") == "ignore" {
			continue
		}
		f := Finding{
			Level:   LevelWarning,
			Rule:    e.attr("source"),
			Message: e.attr("message"),
			File:    path,
			Line:    e.intAttr("line"),
		}
		switch e.lowerAttr("severity") {
		case "error":
			f.Level = LevelError
		case "info":
			f.Level = LevelNote
		}
		w.err = list.keep(w.cleaner, f)
	}
}
