package main

import (
	"bytes"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/datasets"
	"github.com/throng/throng/internal/evaluate"
)

// runOn runs a command on a real data set and decodes its JSON.
func runOn[T any](t *testing.T, set, command string, flags ...string) (result T) {
	t.Helper()
	var out bytes.Buffer
	root := newRootCommand()
	root.SetArgs(slices.Concat([]string{command, "--format", "json"}, flags, datasets.Posts(t, set)))
	root.SetOut(&out)
	root.SetErr(io.Discard)
	if err := root.ExecuteContext(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(out.Bytes(), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func scoreOn(t *testing.T, set string, flags ...string) evaluate.Score {
	t.Helper()
	flags = append(flags, "--compare", "detect", "--known", filepath.Join(datasets.Folder(t, set), "known.csv"))
	return runOn[evaluate.Report](t, set, "evaluate", flags...).Methods[0].Score
}

// These are the figures of docs/accuracy.md.
func TestAccuracyOnRealData(t *testing.T) {
	top10, top20 := 0, 0
	for _, c := range []struct {
		set, perDay   string
		places, named int
		countDays     bool
	}{
		{"uber-nyc-2014", "2", 16, 0, true},
		{"bikes-sf-2014", "2", 0, 0, true},
		{"calls-montco-2016", "2", 0, 2, true},
		{"gowalla-nyc-2010", "2", 5, 3, false},
		{"tweets-houston-2017", "2", 2, 3, false},
		{"tweets-netherlands-2015", "4", 2, 3, false},
	} {
		score := scoreOn(t, c.set, "--per-day", c.perDay)
		if score.PlacesFound < c.places || score.TaggedNamed < c.named {
			t.Errorf("%s: %d places and %d named, want %d and %d; missed %q", c.set, score.PlacesFound, score.TaggedNamed, c.places, c.named, score.Missed)
		}
		if c.countDays {
			top10, top20 = top10+score.DaysInTop10, top20+score.DaysInTop20
		}
	}
	if top10 < 35 || top20 < 37 {
		t.Errorf("%d special days in the top 10%% and %d in the top 20%%", top10, top20)
	}
}

func TestGapsInRealData(t *testing.T) {
	const set = "foursquare-nyc-2012"
	path := filepath.Join(datasets.Folder(t, set), "gaps.csv")
	result := runOn[throng.Result](t, set, "detect")
	listed, err := throng.ReadKnown(path, result.Regions[0].First.Location())
	if err != nil {
		t.Fatal(err)
	}
	if share := evaluate.GapShare(&result, listed); share < 0.9 {
		t.Errorf("%.2f of the listed hours are gaps", share)
	}
	for _, e := range result.Events {
		for _, gap := range listed {
			if inside := min(e.End.Unix(), gap.End.Unix()) - max(e.Start.Unix(), gap.Start.Unix()); 2*inside > e.End.Unix()-e.Start.Unix() {
				t.Errorf("the %s at %v lies mostly inside a gap", e.Kind, e.Start)
			}
		}
	}
	for _, whole := range []string{"uber-nyc-2014", "bikes-sf-2014"} {
		if gaps := runOn[throng.Result](t, whole, "detect", "--methods", "entropy").Gaps; len(gaps) > 0 {
			t.Errorf("%s has gaps: %v", whole, gaps)
		}
	}
}

func TestHoustonsPileUpIsNoPlace(t *testing.T) {
	result, pileUp := runOn[throng.Result](t, "tweets-houston-2017", "detect"), geo.Point{Lat: 29.763, Lon: -95.383}
	for _, e := range result.Events[:20] {
		if e.Footprint != nil && geo.Distance(geo.Point{Lat: e.Lat, Lon: e.Lon}, pileUp) < 150 {
			t.Errorf("the event at %v is on the pile-up", e.Start)
		}
	}
}
