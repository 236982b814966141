package throng_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testkit/papertest"
)

func TestEntropySweepGivesWhatEntropyDoes(t *testing.T) {
	in := papertest.City(t, 24, 500)
	data := &throng.Data{Regions: []throng.Region{{Name: "city", Zone: in.Zone, Posts: in.Posts, Extent: in.Extent}}}
	var settings []throng.EntropyOptions
	for i := range 8 {
		options := throng.DefaultEntropyOptions()
		options.Slot, options.Side, options.Weeks = time.Duration(1+i%2)*time.Hour, 5+i/2%2, 2+i/4
		settings = append(settings, options)
	}
	swept, err := throng.EntropySweep(t.Context(), data, settings)
	if err != nil {
		t.Fatal(err)
	}
	for i, options := range settings {
		result, err := throng.Entropy(t.Context(), data, options)
		if err != nil || !reflect.DeepEqual(result.Days, swept[i]) || swept[i][23].Score == nil {
			t.Errorf("%+v: the days differ or have no score (%v)", options, err)
		}
	}
}
