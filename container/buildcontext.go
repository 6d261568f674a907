package container

import (
	"archive/tar"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/moby/patternmatcher"
	"github.com/moby/patternmatcher/ignorefile"
)

// packContext adds the context's files to an archive, below a folder and without those that are ignored.
func (b Build) packContext(archive *tar.Writer, folder string) error {
	ignored, err := b.ignored()
	if err != nil {
		return err
	}
	root, err := filepath.EvalSymlinks(b.Context)
	if err != nil {
		return err
	}
	return filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(root, file)
		if skip, _ := ignored.MatchesOrParentMatches(name); skip && name != "." {
			if entry.IsDir() && (err != nil || !ignored.Exclusions()) {
				return filepath.SkipDir
			}
			return nil
		}
		if name = path.Join(folder, name); err != nil || name == "." {
			return err
		}
		return b.packEntry(archive, file, name, entry)
	})
}

// ignored reads the Dockerfile's own ignore file, or else the context's.
func (b Build) ignored() (*patternmatcher.PatternMatcher, error) {
	file, err := os.Open(b.dockerfile() + ".dockerignore")
	if errors.Is(err, fs.ErrNotExist) {
		file, err = os.Open(filepath.Join(b.Context, ".dockerignore"))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return patternmatcher.New(b.Exclude)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	patterns, err := ignorefile.ReadAll(file)
	if err != nil {
		return nil, err
	}
	return patternmatcher.New(append(patterns, b.Exclude...))
}

func (b Build) packEntry(archive *tar.Writer, path, name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil || entry.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
		return err
	}
	target, _ := os.Readlink(path)
	header, err := tar.FileInfoHeader(info, target)
	if err != nil {
		return err
	}
	header.Name, header.Uid, header.Gid, header.Uname, header.Gname = name, 0, 0, "", ""
	replacement, replaced := b.Replace[path]
	if replaced {
		header.Size = int64(len(replacement))
	}
	if err := archive.WriteHeader(header); err != nil || !info.Mode().IsRegular() {
		return err
	}
	if replaced {
		_, err = io.WriteString(archive, replacement)
		return err
	}
	content, err := os.Open(path)
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(archive, content)
	return err
}

func packFolder(archive *tar.Writer, name string, mode int64, uid, gid int) error {
	return archive.WriteHeader(&tar.Header{
		Typeflag: tar.TypeDir,
		Name:     name + "/",
		Mode:     mode,
		ModTime:  time.Now(),
		Uid:      uid,
		Gid:      gid,
	})
}

func packFile(archive *tar.Writer, name, content string) error {
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))}); err != nil {
		return err
	}
	_, err := io.WriteString(archive, content)
	return err
}
