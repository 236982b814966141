// Package method says what a published method offers the engine. The methods
// themselves are in the packages below it.
package method

import (
	"context"
	"encoding"
	"time"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/event"
	"github.com/throng/throng/internal/geo"
	"github.com/throng/throng/internal/post"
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
	Archive(ctx context.Context, in Input) ([]event.Proposal, error)

	// Day proposes for a day that has just ended, from that day's posts and what
	// it kept of earlier calls. Dates only increase, and may skip. The numbering
	// of tags and the extent may differ from call to call.
	Day(ctx context.Context, date clock.Date, in Input) ([]event.Proposal, error)

	// What Day has kept goes into the detector's snapshot. It must stay small
	// however long the history, and a restored proposer must go on identically.
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}
