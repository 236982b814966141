package engine

import (
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
)

const (
	// muchWider is the ratio of sides from which one square is the surroundings of another.
	muchWider = 2.5
	// mainPart is the share of a wide excess from which a narrow one is its heart, not a thing apart.
	mainPart = 0.25
)

func (f *Finding) tagged() bool { return f.Scale == baseline.TagScale }

func (f *Finding) surrounds(other *Finding) bool {
	return f.Square.Metres() >= muchWider*other.Square.Metres()
}

// residual returns f's strength once the others are taken for granted.
func (f *Finding) residual(others ...*Finding) float64 {
	removed, factor := 0.0, 1.0
	for _, other := range others {
		shared := float64(f.Span.Overlap(other.Span))
		switch {
		case !f.seesSameAs(other):
		case f.local() && !f.tagged() && other.surrounds(f) && (2*shared >= float64(f.Span.Len()) || f.excess()/other.excess() < mainPart):
			ratio := max(other.Observed, 0.5) / other.Forecast.Mean()
			factor *= 1 + (ratio-1)*shared/float64(f.Span.Len())
		default:
			removed += other.excess() * shared / float64(other.Span.Len())
		}
	}
	if removed == 0 && factor == 1 {
		return f.Strength
	}
	forecast := f.Forecast.Scaled(factor)
	return forecast.Strength(f.Kind, math.Round(max(0, f.Observed-removed)))
}

// seesSameAs reports whether other's excess is part of what f counts.
func (f *Finding) seesSameAs(other *Finding) bool {
	switch {
	case f.Kind != other.Kind || f.Span.Overlap(other.Span) == 0:
		return false
	case f.tagged():
		return slices.Equal(f.Tags, other.Tags)
	case f.local():
		// Local counts are already judged given the city's.
		return other.local() && f.Square.Apart(other.Square) < 0
	}
	return true
}

// continues reports whether two findings, each real in its own right, are one happening.
func (f *Finding) continues(other *Finding, quiet clock.Slot) bool {
	if f.Kind.Sign() != other.Kind.Sign() || f.Span.Widen(quiet).Overlap(other.Span) == 0 {
		return false
	}
	if f.tagged() && other.tagged() &&
		(f.Tags[0] == other.Tags[0] || slices.Contains(f.Company, other.Tags[0]) || slices.Contains(other.Company, f.Tags[0])) {
		return true
	}
	return f.holds(other, quiet) || other.holds(f, quiet) || f.adjoins(other)
}

// holds reports whether a narrower finding is part of f.
func (f *Finding) holds(narrow *Finding, quiet clock.Slot) bool {
	heart := f.Span.Overlap(narrow.Span) > 0 && narrow.excess()/f.excess() >= mainPart
	switch {
	case f.tagged():
		return false
	case f.local():
		return narrow.local() && f.Square.Apart(narrow.Square) < 0 && (heart || narrow.tagged())
	case narrow.Kind == event.Lull: // when the city empties, some places empty more
		return 3*f.Span.Widen(quiet).Overlap(narrow.Span) >= narrow.Span.Len()
	}
	return !narrow.local() && (heart || !narrow.tagged())
}

// adjoins reports whether two findings of like size overlap, or follow each other closely as a parade's do.
func (f *Finding) adjoins(other *Finding) bool {
	if !f.local() || !other.local() || f.surrounds(other) || other.surrounds(f) {
		return false
	}
	apart := f.Square.Apart(other.Square)
	return apart < 0 || apart <= baseline.CellMetres && f.Span.Widen(clock.SlotsPerHour).Overlap(other.Span) > 0
}
