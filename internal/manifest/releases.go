package manifest

import (
	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

var (
	releasesKeys = []string{
		"page", "from", "complete_from", "tag_prefix", "ticket_pattern",
		"ignore", "paths", "written", "fragments", "except",
	}
	ignoreKeys = []string{"subjects", "authors"}
)

func (l *loader) releases(v value) {
	if !v.present() {
		return
	}
	m := v.fields(releasesKeys...)
	c := &releasenotes.Config{
		Page:          l.notesPage(m.get("page")),
		From:          m.get("from").text(),
		CompleteFrom:  m.get("complete_from").text(),
		TagPrefix:     m.get("tag_prefix").text(),
		TicketPattern: m.get("ticket_pattern").text(),
		Paths:         each(m.get("paths").several(), value.text),
		Except:        each(m.get("except").several(), value.text),
		Written:       oneOf(m.get("written"), releasenotes.PerChange, releasenotes.AtRelease),
		Fragments:     m.get("fragments").local(),
	}
	if ignore := m.get("ignore"); ignore.is(yaml.MappingNode) {
		by := ignore.fields(ignoreKeys...)
		c.IgnoreSubjects = each(by.get("subjects").several(), value.text)
		c.IgnoreAuthors = each(by.get("authors").several(), value.text)
	} else {
		c.IgnoreSubjects = each(ignore.several(), value.text)
		c.IgnoreAuthors = c.IgnoreSubjects
	}
	for _, f := range c.Validate() {
		l.relay("releases."+f.Key, f.Message)
	}
	l.m.Releases = c
}

// notesPage returns the page that is named, or else the one file that has a usual name.
func (l *loader) notesPage(v value) string {
	if v.present() {
		return v.local()
	}
	page, err := releasenotes.FindPage(l.m.Root)
	if err != nil {
		v.errorf("is required, because %v", err)
	}
	return page
}
