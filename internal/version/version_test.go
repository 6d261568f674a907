package version

import (
	"runtime/debug"
	"testing"
)

func TestWhichVersionIsReported(t *testing.T) {
	built := func(version string) *debug.BuildInfo { return &debug.BuildInfo{Main: debug.Module{Version: version}} }
	for _, tc := range []struct {
		name, stamp string
		build       *debug.BuildInfo
		want        string
	}{
		{"a release", "v1.2.3", built("v1.2.2"), "v1.2.3"},
		{"go install", "", built("v1.2.2"), "v1.2.2"},
		{"go run", "", built("(devel)"), "devel"},
		{"no module", "", built(""), "devel"},
		{"no build information", "", nil, "devel"},
	} {
		if got := choose(tc.stamp, tc.build); got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.name, got, tc.want)
		}
	}
}

func TestOnlyAReleaseHasATag(t *testing.T) {
	for version, want := range map[string]string{
		"v1.2.3": "v1.2.3", "v2.0.0-rc.1": "v2.0.0-rc.1", "v1.2.3+dirty": "", "devel": "", "devel-0a1b": "",
		"v1.2.4-0.20260102030405-0123456789ab": "",
	} {
		if got := tagOf(version); got != want {
			t.Errorf("%s: got %q, want %q", version, got, want)
		}
	}
}
