package workspace

import (
	"path"
	"path/filepath"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// stamps tells, several times faster than git, that none of a set of files has been touched.
type stamps struct {
	top     string
	folders map[string][]stamped
}

// A stamped file has its own name, and how it last stood.
type stamped struct {
	name string
	last File
}

func newStamps(top string, names []string) stamps {
	s := stamps{top, map[string][]stamped{}}
	for _, name := range names {
		folder, base := path.Split(name)
		s.folders[folder] = append(s.folders[folder], stamped{name: base})
	}
	return s
}

// touched reports whether a file may have changed since the last call.
func (s stamps) touched() bool {
	var touched atomic.Bool
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for folder, files := range s.folders {
		group.Go(func() error {
			if restamp(filepath.Join(s.top, folder), files) {
				touched.Store(true)
			}
			return nil
		})
	}
	_ = group.Wait()
	return touched.Load()
}

func restamp(folder string, files []stamped) (touched bool) {
	dir, err := unix.Open(folder, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err == nil {
		defer unix.Close(dir)
	}
	var stat unix.Stat_t
	for i, f := range files {
		var now File
		if err == nil && unix.Fstatat(dir, f.name, &stat, unix.AT_SYMLINK_NOFOLLOW) == nil {
			now = FileOf("", &stat)
			// A file system that counts whole seconds may give two versions the same times.
			touched = touched || stat.Ctim.Nsec == 0
		}
		touched, files[i].last = touched || now != f.last, now
	}
	return touched
}
