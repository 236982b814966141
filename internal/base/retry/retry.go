// Package retry repeats calls that may succeed later.
package retry

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"
)

// Policy says how a call is repeated.
type Policy struct {
	// The pauses double from First up to Longest.
	First, Longest time.Duration
	// Again reports whether to go on after a failure. Attempts count from 1.
	Again func(err error, attempt int) bool
	// Wait, if not nil, pauses in place of Sleep.
	Wait func(ctx context.Context, pause time.Duration, cause error) error
}

// Do calls try until it succeeds, the policy gives up or ctx ends, and returns its last error.
func (p Policy) Do(ctx context.Context, try func() error) error {
	wait := p.Wait
	if wait == nil {
		wait = func(ctx context.Context, pause time.Duration, _ error) error { return Sleep(ctx, pause) }
	}
	for attempt := 1; ; attempt++ {
		err := try()
		if err == nil || ctx.Err() != nil || !p.Again(err, attempt) || wait(ctx, p.Pause(err, attempt), err) != nil {
			return err
		}
	}
}

// Pause returns how long to wait after a failed attempt: no less than the failure asks for.
func (p Policy) Pause(err error, attempt int) time.Duration {
	const mostDoublings = 20
	pause := min(p.First<<min(attempt-1, mostDoublings), p.Longest)
	if asked, ok := errors.AsType[later](err); ok {
		return max(pause, asked.pause)
	}
	return pause
}

type later struct {
	error
	pause time.Duration
}

func (l later) Unwrap() error { return l.error }

// After returns the error with a request to wait so long.
func After(pause time.Duration, err error) error { return later{err, pause} }

// Asked reads Retry-After in either of its forms, seconds or a date, up to a day.
func Asked(header http.Header, now time.Time) time.Duration {
	const longest = 24 * time.Hour
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return min(time.Duration(seconds)*time.Second, longest)
	}
	if at, err := http.ParseTime(value); err == nil {
		return min(max(at.Sub(now), 0), longest)
	}
	return 0
}

// Sleep waits, unless ctx ends.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
