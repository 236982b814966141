package post

import (
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/intern"
)

// Concat returns a copy of the parts' rows, one part after another. The parts
// may have different columns and names; the result keeps only the names in use.
func Concat(parts ...*Posts) *Posts {
	all := &Posts{
		Time:   joined(parts, func(p *Posts) []int64 { return p.Time }, 0),
		Lat:    joined(parts, func(p *Posts) []geo.E7 { return p.Lat }, 0),
		Lon:    joined(parts, func(p *Posts) []geo.E7 { return p.Lon }, 0),
		Flags:  joined(parts, func(p *Posts) []Flag { return p.Flags }, 0),
		Weight: joined(parts, func(p *Posts) []uint32 { return p.Weight }, 1),
		ID:     joined(parts, func(p *Posts) []uint64 { return p.ID }, 0),
		Author: joined(parts, func(p *Posts) []uint64 { return p.Author }, 0),
		Source: joined(parts, func(p *Posts) []uint16 { return p.Source }, 0),
		Venue:  joined(parts, func(p *Posts) []int32 { return p.Venue }, 0),
		Row:    joined(parts, func(p *Posts) []int32 { return p.Row }, 0),
		Tags:   joinedLists(parts, func(p *Posts) Lists[int32] { return p.Tags }),
		Text:   joinedLists(parts, func(p *Posts) Lists[byte] { return p.Text }),
	}
	var tags, sources, venues intern.Names
	row := 0
	for _, part := range parts {
		own := all.Slice(row, row+part.Len())
		row += part.Len()
		intern.Renumber(own.Tags.All(), part.TagNames, &tags)
		intern.Renumber(own.Source, namesOf(part.Source, part.SourceNames), &sources)
		intern.Renumber(own.Venue, namesOf(part.Venue, part.VenueNames), &venues)
	}
	all.TagNames, all.SourceNames, all.VenueNames = tags.List, sources.List, venues.List
	return all
}

// namesOf returns the names of a column, which are just "" if a part lacks it.
func namesOf[T any](column []T, names []string) []string {
	if len(column) == 0 {
		return []string{""}
	}
	return names
}

func joined[T any](parts []*Posts, column func(*Posts) []T, absent T) []T {
	if !slices.ContainsFunc(parts, func(p *Posts) bool { return len(column(p)) > 0 }) {
		return nil
	}
	out := make([]T, 0, totalLen(parts))
	for _, part := range parts {
		out = append(out, column(part)...)
		for range part.Len() - len(column(part)) {
			out = append(out, absent)
		}
	}
	return out
}

func joinedLists[T any](parts []*Posts, column func(*Posts) Lists[T]) Lists[T] {
	size := 0
	for _, part := range parts {
		size += len(column(part).All())
	}
	if size == 0 {
		return Lists[T]{}
	}
	out := Lists[T]{Starts: make([]uint32, 1, totalLen(parts)+1), Items: make([]T, 0, size)}
	for _, part := range parts {
		lists, end := column(part), uint32(len(out.Items))
		out.Items = append(out.Items, lists.All()...)
		for i := range part.Len() {
			end += uint32(len(lists.At(i)))
			out.Starts = append(out.Starts, end)
		}
	}
	return out
}

func totalLen(parts []*Posts) int {
	rows := 0
	for _, part := range parts {
		rows += part.Len()
	}
	return rows
}
