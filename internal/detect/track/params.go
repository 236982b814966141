package track

import "github.com/throng/throng/internal/locale/clock"

// Params say which findings are one happening.
type Params struct {
	// An event closes after Quiet slots with no finding. The whole city's waits for CityQuiet, since a holiday
	// shows at the two rush hours and not between them.
	Quiet, CityQuiet clock.Slot
	// Linger is the part of the evidence for beginning that it takes to go on.
	Linger float64
	// A district is at least DistrictMetres in radius, and MuchWider times as wide as a crowd in it.
	DistrictMetres, MuchWider float64
	// MainPart is the share of a wide excess from which a narrow one is its centre, not a thing apart.
	MainPart float64
	// Accounted is the share of a citywide excess from which local crowds are all that it is.
	Accounted float64
}

// DefaultParams were chosen on made-up towns.
func DefaultParams() Params {
	return Params{Quiet: 3 * clock.SlotsPerHour, CityQuiet: 10 * clock.SlotsPerHour, Linger: 0.5, DistrictMetres: 600, MuchWider: 2.5, MainPart: 0.25, Accounted: 0.7}
}
