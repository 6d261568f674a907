package passes

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Key is all that a gate's result depends on. No value in it is stored or shown.
type Key struct {
	// Gate is the gate's name, and Definition all that the plan says of it.
	Gate, Definition string
	// Version is that of gatehouse.
	Version string
	// Folder is the root's path in the repository, from which failures are placed.
	Folder string
	Args   []string
	// Parts lists the parts of a split gate, and OwnParts those that fall to this run.
	Parts, OwnParts []string
	// Steps holds the images, platform, users and variables of its steps, under names such as "the variable TZ".
	Steps map[string]string
	Files []workspace.Summed
	// Mask, if set, knows the secrets that what is stored of the key must not give away.
	Mask *mask.Mask
}

// named returns all of the key but its files, under the names by which a miss is explained.
func (k Key) named() map[string]string {
	values := map[string]string{
		"the gate's definition":    k.Definition,
		"the version of gatehouse": k.Version,
		"the manifest's folder":    k.Folder,
		"the arguments":            fmt.Sprintf("%q", k.Args),
		"the list of parts":        fmt.Sprintf("%q %q", k.Parts, k.OwnParts),
	}
	maps.Copy(values, k.Steps)
	return values
}

// sum is equal for two keys only if all their parts are.
func (k Key) sum() string {
	sum := k.Mask.Hash()
	fmt.Fprintf(sum, "%q\n", k.named()) // a map prints in the order of its keys
	for _, f := range k.Files {
		fmt.Fprintf(sum, "file %q %o %x\n", f.Name, f.Mode, f.Sum)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// An outline is enough of a key to tell what differs in another.
type outline struct {
	// Files has the start of each file's sum, a space, and its mode.
	Files  map[string]string `json:"files"`
	Values map[string]string `json:"facts"`
}

func (k Key) outline() outline {
	o := outline{make(map[string]string, len(k.Files)), k.named()}
	for _, f := range k.Files {
		o.Files[k.Mask.String(f.Name)] = fmt.Sprintf("%x %o", f.Sum[:6], f.Mode)
	}
	for name, value := range o.Values {
		o.Values[name] = k.Mask.Digest(value)[:12]
	}
	return o
}

// since says what differs from an older outline, or "" if nothing does.
func (o outline) since(old outline) string {
	changed, added, removed := compare(old.Values, o.Values)
	differences := slices.Sorted(slices.Values(slices.Concat(changed, added, removed)))
	changed, added, removed = compare(old.Files, o.Files)
	var edited, inMode []string
	for _, name := range changed {
		sum, mode, _ := strings.Cut(o.Files[name], " ")
		if oldMode, sameSum := strings.CutPrefix(old.Files[name], sum+" "); sameSum {
			inMode = append(inMode, fmt.Sprintf("%s from %s to %s", name, oldMode, mode))
		} else {
			edited = append(edited, name)
		}
	}
	for _, group := range []struct {
		names []string
		how   string
	}{{edited, "changed"}, {inMode, "changed in mode only"}, {added, "added"}, {removed, "removed"}} {
		if len(group.names) > 0 {
			differences = append(differences, fmt.Sprintf("%s %s (%s)",
				textfmt.Count(len(group.names), "file"), group.how, textfmt.List(group.names, 5, ", ")))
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
