package evidence

import (
	"io"
	"os"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
)

// ReadOutput reads the findings in all that a runner printed on one stream, which lies unmasked at the absolute path
// file. The result is called name. It is of class Findings, with findings that are masked and placed, or Malformed.
func (r Reader) ReadOutput(name, file string, from locate.Origin) report.File {
	content, err := os.Open(file)
	if err != nil {
		return unreadable(name, err)
	}
	defer content.Close()
	info, err := content.Stat()
	if err != nil {
		return unreadable(name, err)
	}
	f := report.ReadOutput(io.NewSectionReader(content, 0, info.Size()), r.Mask.Func(), logscan.Findings)
	r.Index.Findings(&f, from)
	f.Path = name // only now, since it is no path and must not guide the placing
	return f
}
