package convert

import (
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/timeparse"
)

// Part is what became of one piece of a file.
type Part struct {
	post.Posts
	Swaps []int32 // for each post, as in [timeparse.Stamp]
	// ClockNumbers has each post's [timeparse.ClockNumber], if their unit is still to be settled.
	ClockNumbers []int32
	// Enclosures has for each post a hash of the town or district that it names, or 0.
	Enclosures []uint64
	Marks      []LineMark
	Raws       post.Lists[byte] // the text of the rows that were kept, if it is asked for; it is never reused

	Skipped [post.Reasons]int
	Skips   []Skip // all of them if the text of rows is asked for, else the first for each reason
	Seen    timeparse.Evidence
	// Offsets counts the times whose offset was ignored.
	Offsets int
	// Unknown has the stations that the list lacks.
	Unknown FirstNames
}

// LineMark says that a row is on a line, and those after it on the lines that follow or, in a wide table, on the same.
type LineMark struct {
	Row  int32
	Line uint32
}

// Skip is a row that is no post.
type Skip struct {
	Line   int
	Reason post.Reason
	// Value is the cells that are at fault, and Raw the whole row.
	Value, Raw string
}

func (s Skip) String() string {
	if s.Value == "" {
		return s.Reason.String()
	}
	return s.Reason.String() + ": " + scalar.Quote(s.Value)
}

func (p *Part) reset() {
	*p = Part{
		Posts: post.Posts{
			Time: p.Time[:0], Lat: p.Lat[:0], Lon: p.Lon[:0], Flags: p.Flags[:0], Weight: p.Weight[:0],
			ID: p.ID[:0], Author: p.Author[:0], Source: p.Source[:0], Venue: p.Venue[:0],
			Tags: post.Lists[int32]{Starts: p.Tags.Starts[:0], Items: p.Tags.Items[:0]},
			Text: post.Lists[byte]{Starts: p.Text.Starts[:0], Items: p.Text.Items[:0]},
		},
		Swaps: p.Swaps[:0], ClockNumbers: p.ClockNumbers[:0], Enclosures: p.Enclosures[:0], Marks: p.Marks[:0], Skips: p.Skips[:0],
	}
}
