package reuse

import (
	"archive/tar"
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// An entry is a tar file, which begins with the pass as JSON, followed by the SHA-256 of its key and of itself.

// A Pass is what is known of a stored run besides its files.
type Pass struct {
	Commit   string              `json:"commit"`
	Started  time.Time           `json:"started"`
	Counts   report.Counts       `json:"counts"`
	Warnings []string            `json:"warnings"`
	Skipped  []workspace.Skipped `json:"skipped"`
}

// A File is one file of an entry.
type File struct {
	Name string
	Mode fs.FileMode
	// Open is called twice, since a tar file needs the size first, and masking changes it.
	Open func() (io.ReadCloser, error)
}

var errDamaged = errors.New("it is damaged")

func sumFor(key Key) hash.Hash {
	sum := sha256.New()
	_, _ = io.WriteString(sum, key.Sum())
	return sum
}

func pack(to io.Writer, key Key, pass Pass, files []File) error {
	buffered, sum := bufio.NewWriter(to), sumFor(key)
	archive := tar.NewWriter(io.MultiWriter(buffered, sum))
	described, err := json.Marshal(pass)
	if err != nil {
		return err
	}
	first := File{"pass.json", 0o644, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(described)), nil }}
	for _, f := range append([]File{first}, files...) {
		size, err := f.copyTo(io.Discard)
		if err == nil {
			err = archive.WriteHeader(&tar.Header{Name: f.Name, Mode: int64(f.Mode), Size: size})
		}
		if err == nil {
			_, err = f.copyTo(archive)
		}
		if err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	_, _ = buffered.Write(sum.Sum(nil))
	return buffered.Flush()
}

func (f File) copyTo(w io.Writer) (int64, error) {
	content, err := f.Open()
	if err != nil {
		return 0, err
	}
	defer content.Close()
	return io.Copy(w, content)
}

func unpack(file *os.File, key Key, into string) (pass Pass, _ error) {
	size, err := verify(file, key)
	if err != nil {
		return pass, err
	}
	archive := tar.NewReader(bufio.NewReader(io.NewSectionReader(file, 0, size)))
	if _, err := archive.Next(); err != nil || json.NewDecoder(archive).Decode(&pass) != nil {
		return pass, errDamaged
	}
	folder, err := workspace.NewCopy("", into)
	if err != nil {
		return pass, err
	}
	defer folder.Close()
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return pass, nil
		}
		if err == nil {
			err = folder.Write(header.Name, archive, fs.FileMode(header.Mode).Perm())
		}
		if err != nil {
			return pass, err
		}
	}
}

// verify checks the sum at an entry's end, and returns the size of what is before it.
func verify(file *os.File, key Key) (int64, error) {
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	size, sum, stated := max(info.Size()-sha256.Size, 0), sumFor(key), make([]byte, sha256.Size)
	if _, err := io.CopyN(sum, file, size); err != nil {
		return 0, err
	}
	if _, err := io.ReadFull(file, stated); err != nil || !bytes.Equal(stated, sum.Sum(nil)) {
		return 0, errDamaged
	}
	return size, nil
}
