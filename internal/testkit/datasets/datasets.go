// Package datasets finds the real data sets for tests. They are not part of the
// repository: THRONG_DATASETS names their folder. It also says which tests are long.
package datasets

import (
	"os"
	"path/filepath"
	"testing"
)

// Folder returns the folder of a data set. Without the data sets it skips the test, or in CI fails it.
func Folder(t testing.TB, set string) string {
	t.Helper()
	root := os.Getenv("THRONG_DATASETS")
	if root == "" && os.Getenv("CI") != "" {
		t.Fatal("CI needs THRONG_DATASETS")
	}
	if root == "" {
		t.Skip("THRONG_DATASETS does not name the folder of the real data sets")
	}
	return filepath.Join(root, set)
}

// Posts returns the files that hold a data set's posts, which are the compressed ones.
func Posts(t testing.TB, set string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(Folder(t, set), "*.*z*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no posts in %s: %v", set, err)
	}
	return paths
}

// HasTime reports whether there is time for long statistical runs: in CI, or with THRONG_LONG set.
func HasTime() bool { return os.Getenv("THRONG_LONG")+os.Getenv("CI") != "" }

// Long skips a long run, unless there is time for it.
func Long(t testing.TB) {
	t.Helper()
	if !HasTime() {
		t.Skip("a long run; set THRONG_LONG=1")
	}
}
