package detect

import (
	"github.com/throng/throng/internal/detect/about"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/days"
	"github.com/throng/throng/internal/detect/explain"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/locate"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/novelty"
	"github.com/throng/throng/internal/detect/outlook"
	"github.com/throng/throng/internal/detect/scan"
	"github.com/throng/throng/internal/detect/sites"
	"github.com/throng/throng/internal/detect/story"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/internal/locale/clock"
)

// Params are all of the detector's tuned numbers, by stage.
type Params struct {
	Counts  counts.Params
	Model   model.Params
	Scan    scan.Params
	Witness witness.Params
	Judge   judge.Params
	explain.Rules
	Story   story.Params
	Novelty novelty.Params
	Days    days.Params
	Outlook outlook.Params
	Trend   sites.TrendParams

	// One model of an archive judges at most EpochDays, since seasons change the shape of a week.
	EpochDays int
	// An archive has its candidates judged once in JudgeEvery slots.
	JudgeEvery clock.Slot
	// A stream learns its priors again once the share Relearn of its days is new.
	Relearn float64
	// An entry of the schedule has an effect from a strength of Measured, which is a chance of one in 200 on either side.
	Measured float64
	// Beside the scan, the published methods work on a sample of about MethodPosts a day.
	MethodPosts int
}

// DefaultParams returns each stage's own.
func DefaultParams() Params {
	return Params{
		Counts: counts.DefaultParams(), Model: model.DefaultParams(), Scan: scan.DefaultParams(), Witness: witness.DefaultParams(), Judge: judge.DefaultParams(),
		Rules: explain.Rules{Explain: explain.DefaultParams(), About: about.DefaultParams(), Locate: locate.DefaultParams(), Track: track.DefaultParams()},
		Story: story.DefaultParams(), Novelty: novelty.DefaultParams(), Days: days.DefaultParams(), Outlook: outlook.DefaultParams(), Trend: sites.DefaultTrendParams(),
		EpochDays: 91, JudgeEvery: clock.SlotsPerHour, Relearn: 0.25, Measured: 5.3, MethodPosts: 2000,
	}
}
