package scan

import "github.com/throng/throng/internal/locale/clock"

// Params are the numbers of the search.
type Params struct {
	// Rises and Falls are the sizes of change that are looked for, as multiples of the usual. Each also finds those near it,
	// with little loss. The city's are their square roots.
	Rises, Falls [3]float64
	// A run is put forward from a log likelihood ratio of Slack less than a notable strength.
	Slack float64
	// A tag's trail holds at most Trail uses, which must be under 4,096.
	Trail int
	// Most caps the candidates of each class and kind at a time, which bounds the judge's work.
	Most int
	// Noise is how much of a class's dispersion raises that floor.
	Noise float64
	// LullPeople is how many a block must usually have in a day for a lull there to be provable.
	LullPeople float64
	// A wide candidate with under Diluted of a narrower one's ratio is only that one, with ordinary streets around it.
	Diluted float64
	// A run that the judge finds weaker than Ordinary is a habit of the place, and starts afresh.
	Ordinary float64
	// A run of the ratio Clear is surely something. One that then stops growing for Pause slots is over, so that the next day's repeat is a run of its own.
	Clear float64
	Pause clock.Slot
}

// DefaultParams were chosen so that the judge gets nearly all that it would find notable, and little else.
func DefaultParams() Params {
	return Params{
		Rises: [3]float64{1.6, 3.5, 15}, Falls: [3]float64{0.6, 0.3, 0.05}, Slack: 3, Trail: 256, Most: 12, Noise: 0.75, LullPeople: 30,
		Diluted: 0.8, Ordinary: 2, Clear: 12, Pause: 3 * clock.SlotsPerHour,
	}
}
