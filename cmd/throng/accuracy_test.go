package main

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/evaluate"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/testkit/datasets"
)

// runOn runs a command on a real data set.
func runOn[T any](t *testing.T, set, command string, flags ...string) T {
	t.Helper()
	result, _, err := runJSON[T](t, command, slices.Concat(flags, datasets.Posts(t, set))...)
	if err != nil {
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
	for _, c := range []struct {
		set, perDay   string
		places, named int
	}{
		{"gowalla-nyc-2010", "2", 6, 3},
		{"tweets-houston-2017", "2", 3, 3},
		{"tweets-netherlands-2015", "4", 1, 3},
	} {
		if score := scoreOn(t, c.set, "--per-day", c.perDay); score.PlacesFound < c.places || score.TaggedNamed < c.named {
			t.Errorf("%s: %d places and %d named, want %d and %d; missed %q", c.set, score.PlacesFound, score.TaggedNamed, c.places, c.named, score.Missed)
		}
	}
	uber, bikes, calls := scoreOn(t, "uber-nyc-2014"), scoreOn(t, "bikes-sf-2014"), scoreOn(t, "calls-montco-2016")
	if uber.PlacesFound < 18 || calls.TaggedNamed < 2 {
		t.Errorf("%d of Uber's places are found, and %d of the calls' rows named", uber.PlacesFound, calls.TaggedNamed)
	}
	top10, top20 := uber.DaysInTop10+bikes.DaysInTop10+calls.DaysInTop10, uber.DaysInTop20+bikes.DaysInTop20+calls.DaysInTop20
	if top10 < 35 || top20 < 38 {
		t.Errorf("%d special days in the top 10%% and %d in the top 20%%", top10, top20)
	}
}

func TestHomeGamesAreEventsAndFewEventsAreSurprises(t *testing.T) {
	for set, least := range map[string]int{"uber-nyc-2014": 64, "bikes-sf-2014": 40, "bikes-boston-2012": 42, "bikes-seattle-2015": 22} {
		result := runOn[throng.Result](t, set, "detect")
		games, err := throng.ReadKnown(filepath.Join(datasets.Folder(t, set), "games.csv"), result.Regions[0].First.Location())
		if err != nil {
			t.Fatal(err)
		}
		found := slices.DeleteFunc(games, func(game throng.Known) bool { return !slices.ContainsFunc(result.Events, game.Matches) })
		if len(found) < least {
			t.Errorf("%s: %d games, want %d", set, len(found), least)
		}
		surprises := slices.DeleteFunc(result.Events, func(e throng.Event) bool { return !e.IsSurprise() })
		if daily := float64(len(surprises)) / float64(len(result.Days)); daily > 1.5 {
			t.Errorf("%s: %.2f surprises a day", set, daily)
		}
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
	for _, e := range slices.Concat(result.Events, runOn[throng.Result](t, set, "detect", "--as-live").Events) {
		for _, gap := range listed {
			if inside := min(e.End.Unix(), gap.End.Unix()) - max(e.Start.Unix(), gap.Start.Unix()); inside > int64(throng.Slot.Seconds()) {
				t.Errorf("the %s at %v overlaps a gap", e.Kind, e.Start)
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
	if len(result.Regions[0].PileUps) == 0 {
		t.Error("no pile-up was found")
	}
	for _, e := range result.Events {
		if e.Scope == event.Local && geo.Distance(geo.Point{Lat: e.Lat, Lon: e.Lon}, pileUp) < 150 {
			t.Errorf("the event at %v is on the pile-up", e.Start)
		}
	}
}

func TestWhatMattersComesFirst(t *testing.T) {
	var houston []throng.Event // as the table shows them
	surprises, folds := throng.Fold(runOn[throng.Result](t, "tweets-houston-2017", "detect").Events)
	for _, group := range slices.Concat(surprises, folds) {
		houston = append(houston, group[0])
	}
	untagged := slices.DeleteFunc(slices.Clone(houston[:min(len(houston), 10)]), func(e throng.Event) bool { return len(e.Tags) > 0 })
	if len(untagged) > 2 || !slices.ContainsFunc(houston[:3], func(e throng.Event) bool { return slices.Contains(e.Tags, "harvey") }) {
		t.Errorf("Houston: %d of the top ten stories have no tags, and the first is about %q", len(untagged), houston[0].Tags)
	}

	if !houston[0].IsSurprise() || houston[0].Scope != event.Citywide {
		t.Errorf("Houston: the first event is %s and %s, want the hurricane as a surprise", houston[0].Scope, houston[0].Novelty)
	}

	calls := slices.DeleteFunc(runOn[throng.Result](t, "calls-montco-2016", "detect").Events, func(e throng.Event) bool { return e.Scope != event.Local })
	if !slices.ContainsFunc(calls[:20], func(e throng.Event) bool { return slices.Contains(e.Tags, "nausea_vomiting") }) {
		t.Error("the Collegeville cluster is not among the top 20 local events")
	}
	if short := slices.DeleteFunc(calls, func(e throng.Event) bool { return e.End.Sub(e.Start) > time.Hour }); len(short) > 12 {
		t.Errorf("%d local events of the calls last an hour or less", len(short))
	}

	top := slices.Concat(throng.Stories(runOn[throng.Result](t, "uber-nyc-2014", "detect").Events)[:20]...)
	for _, date := range []string{"2014-04-30", "2014-05-26"} { // the rainstorm, and Memorial Day
		if !slices.ContainsFunc(top, func(e throng.Event) bool { return e.Scope == event.Citywide && e.Start.Format(time.DateOnly) == date }) {
			t.Errorf("Uber: %s is not among the top 20 stories", date)
		}
	}
}
