package scan

import (
	"github.com/throng/throng/internal/base/memory"
	"github.com/throng/throng/internal/locale/clock"
)

// Watch follows a block of 2 by 2 cells, or a tag. It is brought up to date only
// when it gets a count, so the work follows the posts and not the area.
type Watch struct {
	Run   Run
	Last  clock.Slot
	Hour  int32 // the count since the hour began; kept up only for busy blocks
	Share float32
	// Turn is the scan's when Share was looked up.
	Turn int32
}

// grown returns the list with at least n items. It keeps less spare room than append would.
func grown[T any](list []T, n int) []T {
	if n <= len(list) {
		return list
	}
	if n > cap(list) {
		list = append(memory.Column[T](0, n+n/32), list...)
	}
	return list[:n]
}
