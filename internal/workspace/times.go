package workspace

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A Scope is one set of the gates' caches: that of real runs, which has no name, of the base, or of self-tests.
// It remembers what each cache was last used with, since make, cargo and Python go by modification times.
type Scope struct {
	Name string
	// Times is the folder in which it remembers. Without one, every copy has new times.
	Times string
}

func (s Scope) named(name string) Scope { return Scope{name, s.Times} }

// Suffix goes after the name of each of the scope's caches.
func (s Scope) Suffix() string {
	if s.Name == "" {
		return ""
	}
	return "-" + s.Name
}

func (s Scope) file(cache string) string { return filepath.Join(s.Times, cache+"."+s.Name+".json") }

// Forget is for a cache that is about to be used with files whose times [Dir.SetTimes] did not set.
func (s Scope) Forget(cache string) {
	if s.Times != "" {
		_ = os.Remove(s.file(cache)) // a folder that cannot be written is not trusted either
	}
}

// seen holds, by path, what a cache was last used with.
type seen map[string]stamp

// A stamp is a file's content, and the time in Unix seconds that it was given.
type stamp struct {
	Sum      string `json:"sum"`
	Modified int64  `json:"modified"`
}

var settingTimes sync.Mutex

// SetTimes gives the files in a copy of d their modification times, for a gate that uses these caches. A file gets a
// new time exactly when its content differs from what one of the caches last saw at that path.
func (d Dir) SetTimes(ctx context.Context, copy string, files []Summed, caches []string) error {
	if len(caches) == 0 {
		return nil
	}
	settingTimes.Lock()
	defer settingTimes.Unlock()
	// A new time is later than all that was built before, even to a tool that counts whole seconds.
	next := time.Now().Unix() + 1
	now, all := seen{}, make([]seen, len(caches))
	for i, cache := range caches {
		all[i] = d.lastSeen(cache)
	}
	for _, f := range files {
		v := stamp{Sum: hex.EncodeToString(f.Sum[:16])}
		for _, last := range all {
			if last[f.Name].Sum != v.Sum {
				v.Modified = next
			}
			v.Modified = max(v.Modified, last[f.Name].Modified)
		}
		now[f.Name] = v
	}
	remembered := true
	for i, cache := range caches {
		maps.Copy(all[i], now)
		remembered = d.Scope.remember(cache, all[i]) == nil && remembered
	}
	var latest time.Time
	for name, v := range now {
		if !remembered { // what is on disk may be older than the cache
			v.Modified = next
		}
		modified := time.Unix(min(v.Modified, next), 0)
		if err := setTime(filepath.Join(copy, name), modified); err != nil {
			return err
		}
		if modified.After(latest) {
			latest = modified
		}
	}
	select { // no file may lie in the future, or all that is built now would seem older
	case <-time.After(time.Until(latest)):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// lastSeen leaves out the files that d no longer has, so that one which comes back is new.
func (d Dir) lastSeen(cache string) seen {
	last := seen{}
	content, _ := os.ReadFile(d.Scope.file(cache))
	if d.Scope.Times == "" || json.Unmarshal(content, &last) != nil || last == nil {
		return seen{}
	}
	maps.DeleteFunc(last, func(name string, _ stamp) bool {
		_, err := os.Lstat(d.Path(name))
		return err != nil
	})
	return last
}

func (s Scope) remember(cache string, now seen) error {
	if s.Times == "" {
		return errors.ErrUnsupported
	}
	content, err := json.Marshal(now)
	return errors.Join(err, MkdirAll(s.Times), WriteFile(s.file(cache), content))
}

func setTime(path string, modified time.Time) error {
	t := unix.NsecToTimeval(modified.UnixNano())
	return unix.Lutimes(path, []unix.Timeval{t, t})
}
