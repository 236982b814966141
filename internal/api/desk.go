package api

import (
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

// The verdicts on an event.
const (
	Real    = "real"
	NotReal = "not_real"
)

// Handling is what the operators have done about an event.
type Handling struct {
	Acknowledged bool      `json:"acknowledged,omitempty"`
	Verdict      string    `json:"verdict,omitempty" enum:"real,not_real"`
	Note         string    `json:"note,omitempty"`
	ReviewedAt   time.Time `json:"reviewed_at,omitzero"`
	Muted        bool      `json:"muted,omitempty" doc:"A mute held back its latest alert"`
	Again        string    `json:"again,omitempty" enum:"returned,grown" doc:"Why it last needed attention again"`
	Lapsed       Lapsed    `json:"lapsed,omitzero"`
}

// Why an event needs attention again.
const (
	Returned = "returned"
	Grown    = "grown"
)

// Lapsed is an acknowledgement or a verdict that no longer holds, since the event has returned or grown far beyond it.
type Lapsed struct {
	At       time.Time `json:"at"`
	Verdict  string    `json:"verdict,omitempty" enum:"real,not_real"`
	Observed int       `json:"observed,omitempty" doc:"The event's count at that time"`
}

// Handled reports whether someone has taken the event in hand.
func (h Handling) Handled() bool { return h.Acknowledged || h.Verdict != "" }

// Review changes an event's handling. What it leaves out stays as it is.
type Review struct {
	Acknowledged *bool   `json:"acknowledged,omitempty"`
	Verdict      *string `json:"verdict,omitempty" enum:"real,not_real," doc:"Empty takes a verdict back"`
	Note         *string `json:"note,omitempty" maxLength:"2000"`
	NoteWas      *string `json:"note_was,omitempty" doc:"The note that the writer saw. If it has changed since, both are kept"`
}

// MaxNote is how many characters a note may have.
const MaxNote = 2000

// With returns the handling after a review.
func (h Handling) With(r Review, at time.Time) Handling {
	if r.Acknowledged != nil {
		h.Acknowledged = *r.Acknowledged
	}
	if r.Verdict != nil {
		h.Verdict = *r.Verdict
	}
	if r.Note != nil {
		h.Note = r.noteOver(h.Note)
	}
	h.ReviewedAt = at
	if !h.Handled() && h.Note == "" {
		h.ReviewedAt = time.Time{}
	}
	return h
}

// noteOver returns the note that is to follow another. What someone else has written meanwhile is kept.
func (r Review) noteOver(current string) string {
	if r.NoteWas == nil || *r.NoteWas == current || current == "" {
		return *r.Note
	}
	own := *r.Note
	if strings.HasPrefix(current, *r.NoteWas) {
		own = strings.TrimSpace(strings.TrimPrefix(own, *r.NoteWas))
	}
	const between = " / "
	if own == "" || current == *r.Note || strings.HasSuffix(current, between+own) { // as when a request is repeated
		return current
	}
	return current + between + own
}

// Verdicts counts the events that have been marked.
type Verdicts struct {
	Real    int `json:"real"`
	NotReal int `json:"not_real"`
}

// VerdictsOn counts the verdicts on some events.
func VerdictsOn(events []EventState) (count Verdicts) {
	for _, e := range events {
		switch e.Verdict {
		case Real:
			count.Real++
		case NotReal:
			count.NotReal++
		}
	}
	return count
}

// leadingTerms is how many of its tags, and of its words, an event is known by.
const leadingTerms = 3

// Cover says which events a mute is for. All that is given must hold.
type Cover struct {
	Tag     string     `json:"tag,omitempty" maxLength:"200" doc:"One of an event's first three tags, or of its first three words"`
	Place   string     `json:"place,omitempty" maxLength:"200" doc:"The name of an event's place or district"`
	Centre  *geo.Point `json:"centre,omitempty" doc:"With radius_m, a circle that holds an event's centre"`
	RadiusM float64    `json:"radius_m,omitempty" minimum:"0" maximum:"100000"`
}

// MuteRequest asks for a mute.
type MuteRequest struct {
	Cover
	For  string `json:"for" example:"2h" doc:"How long, by the wall clock; at most 8760h"`
	Note string `json:"note,omitempty" maxLength:"200"`
}

// Mute keeps some events from raising alerts for a time.
type Mute struct {
	ID string `json:"id"`
	Cover
	Until time.Time `json:"until"`
	Note  string    `json:"note,omitempty"`
}

// Mute returns the mute that is asked for, from now on.
func (r MuteRequest) Mute(now time.Time) (Mute, error) {
	const longest = 365 * day
	length, err := time.ParseDuration(r.For)
	r.Tag = post.NormalTag(r.Tag)
	switch {
	case err != nil || length < time.Second || length > longest:
		return Mute{}, fmt.Errorf(`"for" must be a duration from 1s to 8760h, such as 2h, not %q`, r.For)
	case r.Cover == Cover{}:
		return Mute{}, errors.New("a mute needs a tag, a place, or a centre with radius_m")
	case (r.Centre != nil) != (r.RadiusM > 0):
		return Mute{}, errors.New("a centre and radius_m go together")
	case r.Centre != nil && (math.Abs(r.Centre.Lat) > 90 || math.Abs(r.Centre.Lon) > 180):
		return Mute{}, errors.New("the centre is not on the Earth")
	}
	return Mute{ID: strings.ToLower(rand.Text()[:12]), Cover: r.Cover, Until: now.Add(length).UTC().Truncate(time.Millisecond), Note: r.Note}, nil
}

// Same reports whether two covers are for the same events.
func (c Cover) Same(other Cover) bool {
	sameCentre := c.Centre == other.Centre || c.Centre != nil && other.Centre != nil && *c.Centre == *other.Centre
	return sameCentre && c.RadiusM == other.RadiusM && c.Tag == other.Tag && strings.EqualFold(c.Place, other.Place)
}

// Covers reports whether an event is one of those meant. A tag that it only has in passing does not count.
func (c Cover) Covers(e *event.Event) bool {
	terms := slices.Concat(e.Tags[:min(len(e.Tags), leadingTerms)], e.Words[:min(len(e.Words), leadingTerms)])
	switch {
	case c.Tag != "" && !slices.Contains(terms, c.Tag):
		return false
	case e.Scope != event.Local:
		return c.Place == "" && c.Centre == nil
	case c.Place != "" && !strings.EqualFold(c.Place, e.Place) && !strings.EqualFold(c.Place, e.District):
		return false
	}
	return c.Centre == nil || geo.Distance(*c.Centre, geo.Point{Lat: e.Lat, Lon: e.Lon}) <= c.RadiusM
}
