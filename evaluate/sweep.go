package evaluate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/throng/throng"
)

// Grid is the values of the entropy method's parameters to try in every combination.
type Grid struct {
	Slots []time.Duration // T
	Sides []int           // S
	Weeks []int           // W; 0 is cumulative
}

// DefaultGrid returns values around the paper's choice.
func DefaultGrid() Grid {
	return Grid{
		Slots: []time.Duration{15 * time.Minute, 30 * time.Minute, time.Hour},
		Sides: []int{3, 5, 7, 9},
		Weeks: []int{2, 4, 6, 8, 0},
	}
}

// Validate says which value the method cannot take, if any.
func (g Grid) Validate() error {
	for _, options := range g.settings() {
		if err := options.Validate(); err != nil {
			return err
		}
	}
	return nil
}

func (g Grid) settings() (all []throng.EntropyOptions) {
	for _, slot := range g.Slots {
		for _, side := range g.Sides {
			for _, weeks := range g.Weeks {
				o := throng.DefaultEntropyOptions()
				o.Slot, o.Side, o.Weeks, o.Cumulative = slot, side, cmp.Or(weeks, o.Weeks), weeks == 0
				all = append(all, o)
			}
		}
	}
	return all
}

// Setting is how the entropy method did with one choice of its parameters.
type Setting struct {
	SlotMinutes float64 `json:"slot_minutes"`
	Side        int     `json:"side"`
	Weeks       int     `json:"weeks"` // of the window or, if cumulative, of the warm-up
	Cumulative  bool    `json:"cumulative"`
	DayScore
}

// sweep returns the settings of the grid, the best first. The data has one region.
func sweep(ctx context.Context, data *throng.Data, list []throng.Known, grid Grid) ([]Setting, error) {
	options := grid.settings()
	days, err := throng.EntropySweep(ctx, data, options)
	if err != nil {
		return nil, err
	}
	settings := make([]Setting, len(options))
	for i, o := range options {
		settings[i] = Setting{o.Slot.Minutes(), o.Side, o.Weeks, o.Cumulative, scoreDays(days[i], data.Regions[0].Name, list)}
	}
	slices.SortStableFunc(settings, func(a, b Setting) int {
		return cmp.Or(b.DaysInTop20-a.DaysInTop20, b.DaysInTop10-a.DaysInTop10)
	})
	return settings, nil
}
