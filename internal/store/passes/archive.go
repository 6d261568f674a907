package passes

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"hash"
	"hash/crc32"
	"io"
	"os"
	"strings"
)

// On disk an entry is a zip file: the entry as JSON, and then each file as KIND/NAME.
// After it comes a checksum of its key and of itself, against damage. Whoever can write there could forge any sum.

var errDamaged = errors.New("it is damaged")

const bufferSize = 128 << 10

// checksum has another polynomial than the one that zip checks each file with.
func checksum(keySum string) hash.Hash {
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	_, _ = io.WriteString(sum, keySum)
	return sum
}

func pack(ctx context.Context, to io.Writer, keySum string, entry Entry) error {
	sum, buffer := checksum(keySum), make([]byte, bufferSize)
	archive := zip.NewWriter(bufio.NewWriterSize(io.MultiWriter(to, sum), bufferSize))
	index, err := archive.CreateHeader(&zip.FileHeader{Name: "entry.json"})
	if err != nil {
		return err
	}
	if err := json.NewEncoder(index).Encode(entry); err != nil {
		return err
	}
	for _, f := range entry.Files {
		header := &zip.FileHeader{Name: string(f.Kind) + "/" + f.Name}
		header.SetMode(f.Mode)
		err := f.Read(func(content io.Reader) error {
			w, err := archive.CreateHeader(header)
			if err == nil {
				_, err = io.CopyBuffer(w, struct{ io.Reader }{content}, buffer) // a file's WriteTo would make its own
			}
			return errors.Join(err, ctx.Err())
		})
		if err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	_, err = to.Write(sum.Sum(nil))
	return err
}

// unpack checks the whole file before it reads any of it as an entry.
func unpack(file *os.File, keySum string) (entry Entry, _ error) {
	info, err := file.Stat()
	if err != nil {
		return entry, err
	}
	size, sum := max(info.Size()-crc32.Size, 0), checksum(keySum)
	if _, err := io.CopyN(sum, file, size); err != nil {
		return entry, err
	}
	stated, _ := io.ReadAll(file)
	archive, err := zip.NewReader(file, size)
	if err != nil || !bytes.Equal(stated, sum.Sum(nil)) || len(archive.File) == 0 {
		return entry, errDamaged
	}
	for _, f := range archive.File[1:] {
		kind, name, _ := strings.Cut(f.Name, "/")
		entry.Files = append(entry.Files, File{FileKind(kind), name, f.Mode(), f.Open})
	}
	err = File{Open: archive.File[0].Open}.Read(func(r io.Reader) error { return json.NewDecoder(r).Decode(&entry) })
	return entry, err
}
