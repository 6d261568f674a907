package container

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func TestBases(t *testing.T) {
	dir := t.TempDir()
	dockerfile := "\ufeff# FROM comment:1\r\nARG GO=1.25 BASE\r\n" +
		"from --platform=$BUILDPLATFORM \\\r\n  golang:${GO} AS Build\r\n" +
		"RUN echo \\\r\n  FROM continued:1\r\n" +
		"FROM build AS test\r\nFROM ${BASE:-debian:12}\r\n" +
		"COPY --chmod=755 --from=tool:2 /a /a\r\nCOPY --from=0 /b /b\r\nCOPY --from=test /c /c\r\n" +
		"FROM scratch\r\n"
	if err := os.WriteFile(filepath.Join(dir, "Dockerfile"), []byte(dockerfile), 0o644); err != nil {
		t.Fatal(err)
	}
	bases, err := Build{Context: dir, Args: map[string]string{"GO": "1.26"}}.Bases()
	if got, want := fmt.Sprint(bases, err), "[golang:1.26 debian:12 tool:2] <nil>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAccountOf(t *testing.T) {
	const passwd = "root:x:0:0:root:/root:/bin/bash\nnode:x:1000:1000::/home/node:/bin/sh\n"
	for user, want := range map[string]account{
		"0:0":    {"root", 0, 0, strings.Replace(passwd, "/root", "/h", 1)},
		"node":   {"node", 1000, 1000, strings.Replace(passwd, "/home/node", "/h", 1)},
		"501:20": {"gatehouse", 501, 20, passwd + "gatehouse:x:501:20::/h:/bin/sh\n"},
	} {
		got, err := accountOf(user, "/h", passwd)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(account{})); diff != "" || err != nil {
			t.Errorf("%s: %v %s", user, err, diff)
		}
	}
	if _, err := accountOf("nobody", "/h", passwd); err == nil {
		t.Error("a name that the image lacks was accepted")
	}
}

type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestNoPathLeavesAContainer(t *testing.T) {
	testbed.Engine(t)
	engine, err := Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	floating, _ := ParseReference("registry.test/tool")
	_, err = engine.Pull(t.Context(), floating, Platform{}, io.Discard)
	if !errors.Is(err, ErrImage) || !strings.Contains(err.Error(), "no version") {
		t.Errorf("an untagged image gave %v", err)
	}
	ref, _ := ParseReference(testbed.Puppet)
	image, err := engine.Pull(t.Context(), ref, Platform{}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}

	label := uniqueName()
	missing := []Mount{{Source: "/no/such/folder", Target: "/m"}}
	live, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, tc := range []struct {
		command Command
		exit    Exit
		err     error
	}{
		{command: Command{Args: []string{"exit 8"}}, exit: Exit{Code: 8}},
		{command: Command{Args: []string{"hang"}, Timeout: time.Second}, exit: Exit{Code: 143, TimedOut: true}},
		{command: Command{Entrypoint: []string{"/absent"}}, err: errStart},
		{command: Command{Args: []string{"env"}, User: "stranger"}, err: errStart},
		{command: Command{Args: []string{"env"}, CheckPath: "/absent"}, err: ErrEngine},
		{command: Command{Args: []string{"env"}, Mounts: missing}, err: ErrEngine},
		// This one ends only if its output arrives while it runs.
		{command: Command{Args: []string{"say up", "hang"}, Stdout: writerFunc(cancel)}, err: context.Canceled},
	} {
		c := tc.command
		c.Image, c.Network, c.Labels = image, "none", map[string]string{label: ""}
		if exit, err := engine.Run(live, c); exit != tc.exit || !errors.Is(err, tc.err) {
			t.Errorf("%v %v: got %+v, %v; want %+v, %v", c.Entrypoint, c.Args, exit, err, tc.exit, tc.err)
		}
	}
	if _, err := engine.Run(t.Context(), Command{Image: image}); !errors.Is(err, ErrNetwork) {
		t.Errorf("a command with no network gave %v", err)
	}
	if left := testbed.Docker(t, "ps", "--all", "--quiet", "--filter", "label="+label); left != "" {
		t.Errorf("left behind: %s", left)
	}
}
