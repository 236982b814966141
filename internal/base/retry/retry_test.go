package retry

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"testing"
	"time"
)

func TestPausesDoubleAndHeedTheServer(t *testing.T) {
	busy, now := errors.New("busy"), time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	var pauses []time.Duration
	policy := Policy{
		First: time.Second, Longest: 5 * time.Second,
		Again: func(err error, attempt int) bool { return errors.Is(err, busy) && attempt < 7 },
		Wait: func(_ context.Context, pause time.Duration, _ error) error {
			pauses = append(pauses, pause/time.Second)
			return nil
		},
	}
	asked := []string{"", "soon", "1", "", "90", "Wed, 01 Jan 2025 00:02:00 GMT", ""}
	err := policy.Do(t.Context(), func() error { return After(Asked(http.Header{"Retry-After": {asked[len(pauses)]}}, now), busy) })
	if want := []time.Duration{1, 2, 4, 5, 90, 120}; !errors.Is(err, busy) || !slices.Equal(pauses, want) {
		t.Errorf("got %v after pauses of %d, want %d", err, pauses, want)
	}
}
