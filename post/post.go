// Package post holds geotagged posts as columns.
//
// No result may depend on the numeric value of a tag id, a source id or an
// author hash, only on which are equal: those values vary with how the posts
// arrived. Break ties by name instead.
package post

import (
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/memory"
)

// MinAuthors is how many people must be behind a tag, word, map cell or
// centroid for it to be shown. Without authors it counts posts.
const MinAuthors = 3

// Flag marks what is special about one post.
type Flag uint8

const (
	// Coarse says that the place is a district or a city, so the post counts only citywide.
	Coarse Flag = 1 << iota
	// WallClock says that Time is a clock reading taken as UTC, still to be put in its zone.
	WallClock
	// DateOnly says that the source gave no time of day. Time is the start of that local day.
	DateOnly
	// Incident says that Author names an incident, which may have many rows, and not a person.
	Incident
	// Undercounted says that other posts of its time may be missing, as after a late poll. A low count then means nothing.
	Undercounted
)

// Posts is a table of posts. Time, Lat and Lon always have one value for each
// post; every other column is either as long or empty.
type Posts struct {
	Time     []int64 // Unix seconds
	Lat, Lon []geo.E7
	Flags    []Flag
	Weight   []uint32 // how many posts the row stands for
	ID       []uint64 // a hash of the post's id; 0 is none
	Author   []uint64 // a hash of the author's id; 0 is unknown

	Source      []uint16 // indexes SourceNames
	SourceNames []string
	Tags        Lists[int32] // indexes TagNames; a tag appears once in a post
	TagNames    []string     // normalised, case-folded and without '#'
	Text        Lists[byte]  // UTF-8
	Venue       []int32      // indexes VenueNames
	VenueNames  []string     // of stations, halls and the like, as the data spells them; "" is none

	// Row is the number under which a reader keeps the text of each post's row.
	Row []int32
}

// Len returns the number of rows.
func (p *Posts) Len() int { return len(p.Time) }

// Point returns where post i was made.
func (p *Posts) Point(i int) geo.Point {
	return geo.Point{Lat: p.Lat[i].Degrees(), Lon: p.Lon[i].Degrees()}
}

// Is reports whether post i has the flag.
func (p *Posts) Is(i int, flag Flag) bool { return p.FlagsOf(i)&flag != 0 }

// FlagsOf returns the flags of post i.
func (p *Posts) FlagsOf(i int) Flag {
	if len(p.Flags) == 0 {
		return 0
	}
	return p.Flags[i]
}

// WeightOf returns how many posts row i stands for.
func (p *Posts) WeightOf(i int) int {
	if len(p.Weight) == 0 {
		return 1
	}
	return int(p.Weight[i])
}

// AuthorOf returns the author of post i, or 0 if unknown.
func (p *Posts) AuthorOf(i int) uint64 {
	if len(p.Author) == 0 {
		return 0
	}
	return p.Author[i]
}

// VenueOf returns the name of post i's venue, or "".
func (p *Posts) VenueOf(i int) string {
	if len(p.Venue) == 0 {
		return ""
	}
	return p.VenueNames[p.Venue[i]]
}

// Search returns the first row at or after the Unix time. The posts must be sorted.
func (p *Posts) Search(unix int64) int {
	i, _ := slices.BinarySearch(p.Time, unix)
	return i
}

// Between returns the sorted posts from one Unix time up to another, sharing memory with p.
func (p *Posts) Between(from, to int64) *Posts { return p.Slice(p.Search(from), p.Search(to)) }

// Slice returns rows from up to to, sharing memory with p.
func (p *Posts) Slice(from, to int) *Posts {
	return &Posts{
		Time: cut(p.Time, from, to), Lat: cut(p.Lat, from, to), Lon: cut(p.Lon, from, to),
		Flags: cut(p.Flags, from, to), Weight: cut(p.Weight, from, to),
		ID: cut(p.ID, from, to), Author: cut(p.Author, from, to),
		Source: cut(p.Source, from, to), SourceNames: p.SourceNames,
		Tags: p.Tags.slice(from, to), TagNames: p.TagNames,
		Text: p.Text.slice(from, to), Venue: cut(p.Venue, from, to), VenueNames: p.VenueNames,
		Row: cut(p.Row, from, to),
	}
}

// Select returns a copy of the given rows, in the given order.
func (p *Posts) Select(rows []int32) *Posts {
	selected := *p
	selected.Keep(rows)
	return &selected
}

// Keep replaces p's rows by the given ones. It goes a column at a time, so the
// old columns can be freed while it works, and never writes to them.
func (p *Posts) Keep(rows []int32) {
	p.Time = gather(p.Time, rows)
	p.Lat = gather(p.Lat, rows)
	p.Lon = gather(p.Lon, rows)
	p.Flags = gather(p.Flags, rows)
	p.Weight = gather(p.Weight, rows)
	p.ID = gather(p.ID, rows)
	p.Author = gather(p.Author, rows)
	p.Source = gather(p.Source, rows)
	p.Venue = gather(p.Venue, rows)
	p.Row = gather(p.Row, rows)
	p.Tags = p.Tags.gather(rows)
	p.Text = p.Text.gather(rows)
}

func cut[T any](column []T, from, to int) []T {
	if len(column) == 0 {
		return nil
	}
	return column[from:to:to]
}

func gather[T any](column []T, rows []int32) []T {
	if len(column) == 0 {
		return nil
	}
	out := memory.Column[T](len(rows), len(rows))
	for i, row := range rows {
		out[i] = column[row]
	}
	return out
}
