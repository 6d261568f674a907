// Package version says which gatehouse this is.
package version

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"runtime/debug"
	"sync"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// stamp is set by the linker in a release.
var stamp string

// String returns the release's version, else the one that the go command recorded, else "devel".
func String() string {
	build, _ := debug.ReadBuildInfo()
	return choose(stamp, build)
}

// Release returns the tag of the release that this program is, or "" if it is none.
func Release() string { return tagOf(String()) }

func tagOf(version string) string {
	if semver.Canonical(version) != version || module.IsPseudoVersion(version) {
		return ""
	}
	return version
}

func choose(stamp string, build *debug.BuildInfo) string {
	if stamp != "" {
		return stamp
	}
	if build != nil && build.Main.Version != "" && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return "devel"
}

// Exact tells this program from every other: it is the release's version, or else the digest of the program's own file.
var Exact = sync.OnceValue(func() string {
	if stamp != "" {
		return stamp
	}
	sum := sha256.New()
	name, _ := os.Executable()
	program, err := os.Open(name)
	if err == nil {
		defer program.Close()
		_, err = io.Copy(sum, program)
	}
	if err != nil {
		return rand.Text()
	}
	return hex.EncodeToString(sum.Sum(nil))
})
