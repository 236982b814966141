package throng

import (
	"context"

	"github.com/throng/throng/simulate"
)

type (
	// SimulateOptions describes a made-up city. Start from [DefaultSimulateOptions].
	SimulateOptions = simulate.Options
	// Simulation is a made-up city's posts, and the events that were planted in them.
	Simulation = simulate.Simulation
)

// DefaultSimulateOptions returns six weeks of 10,000 posts a day, with ten events.
func DefaultSimulateOptions() SimulateOptions { return simulate.DefaultOptions() }

// Simulate makes up a city. The same options give the same posts. Pass them to
// [NewData] to analyse them.
func Simulate(ctx context.Context, options SimulateOptions) (*Simulation, error) {
	return simulate.City(ctx, options)
}
