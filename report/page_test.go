package report

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng"
)

func TestAPageDoesNotDependOnWhoTheAuthorsAre(t *testing.T) {
	data, _ := city()
	region := data.Regions[0]
	region.Posts = new(*region.Posts)
	region.Posts.Author = slices.Clone(region.Posts.Author)
	for i := range region.Posts.Author {
		region.Posts.Author[i] *= 0x9e3779b97f4a7c15 // odd, so different people stay different
	}
	renamed := Detection(houston(t), &throng.Data{Regions: []throng.Region{region}}, 0)
	if render(t, houstonPage(t), Options{Format: FormatHTML}) != render(t, renamed, Options{Format: FormatHTML}) {
		t.Error("other ids give another page")
	}
}

func TestAHugeResultMakesASmallPageThatSaysSo(t *testing.T) {
	result := houston(t)
	wordy := result.Events[0]
	wordy.Samples = []string{strings.Repeat("long ", 500)}
	result.Events = slices.Repeat([]throng.Event{wordy}, 10_000)
	page := render(t, Detection(result, nil, 0), Options{Format: FormatHTML})
	if len(page) >= 10e6 || !strings.Contains(page, "the strongest 2,000 of 10,000 events") {
		t.Errorf("the page has %d bytes, or does not say what it left out", len(page))
	}
	if len(result.Notes) > 0 || result.Events[9999].Curve == nil {
		t.Error("writing the page changed the result")
	}
}

func TestCoarserKeepsTheTotals(t *testing.T) {
	curve := &throng.Curve{StepMinutes: 60, Observed: []int{1, 2, 3, 4, 5}, Expected: []float64{1, 1, 1, 1, 0.5}}
	want := &throng.Curve{StepMinutes: 120, Observed: []int{3, 7, 5}, Expected: []float64{2, 2, 0.5}}
	if got := coarser(curve, 3); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
