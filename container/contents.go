package container

import (
	"archive/tar"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	cerrdefs "github.com/containerd/errdefs"
)

const maxPasswdBytes = 16 << 20

// An imageKey tells images apart. In the containerd store, all the platforms of an image have one id.
type imageKey struct{ id, platform string }

// contents is what a command needs to know of an image's files.
type contents struct {
	passwd string
	// shell is the path of bash, else of sh, else "". It is looked for from outside,
	// since asking sh to start bash would lose variables with names like a.b.
	shell string
}

// contentsOf returns the contents of a command's image. It reads each image once, and gives [ErrImage] if it cannot.
func (e *Engine) contentsOf(ctx context.Context, c Command) (*contents, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	key := imageKey{c.Image.inspected.ID, c.Image.platform.String()}
	if known := e.contents[key]; known != nil {
		return known, nil
	}
	id, err := e.createIdle(ctx, c.Image, c.Labels)
	if err != nil {
		return nil, err
	}
	defer e.remove(ctx, id) //nolint:errcheck // it holds nothing, and its labels let a sweep find it

	found := new(contents)
	if found.passwd, err = e.readFile(ctx, id, "/etc/passwd"); err == nil || cerrdefs.IsNotFound(err) {
		found.shell, err = e.findShell(ctx, id, c.Image)
	}
	if err != nil {
		return nil, fail(ErrImage, fmt.Errorf("the image's files are unreadable: %w", trimPrefix(err)))
	}
	e.contents[key] = found
	return found, nil
}

func (e *Engine) readFile(ctx context.Context, id, name string) (string, error) {
	stream, stat, err := e.api.CopyFromContainer(ctx, id, name)
	if err != nil {
		return "", err
	}
	archive := tar.NewReader(stream)
	var content []byte
	if _, err = archive.Next(); err == nil {
		content, err = io.ReadAll(io.LimitReader(archive, maxPasswdBytes))
	}
	_ = stream.Close() // the engine holds the container's lock until then
	if stat.LinkTarget != "" && stat.LinkTarget != name {
		return e.readFile(ctx, id, stat.LinkTarget)
	}
	return string(content), err
}

func (e *Engine) findShell(ctx context.Context, id string, image Image) (string, error) {
	folders := []string{"/bin"}
	for folder := range strings.SplitSeq(image.getenv("PATH")+":/usr/bin:/usr/local/bin", ":") {
		if path.IsAbs(folder) && path.Base(folder) != "sbin" && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	for _, name := range []string{"bash", "sh"} {
		for _, folder := range folders {
			if _, err := e.api.ContainerStatPath(ctx, id, path.Join(folder, name)); !cerrdefs.IsNotFound(err) {
				return path.Join(folder, name), err
			}
		}
	}
	return "", nil
}

func (i Image) getenv(name string) string {
	if i.inspected.Config != nil {
		for _, entry := range i.inspected.Config.Env {
			if value, ok := strings.CutPrefix(entry, name+"="); ok {
				return value
			}
		}
	}
	return ""
}
