// Package version says which gatehouse this is.
package version

import "runtime/debug"

// stamp is set by the linker in a release.
var stamp string

// String returns the release's version, else the one that the go command recorded, else "devel".
func String() string {
	build, _ := debug.ReadBuildInfo()
	return choose(stamp, build)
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
