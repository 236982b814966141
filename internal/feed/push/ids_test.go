package push

import (
	"slices"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/geo"
)

func TestIDsOutliveAGrowingFile(t *testing.T) {
	grown := &throng.Posts{Time: []int64{5, 5, 5, 5, 6}, Lat: []geo.E7{9, 1, 1, 1, 1}, Lon: make([]geo.E7, 5), ID: []uint64{0, 0, 0, 77, 0}}
	before, after := idsOf(grown.Slice(1, 4)).common, idsOf(grown).common
	if !slices.Equal(before, after[1:4]) || after[3] != 77 {
		t.Errorf("the ids were %v, and are %v once the file has grown", before, after)
	}
	slices.Sort(after)
	if len(slices.Compact(after)) != grown.Len() {
		t.Error("two posts have one id")
	}
	if grown.ID[0] != 0 {
		t.Error("the caller's posts were changed")
	}
}
