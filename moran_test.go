package throng_test

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/testkit/datasets"
	"github.com/throng/throng/internal/testkit/papertest"
)

func TestMoranFindsEverySimulatedTopicalGathering(t *testing.T) {
	options := throng.DefaultSimulateOptions()
	options.PostsPerDay = 3000
	city, err := throng.Simulate(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	region := throng.Region{Name: "city", Zone: city.Zone, Posts: city.Posts, Extent: geo.DefaultExtent(city.Posts.Lat, city.Posts.Lon)}
	result, err := throng.Moran(t.Context(), &throng.Data{Regions: []throng.Region{region}}, throng.DefaultMoranOptions())
	if err != nil {
		t.Fatal(err)
	}
	gatherings := slices.DeleteFunc(city.Known, func(k throng.Known) bool { return k.Centre == nil || len(k.Tags) == 0 })
	if len(gatherings) == 0 || len(result.Events) < len(gatherings) || len(result.Days) != options.Days {
		t.Fatalf("%d gatherings, %d events, %d days", len(gatherings), len(result.Events), len(result.Days))
	}
	for _, k := range gatherings {
		if !slices.ContainsFunc(result.Events[:len(gatherings)], func(e throng.Event) bool {
			return !e.Start.After(k.Start) && e.End.After(k.Start) && slices.Contains(e.Tags, k.Tags[0]) &&
				geo.Distance(throng.Point{Lat: e.Lat, Lon: e.Lon}, *k.Centre) < math.Max(200, k.RadiusM)
		}) {
			t.Errorf("%s is not among the first events", k.Name)
		}
	}
}

func TestMoranTakesOverFittedTopics(t *testing.T) {
	in := papertest.City(t, 20, 2000)
	data := &throng.Data{Regions: []throng.Region{{Name: "city", Zone: in.Zone, Posts: in.Posts, Extent: in.Extent}}}
	options := throng.DefaultMoranOptions()
	fitted, err := throng.Topics(t.Context(), data, throng.TopicsOptions{Model: options.Model})
	if err != nil {
		t.Fatal(err)
	}
	var outputs [2][]byte
	for i, topics := range []*throng.TopicsResult{nil, fitted} {
		options.Fitted = topics
		result, err := throng.Moran(t.Context(), data, options)
		if err != nil {
			t.Fatal(err)
		}
		outputs[i], _ = json.Marshal(result)
	}
	if len(outputs[0]) == 0 || !bytes.Equal(outputs[0], outputs[1]) {
		t.Error("the results differ")
	}
	options.Model.Seed++
	if _, err := throng.Moran(t.Context(), data, options); err == nil {
		t.Error("topics of other settings were taken")
	}
}

func TestMoranIgnoresTheOrderOfRows(t *testing.T) {
	var outputs [2][]byte
	for i := range outputs {
		in := papertest.Coarsened(papertest.City(t, 20, 2000), uint64(i))
		options := throng.DefaultMoranOptions()
		options.Date = "2025-03-08"
		data := &throng.Data{Regions: []throng.Region{{Name: "city", Zone: in.Zone, Posts: in.Posts, Extent: in.Extent}}}
		result, err := throng.Moran(t.Context(), data, options)
		if err == nil {
			outputs[i], err = json.Marshal(result)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(outputs[0], outputs[1]) {
		t.Error("the results differ")
	}
}

func readHouston(t *testing.T) *throng.Data {
	t.Helper()
	data, err := throng.Read(t.Context(), datasets.Posts(t, "tweets-houston-2017"), throng.DefaultReadOptions())
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestHoustonHasTopicsOfStormSportAndTraffic(t *testing.T) {
	options := throng.DefaultTopicsOptions()
	options.Similarity = true
	result, err := throng.Topics(t.Context(), readHouston(t), options)
	if err != nil {
		t.Fatal(err)
	}
	network, distinct := result.Networks[0], map[int]bool{}
	for node := range network.Nodes() {
		if node.Name == "hurricaneharvey" || node.Name == "texans" || node.Name == "traffic" {
			distinct[node.Topic] = true
		}
	}
	if len(distinct) != 3 {
		t.Errorf("the three tags are in topics %v", distinct)
	}
	for _, row := range network.Similarity.Topics[:5] {
		if row.Intra <= *row.MeanInter {
			t.Errorf("%s has intra-CSS %v and mean inter-CSS %v", row.Label, row.Intra, *row.MeanInter)
		}
	}
}
