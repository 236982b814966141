package collect

import (
	"slices"
	"time"
)

// Polls is the pace of a feed that has no history, where what passes between two polls can be missed.
type Polls struct {
	Last time.Time `json:"last"`
	// Pauses are the latest, in seconds.
	Pauses []int64 `json:"pauses"`
}

const (
	keptPauses = 25
	// A poll is late after lateFactor times the usual pause, if that is at least leastDelay longer.
	lateFactor, leastDelay = 2.5, 5 * time.Minute
	// firstPause stands for the usual one until there have been a few.
	firstPause, enoughPauses = 15 * time.Minute, 3
)

// usual is the median pause. The baseline is of polls at that pace, so only a longer pause misleads.
func (p *Polls) usual() time.Duration {
	if len(p.Pauses) < enoughPauses {
		return firstPause
	}
	return time.Duration(slices.Sorted(slices.Values(p.Pauses))[len(p.Pauses)/2]) * time.Second
}

// add records a poll, and reports whether it came late. The first is not.
func (p *Polls) add(at time.Time) (late bool) {
	if pause, usual := at.Sub(p.Last), p.usual(); !p.Last.IsZero() && pause > 0 {
		late = pause.Seconds() > lateFactor*usual.Seconds() && pause > usual+leastDelay
		p.Pauses = append(p.Pauses[max(0, len(p.Pauses)+1-keptPauses):], int64(pause.Seconds()))
	}
	p.Last = later(p.Last, at)
	return late
}
