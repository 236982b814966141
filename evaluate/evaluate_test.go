package evaluate

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
)

func city(t *testing.T, days, events int) (*throng.Data, []throng.Known) {
	t.Helper()
	o := throng.DefaultSimulateOptions()
	o.Days, o.PostsPerDay, o.Events = days, 1500, events
	s, err := throng.Simulate(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	data, err := throng.NewData(s.Posts, throng.ReadOptions{Zone: s.Zone})
	if err != nil {
		t.Fatal(err)
	}
	return data, s.Known
}

func TestEveryMethodAndASweep(t *testing.T) {
	data, list := city(t, 42, 4)
	o := DefaultOptions()
	o.Known = append(slices.Clone(list), specialDay(3))
	o.Sweep = &Grid{Slots: []time.Duration{15 * time.Minute, time.Hour}, Sides: []int{5}, Weeks: []int{4, 0}}
	r, err := Run(t.Context(), data, o)
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Methods) != 4 || len(r.Days) != 42 || len(r.Sweep) != 4 || r.Methods[0].PlacesFound != 3 {
		t.Fatalf("%d methods, %d days, %d settings; detect: %+v", len(r.Methods), len(r.Days), len(r.Sweep), r.Methods[0])
	}
	if moran := r.Methods[3]; !moran.Outcomes[slices.IndexFunc(list, func(k throng.Known) bool { return k.Name == "concert 1" })].Named {
		t.Errorf("moran's whole day must match the concert: %+v", moran)
	}
	papers := slices.IndexFunc(r.Sweep, func(s Setting) bool { return s.SlotMinutes == 15 && !s.Cumulative })
	if !reflect.DeepEqual(r.Sweep[papers].DayScore, r.Methods[1].DayScore) {
		t.Error("the sweep's default setting and the entropy method disagree")
	}
	if !strings.HasPrefix(r.Notes[len(r.Notes)-1], "1 of the 5 known events lie outside") {
		t.Errorf("notes: %q", r.Notes)
	}
}

func TestPlantingFindsWhereDetectionBegins(t *testing.T) {
	data, _ := city(t, 20, 0)
	o := DefaultOptions()
	o.Detect.Methods = []string{"scan"}
	o.Plant = &PlantOptions{Sizes: []int{1, 200, 400}, Trials: 12, Duration: time.Hour, Seed: 1}
	r, err := Run(t.Context(), data, o)
	if err != nil {
		t.Fatal(err)
	}
	s := r.Sensitivity
	if s.Trials != 12 || len(s.Sizes) != 2 || s.Sizes[0].Caught != 0 || s.Half != 200 || s.Most != 200 || *s.Sizes[1].MedianDelayMinutes > 45 {
		t.Errorf("one person must be missed, and 200 caught soon: %+v", s)
	}
}

func TestSitesDoNotDependOnRowOrder(t *testing.T) {
	data, _ := city(t, 10, 0)
	region := data.Regions[0]
	backwards := make([]int32, region.Posts.Len())
	for i := range backwards {
		region.Posts.Time[i] -= region.Posts.Time[i] % 3600
		backwards[i] = int32(len(backwards) - 1 - i)
	}
	nothing := &throng.Result{Regions: make([]throng.RegionInfo, 1)}
	want := drawTrials(region, nothing, DefaultPlantOptions())
	region.Posts = region.Posts.Select(backwards)
	region.Posts.Sort()
	if got := drawTrials(region, nothing, DefaultPlantOptions()); len(got) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
