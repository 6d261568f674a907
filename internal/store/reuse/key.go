// Package reuse stores the files of gates that passed, under a key of all that the pass depended on.
//
// It stores no verdict. What comes back is read and judged as if a runner had just written it.
package reuse

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Key is all that a gate's result depends on. Each part has a name, so that a miss can be explained.
type Key struct {
	Files []workspace.Summed
	// Facts holds the rest, under names such as "the image python:3.12". No value is stored or shown.
	Facts map[string]string
}

// Sum is equal for two keys only if all their parts are.
func (k Key) Sum() string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(k.Facts)) {
		fmt.Fprintf(sum, "fact %q %q\n", name, k.Facts[name])
	}
	for _, f := range k.Files {
		fmt.Fprintf(sum, "file %q %x\n", f.Name, f.Sum)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// An outline is enough of a key to tell what differs in another.
type outline struct {
	Files map[string]string `json:"files"`
	Facts map[string]string `json:"facts"`
}

func (k Key) outline() outline {
	o := outline{make(map[string]string, len(k.Files)), map[string]string{}}
	for _, f := range k.Files {
		o.Files[f.Name] = hex.EncodeToString(f.Sum[:6])
	}
	for name, value := range k.Facts {
		o.Facts[name] = fmt.Sprintf("%.6x", sha256.Sum256([]byte(value)))
	}
	return o
}

// since says what differs from an older outline, or "" if nothing does.
func (o outline) since(old outline) string {
	changed, added, removed := compare(old.Facts, o.Facts)
	differences := slices.Sorted(slices.Values(slices.Concat(changed, added, removed)))
	changed, added, removed = compare(old.Files, o.Files)
	for _, group := range []struct {
		names []string
		how   string
	}{{changed, "changed"}, {added, "added"}, {removed, "removed"}} {
		if len(group.names) > 0 {
			differences = append(differences, fmt.Sprintf("%s %s (%s)", textfmt.Count(len(group.names), "file"), group.how, textfmt.List(group.names, 5, ", ")))
		}
	}
	return strings.Join(differences, "; ")
}

func compare(old, now map[string]string) (changed, added, removed []string) {
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if was, known := old[name]; !known {
			added = append(added, name)
		} else if was != now[name] {
			changed = append(changed, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if _, known := now[name]; !known {
			removed = append(removed, name)
		}
	}
	return changed, added, removed
}
