package container

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/docker/go-units"
)

const progressEvery = 2 * time.Second

// An event is one message in the stream of a pull or a build.
type event struct {
	Stream, Status, ID string
	ProgressDetail     struct{ Current, Total int64 }
	ErrorDetail        struct{ Message string }
	Aux                struct{ ID string }
}

// printProgress writes a stream's progress as plain lines, and returns the id of the image that it built, if any.
// A failure arrives as a message, long after the request has succeeded.
func printProgress(stream io.Reader, progress io.Writer) (id string, err error) {
	decoder := json.NewDecoder(stream)
	shown := time.Now()
	for {
		var e event
		switch err := decoder.Decode(&e); {
		case errors.Is(err, io.EOF):
			return id, nil
		case err != nil:
			return "", fmt.Errorf("the engine's progress messages were cut off: %w", err)
		case e.ErrorDetail.Message != "":
			return "", errors.New(strings.TrimSpace(e.ErrorDetail.Message))
		case e.Aux.ID != "":
			id = e.Aux.ID
		case e.Stream != "":
			fmt.Fprint(progress, e.Stream)
		case e.ProgressDetail.Current > 0:
			if time.Since(shown) >= progressEvery {
				shown = time.Now()
				current := units.HumanSize(float64(e.ProgressDetail.Current))
				total := units.HumanSize(float64(e.ProgressDetail.Total))
				fmt.Fprintf(progress, "%s: %s %s of %s\n", e.ID, e.Status, current, total)
			}
		case e.Status != "":
			fmt.Fprintln(progress, strings.TrimPrefix(e.ID+": "+e.Status, ": "))
		}
	}
}
