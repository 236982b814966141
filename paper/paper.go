// Package paper holds what the published methods share: their input, their
// ranking of days, and the claims that they put to the detector. The methods
// themselves are in the packages below it.
package paper

import (
	"context"
	"encoding"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

// Input is the posts of one region, in time order. Methods only read it.
type Input struct {
	Posts  *post.Posts
	Zone   *time.Location
	Extent geo.Extent // a few posts may lie outside it
}

// Proposer is a published method at work for the engine, with its default
// settings. Data that is too thin for it gives no proposals and no error.
type Proposer interface {
	// Archive proposes for every day of the input, learning from all of it.
	Archive(ctx context.Context, in Input) ([]Proposal, error)

	// Day proposes for a day that has just ended, from that day's posts and what
	// it kept of earlier calls. Dates only increase, and may skip. The numbering
	// of tags and the extent may differ from call to call.
	Day(ctx context.Context, date event.Date, in Input) ([]Proposal, error)

	// What Day has kept goes into the detector's snapshot. It must stay small
	// however long the history, and a restored proposer must go on identically.
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}
