// Package version says which build of Weir this is.
package version

import "runtime/debug"

// Version is set by the linker in a release build.
var Version string

// String returns the release's version, or else the one that Go recorded.
func String() string {
	if Version != "" {
		return Version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "unknown"
}
