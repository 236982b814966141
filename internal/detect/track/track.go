// Package track makes one event of the many findings that one happening gives, and says when it opens, grows and closes.
package track

import (
	"cmp"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/locate"
	"github.com/throng/throng/internal/detect/scan"
	"github.com/throng/throng/internal/locale/clock"
)

const (
	// maxParts bounds the work on an event that sprawls. Its weakest parts are dropped.
	maxParts = 48
	// LongestQuiet is the longest that an event stays open with no finding: a day, even one of 25 hours.
	LongestQuiet = clock.SlotsPerDay + clock.SlotsPerHour
)

// Track is one happening, as the findings that it takes to account for it.
type Track struct {
	ID    string
	Parts []Part // strongest first
	// Score is the highest that any part has had.
	Score float64
	// Opened is when it was first seen, and Touched when a finding last bore on it.
	Opened, Touched clock.Slot
	// Ended is where the last account of it ends, if a stream has given one since its last part.
	Ended clock.Slot
	// Unwatched is how many slots since its last part a feed has been out. Those are no quiet.
	Unwatched clock.Slot
	Closed    bool
	// MergedInto names the track that took over this one's parts.
	MergedInto string

	changed bool
}

// Span returns the time that the track's parts cover.
func (t *Track) Span() clock.Span {
	span := t.Parts[0].Span
	for i := range t.Parts {
		span = span.Union(t.Parts[i].Span)
	}
	return span
}

func (t *Track) add(p Part, now clock.Slot) {
	t.Parts = append(t.Parts, p)
	slices.SortStableFunc(t.Parts, func(a, b Part) int { return cmp.Compare(b.Score, a.Score) })
	t.Parts = t.Parts[:min(len(t.Parts), maxParts)]
	t.Score, t.Touched, t.changed = max(t.Score, p.Score), now, true
	t.Ended, t.Unwatched = 0, 0
}

// Examiner answers what the tracker asks about a finding that may become part of an event.
type Examiner interface {
	Hear(f *judge.Finding) judge.Testimony
	Within(f *judge.Finding, span clock.Span) judge.Finding
	Site(f *judge.Finding, heard *judge.Testimony) locate.Site
	Split(f *judge.Finding, stands func(judge.Finding) bool) []judge.Finding
	// Name gives an event its id, from the finding that opened it.
	Name(f *judge.Finding) string
}

// Tracker holds the tracks. Its fields are exported for snapshots.
type Tracker struct {
	// Tracks are oldest first. A closed one is kept for a while, since it still accounts for counts.
	Tracks []*Track
	// Interval is the slots from one of the feed's times to the next.
	Interval clock.Slot
}

// Step takes the findings of the slot that ends now, and returns the tracks that have news.
func (t *Tracker) Step(now clock.Slot, findings []judge.Finding, scale *judge.Scale, e Examiner, p *Params) (news []*Track) {
	a := admission{t, p, now, scale, e}
	a.admitAll(findings...)
	kept := t.Tracks[:0]
	for _, track := range t.Tracks {
		if !track.Closed && a.isOver(track) && track.MergedInto == "" {
			a.linger(track)
		}
		if !track.Closed && a.isOver(track) {
			track.Closed, track.changed = true, true
		}
		if track.changed {
			news, track.changed = append(news, track), false
		}
		if track.MergedInto == "" && now-track.Touched <= scan.MaxSpan {
			kept = append(kept, track)
		}
	}
	clear(t.Tracks[len(kept):])
	t.Tracks = kept
	return news
}

// Settle takes the end that a stream's account gives a track with news, and closes it if that is long past.
func (t *Tracker) Settle(track *Track, end, now clock.Slot, p *Params) {
	track.Ended = end
	track.Closed = track.Closed || admission{Tracker: t, Params: p, now: now}.isOver(track)
}

// Miss says that a slot has passed with a feed out since some time. The tracks that reached that time, to within an hour, wait for it.
func (t *Tracker) Miss(since clock.Slot) {
	for _, track := range t.Tracks {
		if !track.Closed && track.Span().From < since && track.Ended >= since-clock.SlotsPerHour {
			track.Unwatched++
		}
	}
}

// quiet returns how long a track stays open with no finding.
func (a admission) quiet(t *Track, citywide bool) clock.Slot {
	quiet := a.Quiet
	if citywide {
		quiet = a.CityQuiet
	}
	return min(max(quiet, a.Interval+clock.SlotsPerHour)+t.Unwatched, LongestQuiet)
}

func (a admission) isOver(track *Track) bool {
	citywide := slices.ContainsFunc(track.Parts, func(p Part) bool { return p.Citywide() && p.Route == nil })
	return track.MergedInto != "" || a.now-a.lastSeen(track) > a.quiet(track, citywide)
}

// lastSeen returns when a track's quiet began. For hours after a crowd has left, findings that reach to the present count it again.
func (a admission) lastSeen(t *Track) clock.Slot {
	if t.Ended == 0 || !a.hasCrowd(t) {
		return t.Touched
	}
	last := max(t.Ended, t.Opened)
	for i := range t.Parts {
		if part := &t.Parts[i]; !a.isCrowd(part) {
			last = max(last, part.Span.To)
		}
	}
	return min(last, t.Touched)
}

// linger keeps a track open if its crowd has thinned but not gone.
func (a admission) linger(t *Track) {
	lead := t.Parts[max(0, slices.IndexFunc(t.Parts, func(p Part) bool { return p.Citywide() }))]
	since := clock.Span{From: max(t.Span().To, t.Touched), To: a.now}
	mayThin := a.isCrowd(&lead) || lead.Citywide() && lead.Kind == event.Surge
	if !mayThin || since.Len() <= 0 || a.scale == nil {
		return
	}
	if rest := a.examiner.Within(&lead.Finding, since); rest.Strength >= a.Linger*lead.Needed && rest.Span.From-since.From <= a.Quiet {
		t.add(Part{Finding: rest, Needed: lead.Needed, Site: lead.Site}, rest.Span.To)
	}
}
