package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A Scope is one set of the gates' caches: that of real runs, which has no name, of the base, or of self-tests.
// It keeps notes of what each cache was last used with, since make, cargo and Python go by modification times.
type Scope struct {
	Name string
	// Notes is the folder for the notes. Without one, every copy has new times.
	Notes string
	// LastUser is set where the caches lie apart from the notes, as volumes do, and so may have been used with
	// another user's. It is a file of the project that says whose they were.
	LastUser string
}

// Suffix goes after the name of each of the scope's caches.
func (s Scope) Suffix() string {
	if s.Name == "" {
		return ""
	}
	return "-" + s.Name
}

// A Use is a gate that is about to use some caches.
type Use struct {
	Caches []string
	// Gate names it, and Settings holds all but its files that could change what it builds.
	Gate, Settings string
	// Given is as in [InputQuery].
	Given Places
}

// A note says what a cache was last used with: the settings by gate, and the files by path.
type note struct {
	Settings map[string]string `json:"settings"`
	Files    map[string]stamp  `json:"files"`
}

// A stamp is a file's content, and the time in Unix seconds that it was given.
type stamp struct {
	Sum      string `json:"sum"`
	Modified int64  `json:"modified"`
}

var notesLock sync.Mutex

// SetTimes gives the files in a copy of d their modification times. A file gets a new time exactly when its content
// differs from what one of the caches last saw at that path. All do if a file is gone or the gate's settings differ,
// since no time would show that. Call done when the gate has ended.
func (d Dir) SetTimes(ctx context.Context, root string, files []Summed, use Use) (done func(), _ error) {
	if len(use.Caches) == 0 {
		return func() {}, nil
	}
	notesLock.Lock()
	defer notesLock.Unlock()
	// A new time is later than all that was built before, even to a tool that counts whole seconds.
	next, settings := time.Now().Unix()+1, d.Mask.Digest(use.Settings)
	now, notes := map[string]stamp{}, map[string]note{}
	for _, f := range files {
		now[f.Name] = stamp{Sum: fmt.Sprintf("%x %o", f.Sum[:16], f.Mode)}
	}
	gone := func(name string) bool {
		_, has := now[name]
		return !has && (d.lacks(name) || use.Given.Hold(name))
	}
	for _, cache := range use.Caches {
		last := d.Scope.read(cache)
		if last.Settings[use.Gate] != settings || slices.ContainsFunc(slices.Collect(maps.Keys(last.Files)), gone) {
			clear(last.Files)
		}
		for name, file := range now {
			seen := last.Files[name]
			if seen.Sum != file.Sum {
				seen.Modified = next
			}
			now[name] = stamp{file.Sum, max(file.Modified, min(seen.Modified, next))}
		}
		last.Settings[use.Gate], notes[cache] = settings, last
	}
	var unwritten error
	for cache, n := range notes {
		for name, file := range now {
			n.Files[d.Mask.String(name)] = file // a name with a secret is then never found, so its file is always new
		}
		unwritten = errors.Join(unwritten, d.Scope.write(cache, n))
	}
	var latest int64
	for name, file := range now {
		if unwritten != nil { // the notes on disk may be older than the caches
			file.Modified = next
		}
		if err := setTime(filepath.Join(root, name), time.Unix(file.Modified, 0)); err != nil {
			return nil, err
		}
		latest = max(latest, file.Modified)
	}
	AwaitSecond(ctx, latest) // no file may lie in the future, or all that is built now would seem older
	return func() { d.Scope.forgetEdited(root, now, use.Caches) }, nil
}

// AwaitSecond returns when a second of Unix time has begun, or ctx has ended.
func AwaitSecond(ctx context.Context, second int64) {
	select {
	case <-time.After(time.Until(time.Unix(second, 0))):
	case <-ctx.Done():
	}
}

func (d Dir) lacks(name string) bool {
	_, err := os.Lstat(d.Path(name))
	return err != nil
}

// forgetEdited takes out of the notes the files that a gate changed in its copy, since it may have built from those.
func (s Scope) forgetEdited(root string, given map[string]stamp, caches []string) {
	notesLock.Lock()
	defer notesLock.Unlock()
	for _, cache := range caches {
		n := s.read(cache)
		for name, file := range given {
			info, err := os.Lstat(filepath.Join(root, name))
			if err != nil || !info.IsDir() && !info.ModTime().Equal(time.Unix(file.Modified, 0)) {
				delete(n.Files, name)
			}
		}
		_ = s.write(cache, n) // if it cannot be written, the next use does not trust it
	}
}

// Forget is for a cache that is about to be used with files whose times [Dir.SetTimes] did not set.
func (s Scope) Forget(cache string) {
	notesLock.Lock()
	defer notesLock.Unlock()
	if len(s.read(cache).Files) > 0 {
		_ = os.Remove(s.file(cache)) // as above
	}
}

func (s Scope) file(cache string) string { return filepath.Join(s.Notes, cache+"."+s.Name+".json") }

// read returns a cache's note, or an empty one. If others have used the caches since, it drops all the notes.
func (s Scope) read(cache string) note {
	if last, _ := os.ReadFile(s.LastUser); s.LastUser != "" && string(last) != digestOf(s.Notes) {
		RemoveAll(s.Notes)
		_ = WriteFile(s.LastUser, []byte(digestOf(s.Notes))) // if it cannot be written, they are dropped every time
	}
	var n note
	content, _ := os.ReadFile(s.file(cache))
	if s.Notes == "" || json.Unmarshal(content, &n) != nil || n.Settings == nil || n.Files == nil {
		return note{map[string]string{}, map[string]stamp{}}
	}
	return n
}

func (s Scope) write(cache string, n note) error {
	if s.Notes == "" {
		return errors.ErrUnsupported
	}
	content, err := json.Marshal(n)
	return errors.Join(err, MkdirAll(s.Notes), WriteFile(s.file(cache), content))
}

func digestOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func setTime(path string, modified time.Time) error {
	t := unix.NsecToTimeval(modified.UnixNano())
	return unix.Lutimes(path, []unix.Timeval{t, t})
}
