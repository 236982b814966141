package model

// Params are the model's numbers. docs/accuracy.md says what the main rules earn.
type Params struct {
	Follow FollowParams
	Steps  StepParams
	Level  LevelParams
	States StateParams
	Habits HabitParams
	Spread SpreadParams
	Rings  RingParams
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
}

// StepParams say when a level has changed for good.
type StepParams struct {
	// Days is how long a level must last. It outlasts a fair or a run of home games.
	Days int
	// PassingDays is how long it must last if it then ends again, as a tournament does.
	PassingDays int
	// EndDays is enough where the record ends: by then a stream has told its news.
	EndDays int
	// Pause is how many days in a row may be at the old level, as an office's weekends are.
	Pause int
	// Ratio and Deviance are the least size of a step, and the least evidence for it.
	Ratio, Deviance float64
	// For RelapseDays after a step at the record's end, the old level has the chance Relapse of coming back.
	RelapseDays int
	Relapse     float64
	// Apart is the chance that an hour in a low regime keeps the level of the highest.
	Apart float64
}

// LevelParams say how a level drifts between steps.
type LevelParams struct {
	// HalfLife is the distance, in days, at which a day counts half.
	HalfLife float64
	// Shape is the gamma shape of the belief that there is no drift, and CityShape that for the city.
	// A place's is firmer: it has the city's drift, and the edges of its events would pass for one.
	Shape, CityShape float64
	// Reach is the largest drift that is believed before the odd hours are known.
	Reach float64
	// Wander is the variance that a level gains for each day beyond the record.
	Wander float64
}

// StateParams say which hours were not in the quiet state.
type StateParams struct {
	// Deviance is the evidence that makes an hour or a day odd. Chance gives it once in some 10,000.
	Deviance float64
	// Where an hour of the day has been busy on BusyDays days, FaintDeviance is enough, for FaintRatio times the mean.
	FaintDeviance, FaintRatio, BusyDays float64
	// OtherHours is how much a place's busiest hour says of its others: a stadium also has games by day.
	OtherHours float64
	// BusyByChance is the share of the days on which chance alone may make a crowded place busy at some hour.
	BusyByChance float64
	// Habit is the share of the weeks from which a busy hour is the usual state, and not an event.
	Habit float64
	// PlaceQuiet is the quantile of its weeks above which the quiet state of a place or tag is not sought.
	// Holidays and storms make the city low, so for the city it is Habit.
	PlaceQuiet float64
	// WeeklyDays is how long a record must be for an hour to be set against the same weekday only.
	WeeklyDays int
	// Rounds is how often the rates and the odd hours are fitted to each other.
	Rounds int
}

// HabitParams say when what recurs is usual.
type HabitParams struct {
	// Weeks odd weeks in a row are a new habit, unless the chance of that at the place is above Coincidence.
	// If no week has been otherwise, any number will do, with a chance of up to UnbrokenCoincidence.
	Weeks                            int
	Coincidence, UnbrokenCoincidence float64
	// UnmetChance is the share of places and hours that have a weekly habit which nothing around them foretells.
	// Its mean size is UnmetRatio times the place's usual count, plus UnmetShare of the city's.
	UnmetChance, UnmetRatio, UnmetShare float64
}

// SpreadParams say how dispersion is learned.
type SpreadParams struct {
	// Start is assumed of a class until it has been measured.
	Start Dispersion
	// Sample is how many subjects stand for a class.
	Sample int
	// A subject's dispersion differs from its class's with a standard deviation of the class's own, plus Freedom.
	Freedom Dispersion
	// Doubt is how many standard errors are added to a subject's own dispersion.
	Doubt Dispersion
	// CityFloor keeps a drift of a few percent, which a large city's counts could prove and nobody would call an event, from being one.
	CityFloor float64
}

// RingParams say how an hour of the week borrows from the hours and days around it.
type RingParams struct {
	// FlankHours is how far the first ring reaches on each side of a span.
	FlankHours int
	// Shapes are the ways in which a rate may resemble that of the ring around it, as gamma shapes. The last, 0, is not at all.
	Shapes [ways]float64
	// Chances are those of each way, for each ring. Fitting them to each city gained nothing.
	Chances [rings][ways]float64
	// HalfLife is the age, in days, at which a day counts half where the view ends now.
	HalfLife float64
	// Unlike is how much a day of another kind counts in the first ring.
	Unlike float64
}

// DefaultParams were chosen on made-up towns and on hourly forecasts in three real cities.
func DefaultParams() Params {
	return Params{
		Follow: FollowParams{Share: 0.85, Scatter: 0.35, Doubt: 3, Enough: 25, Clearing: 2},
		Steps:  StepParams{Days: 14, PassingDays: 28, EndDays: 3, Pause: 2, Ratio: 1.3, Deviance: 10, RelapseDays: 21, Relapse: 0.2, Apart: 0.02},
		Level:  LevelParams{HalfLife: 7, Shape: 150, CityShape: 50, Reach: 1.5, Wander: 0.0005},
		States: StateParams{
			Deviance: 7, FaintDeviance: 3.5, FaintRatio: 2, BusyDays: 3, OtherHours: 0.4, BusyByChance: 0.035,
			Habit: 0.8, PlaceQuiet: 0.4, WeeklyDays: 21, Rounds: 2,
		},
		Habits: HabitParams{Weeks: 3, Coincidence: 0.001, UnbrokenCoincidence: 0.1, UnmetChance: 0.001, UnmetRatio: 3, UnmetShare: 0.03},
		Spread: SpreadParams{
			Start: Dispersion{Clump: 0.3, Rate: 0.05}, Sample: 48,
			Freedom: Dispersion{Clump: 0.05, Rate: 0.01}, Doubt: Dispersion{Clump: 0.5, Rate: 1.5},
			CityFloor: 0.04 * 0.04,
		},
		Rings: RingParams{
			FlankHours: 2, Shapes: [ways]float64{300, 50, 10, 2.5, 0},
			Chances: [rings][ways]float64{
				flankRing:   {0.1, 0.2, 0.4, 0.28, 0.02},
				likeRing:    {0.15, 0.35, 0.33, 0.15, 0.02},
				weekdayRing: {0.38, 0.35, 0.2, 0.06, 0.01},
			},
			HalfLife: 56, Unlike: 0.3,
		},
	}
}
