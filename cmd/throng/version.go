package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version describes this binary by what the Go tool recorded in it: a release's
// tag or else the commit, with "+dirty" if the tree had changes.
func version() string {
	built := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		built = info.Main.Version
	}
	return fmt.Sprintf("%s (%s %s/%s)", built, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
