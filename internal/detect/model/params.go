package model

// Params are the model's numbers. docs/accuracy.md says what the main rules earn.
type Params struct {
	Follow FollowParams
	Level  LevelParams
	States StateParams
	Rings  RingParams
	Spread SpreadParams
}

// FollowParams say how a place or a tag follows the city.
type FollowParams struct {
	// Share is the part of a citywide change that reaches a place.
	Share float64
	// Scatter is the standard deviation, among places, of that part. No storm reaches them all alike.
	Scatter float64
	// Doubt is the squared deviate at which half of a citywide change is believed.
	Doubt float64
	// Enough is how many people, seen or due, it takes to read the city's level.
	Enough float64
	// Clearing is how many times its usual share the busiest district must have to be a local event, and not the city.
	Clearing float64
	// A region is one place if that has the share OnePlace of its count.
	OnePlace float64
}

// LevelParams say how a level drifts from day to day.
type LevelParams struct {
	// HalfLife is the distance, in days, at which a day counts half.
	HalfLife float64
	// Shape is the gamma shape of the belief that there is no drift, and CityShape that for the city.
	// A place's is firmer: it has the city's drift, and the edges of its events would pass for one.
	Shape, CityShape float64
	// Step is the evidence from which a day has stepped away from the level, and is no part of its drift.
	Step float64
}

// StateParams say which days were in the quiet state at some time of day.
type StateParams struct {
	// Deviance is the evidence that makes a day odd where half of the days are. The fewer are, the more it takes.
	Deviance float64
	// A surge is set against the lowest state that holds on the share Quiet of the days, and a lull against
	// the lowest that holds on the share Dark. So a hall that is full on most nights has neither.
	Quiet, Dark float64
	// A place's dark days keep to some weekdays if they would bunch so with less than this Chance.
	Chance float64
	// A state that has held for LastingDays, and at least LastingRepeats times, is usual too. It outlasts a fair or a run of home games.
	LastingDays, LastingRepeats int
	// Break is the evidence, from days in a row, that such a state has ended.
	Break float64
	// Days are of one state if they vary at most Steady times as much as quiet ones do.
	Steady float64
	// A day is set against MemoryDays before it and, where there are any, HindsightDays after it.
	MemoryDays, HindsightDays int
	// HalfLife is the age, in days, at which an odd day counts half towards the chance of another.
	HalfLife float64
}

// RingParams say how a span borrows from the hours and days around it.
type RingParams struct {
	// FlankHours is how far the first ring reaches on each side of a span.
	FlankHours int
	// A rate resembles that of the ring around it with the gamma shape Closest, divided by Spacing up to three
	// times. Apart is the chance of each such step, for each ring, and Unrelated that of no likeness at all.
	Closest, Spacing float64
	Apart            [rings]float64
	Unrelated        float64
	// HalfLife is the age, in days, at which a day counts half where the view ends now.
	HalfLife float64
	// UnmetChance is the share of places and hours that have a weekly habit which nothing around them foretells.
	// Its mean size is the share UnmetShare of the city's count.
	UnmetChance, UnmetShare float64
}

// SpreadParams say how dispersion is learned.
type SpreadParams struct {
	// Start is assumed of a class until it has been measured.
	Start Dispersion
	// Sample is how many subjects stand for a class.
	Sample int
	// A subject's excess variance differs from its class's with a standard deviation of the class's own, plus Freedom.
	Freedom float64
	// Doubt is how many standard errors are added to a subject's own.
	Doubt float64
	// CityFloor keeps a drift of a few percent, which a large city's counts could prove and nobody would call an event, from being one.
	// Floor does so for a surge at a place, whose few weeks may happen to agree more closely than its next will.
	CityFloor, Floor float64
}

// DefaultParams were chosen on made-up towns, and on games and hourly forecasts in real cities.
func DefaultParams() Params {
	return Params{
		Follow: FollowParams{Share: 0.85, Scatter: 0.35, Doubt: 3, Enough: 25, Clearing: 2, OnePlace: 0.9},
		Level:  LevelParams{HalfLife: 7, Shape: 150, CityShape: 30, Step: 4.5},
		States: StateParams{Deviance: 1.5, Quiet: 0.25, Dark: 0.15, Chance: 0.01, LastingDays: 21, LastingRepeats: 7, Break: 7, Steady: 1.5, MemoryDays: 70, HindsightDays: 28, HalfLife: 21},
		Rings: RingParams{
			FlankHours: 2, Closest: 300, Spacing: 5, Apart: [rings]float64{flankRing: 0.62, likeRing: 0.5, weekdayRing: 0.3}, Unrelated: 0.015,
			HalfLife: 56, UnmetChance: 0.001, UnmetShare: 0.03,
		},
		Spread: SpreadParams{Start: Dispersion{Clump: 0.3, Rate: 0.03}, Sample: 32, Freedom: 0.15, Doubt: 1, CityFloor: 0.04 * 0.04, Floor: 0.15 * 0.15},
	}
}
