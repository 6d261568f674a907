package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/lockfile"
	"github.com/gatehouse-ci/gatehouse/internal/store"
)

// A PinChange is what happened to one tag: it was kept, pinned, moved or dropped.
type PinChange struct {
	Image  string `json:"image"`
	Change string `json:"change"`
	// Pin is a digest or, for an image that exists only locally, that of its layers.
	Pin   string `json:"pin"`
	Local bool   `json:"local"`
	// Warning is set if no registry could confirm that the image is local.
	Warning string `json:"warning,omitempty"`
}

func changeOf(image, change string, pin container.Pin) PinChange {
	return PinChange{Image: image, Change: change, Pin: cmp.Or(pin.Digest, pin.Layers), Local: pin.Layers != ""}
}

// Pin writes the lock for a manifest's tags. A tag that is pinned stays so, unless update moves it.
// If any tag cannot be resolved, the lock is left as it was.
func Pin(ctx context.Context, m *manifest.Manifest, update bool) ([]PinChange, error) {
	path := filepath.Join(m.Root, lockfile.Name)
	old, err := lockfile.Read(path)
	if err != nil && (!update || errors.Is(err, lockfile.ErrNewer)) {
		return nil, store.Refusal(fmt.Sprintf("%s %v", lockfile.Name, err))
	}
	old = cmp.Or(old, &lockfile.Lock{})

	var engine *container.Engine
	var errs []error
	changes, pins := []PinChange{}, map[string]container.Pin{}
	for _, ref := range m.Tags {
		was, known := old.Pins[ref.String()]
		pin, warning := was, ""
		if !known || update {
			if engine == nil {
				if engine, err = container.Connect(ctx); err != nil {
					return nil, err
				}
				defer engine.Close()
			}
			pin, err = engine.Resolve(ctx, ref)
			if errors.Is(err, container.ErrUnconfirmed) && was.Digest == "" {
				warning = fmt.Sprintf("%s is taken to be local, "+
					"since its registry is out of reach or wants a login. "+
					"If it was pulled, fix that and run gatehouse pin --update.", ref)
			} else {
				errs = append(errs, err)
			}
		}
		change := "kept"
		if !known {
			change = "pinned"
		} else if pin != was {
			change = "moved"
		}
		pins[ref.String()], changes = pin, append(changes, changeOf(ref.String(), change, pin))
		changes[len(changes)-1].Warning = warning
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(old.Pins)) {
		if _, used := pins[name]; !used {
			changes = append(changes, changeOf(name, "dropped", old.Pins[name]))
		}
	}
	return changes, lockfile.Write(path, pins)
}
