package scan_test

import (
	"slices"
	"testing"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/scan"
	"github.com/throng/throng/internal/detect/stagetest"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/towntest"
)

var at, field = towntest.At, towntest.Field

// candidatesOn scans one day of a town, and sharpens its local surges.
func candidatesOn(town *towntest.Town, day int) (candidates []scan.Candidate) {
	view, arrivals := town.View()
	m, span, p := stagetest.Fit(view), towntest.Span(at(day, 0), 24), new(scan.DefaultParams())
	var s scan.Scan
	s.BeginDay(m, span, 13, p)
	for slot := span.From; slot < span.To; slot++ {
		s.Step(m, &view.Coverage, &arrivals[slot-view.Days.From], p)
		for _, c := range s.Candidates(m, &view.Coverage, p) {
			if c.Kind == event.Surge && c.Subject.Local() {
				c = s.Sharpen(m, &view.Coverage, c)
			}
			candidates = append(candidates, c)
		}
	}
	return candidates
}

func TestACrowdIsPutForwardWhereverItFallsOnTheGrid(t *testing.T) {
	for _, offset := range []geo.XY{{}, {X: 50, Y: 50}, {X: 150, Y: 50}, {X: 250, Y: 150}} {
		town, place := towntest.New(1, 21, 1000), geo.XY{X: field.X + offset.X, Y: field.Y + offset.Y}
		town.Gather(towntest.Crowd{From: at(15, 14), Hours: 1.5, People: 40, At: place, Spread: 40})
		fits := func(c scan.Candidate) bool {
			return c.Span == towntest.Span(at(15, 14), 1.5) && c.Subject.Square.Metres() <= 400 && c.Subject.Square.Holds(counts.CellAt(place, 0))
		}
		if got := candidatesOn(town, 15); !slices.ContainsFunc(got, fits) {
			t.Errorf("%v: got %v", offset, got)
		}
	}
}

func TestLullsAndBurstsArePutForward(t *testing.T) {
	town := towntest.New(1, 21, 3000).WithChatter()
	town.Thin(0, func(p towntest.Post) bool { return p.Day() == 15 && p.At.To(towntest.Centre) < 700 })
	town.Gather(towntest.Crowd{From: at(15, 20), Hours: 1, People: 40, Spread: 5000, Tag: "quake"})
	got := candidatesOn(town, 15)
	lull := func(c scan.Candidate) bool {
		return c.Kind == event.Lull && c.Span.Len() > 4*clock.SlotsPerHour && c.Subject.Square.Holds(counts.CellAt(towntest.Centre, 0))
	}
	if !slices.ContainsFunc(got, lull) || !slices.ContainsFunc(got, func(c scan.Candidate) bool { return c.Subject.Tag == "quake" }) {
		t.Errorf("got %v", got)
	}
}

func TestAnOrdinaryDayGivesTheJudgeLittleWork(t *testing.T) {
	if got := candidatesOn(towntest.New(1, 21, 3000), 15); len(got) > 30 {
		t.Errorf("%d candidates", len(got))
	}
}
