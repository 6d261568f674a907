package container

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func buildOf(t *testing.T, dockerfile string) Build {
	t.Helper()
	b := Build{Context: t.TempDir()}
	if err := os.WriteFile(b.dockerfile(), []byte(dockerfile), 0o644); err != nil {
		t.Fatal(err)
	}
	return b
}

// Each Dockerfile uses base:1 once. It must be found, and a pin must take its place.
func TestEverySpellingOfABaseIsPinned(t *testing.T) {
	for name, tc := range map[string]struct{ written, pinned string }{
		"plain": {"FROM base:1", "FROM pin:2\n"},
		"BOM and CRLF": {
			"\ufeffFROM base:1 AS a\r\nRUN x\r\n",
			"FROM pin:2 AS a\nRUN x\r\n",
		},
		"comment in between": {
			"FROM \\\n  # why\n  base:1\nRUN x\n",
			"FROM   pin:2\n\n\nRUN x\n",
		},
		"name broken in two": {"FROM ba\\\nse:1\n", "FROM pin:2\n\n"},
		"other escape": {
			"# escape=`\nFROM `\n base:1\n",
			"# escape=`\nFROM  pin:2\n\n",
		},
		"quoted": {`FROM "base:1"`, "FROM pin:2\n"},
		"a stage's own argument": {
			"ARG B=base:1\nFROM scratch\nARG B=scratch\nFROM $B\n",
			"ARG B=base:1\nFROM scratch\nARG B=scratch\nFROM pin:2\n",
		},
		"alternative value": {"ARG V=1\nFROM base${V:+:}$V\n", "ARG V=1\nFROM pin:2\n"},
		"platform argument": {
			"FROM scratch AS for-linux\nFROM for-$TARGETOS\nFROM base:1\n",
			"FROM scratch AS for-linux\nFROM for-$TARGETOS\nFROM pin:2\n",
		},
		"copy": {
			"FROM scratch\nCOPY --chown=base:1 --from=\"base:1\" base:1 /\n",
			"FROM scratch\nCOPY --chown=base:1 --from=\"pin:2\" base:1 /\n",
		},
		"mount": {
			"FROM scratch\nRUN --mount=from=later,target=/a --mount=type=bind,from=base:1,target=/b x\n" +
				"FROM scratch AS later\n",
			"FROM scratch\nRUN --mount=from=later,target=/a --mount=type=bind,from=pin:2,target=/b x\n" +
				"FROM scratch AS later\n",
		},
		"heredoc": {
			"FROM scratch\nRUN --mount=from=base:1 \\\n <<EOT\nFROM text:1\nEOT\nRUN x\n",
			"FROM scratch\nRUN --mount=from=pin:2  <<EOT\nFROM text:1\nEOT\n\nRUN x\n",
		},
		"trigger": {
			"FROM scratch AS a\nONBUILD COPY --from=base:1 / /\nFROM a\nFROM a\nONBUILD COPY --from=unused:1 / /\n",
			"FROM scratch AS a\nONBUILD COPY --from=pin:2 / /\nFROM a\nFROM a\nONBUILD COPY --from=unused:1 / /\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			file, err := buildOf(t, tc.written).parse()
			if err != nil || len(file.bases) != 1 || file.bases[0].ref.String() != "base:1" {
				t.Fatalf("got %+v, %v; want base:1 alone", file, err)
			}
			if err := file.replace(file.bases[0], "pin:2"); err != nil || file.String() != tc.pinned {
				t.Errorf("got %q, %v; want %q", file, err, tc.pinned)
			}
		})
	}
}

func TestBadDockerfileNamesItsLine(t *testing.T) {
	for dockerfile, want := range map[string]string{
		"":                            "line 1 of the Dockerfile: file with no instructions",
		"FROM a:1\nRUN <<EOT\nexit 7": "line 2 of the Dockerfile: unterminated heredoc",
		"\nFROM":                      "line 2 of the Dockerfile: FROM names no image",
		"FROM scratch\nFROM $UNSET":   `line 2 of the Dockerfile: "" is no image reference`,
		"FROM ${B:?give one}":         "line 1 of the Dockerfile: failed to process",
	} {
		if _, err := buildOf(t, dockerfile).Bases(); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", dockerfile, err, want)
		}
	}
}

func TestBuildKitFeature(t *testing.T) {
	for dockerfile, want := range map[string]string{
		"FROM a:1\nRUN <<EOT\nexit 7\nEOT\n":                  "2 a heredoc (<<EOT)",
		"FROM a:1\r\n\r\nCOPY <<-'F' /f\r\n\tx\r\n\tF\r\n":    "3 a heredoc (<<F)",
		"FROM a:1\nONBUILD RUN <<EOT\nexit 7\nEOT\n":          "2 a heredoc (<<EOT)",
		"FROM a:1\nrun --mount=type=cache,target=/c x":        "2 RUN --mount",
		"FROM a:1\nCOPY --chown=1 --chmod=755 a /":            "2 COPY --chmod",
		"FROM a:1\nONBUILD COPY --link a /":                   "2 COPY --link",
		"FROM a:1\nADD https://git.test/a.git#v1 /a":          "2 ADD of a git repository",
		"# syntax=registry.test/other:1\nFROM a:1":            "1 the syntax registry.test/other:1",
		"# syntax=docker/dockerfile:1\nFROM a:1":              "0 ",
		"FROM a:1\nRUN echo '<<EOT' && cat <<<word --mount=x": "0 ",
		"FROM a:1\nADD https://git.test/a.git.tar /a":         "0 ",
	} {
		file, err := buildOf(t, dockerfile).parse()
		if err != nil {
			t.Fatal(err)
		}
		if name, line := file.buildKitFeature(); fmt.Sprint(line, " ", name) != want {
			t.Errorf("%q: got %d %s, want %s", dockerfile, line, name, want)
		}
	}
}

func TestDockerfilesOwnIgnoreFileWins(t *testing.T) {
	b := buildOf(t, "FROM scratch")
	for name, pattern := range map[string]string{".dockerignore": "a", "Dockerfile.dockerignore": "b"} {
		if err := os.WriteFile(filepath.Join(b.Context, name), []byte(pattern), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if ignored, err := b.ignored(); err != nil || fmt.Sprint(ignored.Patterns()) != "[b]" {
		t.Errorf("got %v, %v; want the pattern b", ignored, err)
	}
}
