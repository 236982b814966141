package read

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/base/memory"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/table"
	"github.com/throng/throng/read/internal/timeparse"
)

// appendPart adds a part's columns to the whole. An optional column appears with
// its first value, so a file with an empty column of authors has no authors.
func (r *reader) appendPart(part *piece) error {
	all := r.Posts
	if all.Len()+part.Len() > MaxRows || max(len(all.Text.Items)+len(part.Text.Items), len(all.Tags.Items)+len(part.Tags.Items)) > math.MaxUint32 {
		return table.Errorf(ErrLimit, "the input has more than %d rows or 4 GiB of text, the limit; read fewer files, or leave out the text", MaxRows)
	}
	g := growth{before: all.Len(), added: part.Len(), factor: r.meter.growth(part.progress)}
	all.Time = append(grown(all.Time, g.added, g), part.Time...)
	all.Lat = append(grown(all.Lat, g.added, g), part.Lat...)
	all.Lon = append(grown(all.Lon, g.added, g), part.Lon...)
	all.Flags = appendOptional(all.Flags, part.Flags, 0, g)
	all.Weight = appendOptional(all.Weight, part.Weight, 1, g)
	all.ID = appendOptional(all.ID, part.ID, 0, g)
	all.Author = appendOptional(all.Author, part.Author, 0, g)
	all.Source = appendOptional(all.Source, part.Source, 0, g)
	all.Venue = appendOptional(all.Venue, part.Venue, 0, g)
	for row := g.before; row < all.Len() && r.options.Load&LoadRows != 0; row++ {
		all.Row = append(grown(all.Row, 1, g), int32(row))
	}
	r.swaps = appendOptional(r.swaps, part.Swaps, 0, g)
	r.clockNumbers = appendOptional(r.clockNumbers, part.ClockNumbers, timeparse.NoNumber, g)
	r.enclosures = appendOptional(r.enclosures, part.Enclosures, 0, g)
	if r.options.Load&LoadTags != 0 {
		appendLists(&all.Tags, part.Tags, g)
	}
	appendLists(&all.Text, part.Text, g)
	return nil
}

// growth describes the appending of a part.
type growth struct {
	before, added int     // rows
	factor        float64 // how much larger the columns are expected to end up
}

// grown makes room for n more values. Guessing the final size spares copies, and
// memory that is never written costs nothing.
func grown[T any](column []T, n int, g growth) []T {
	if len(column)+n <= cap(column) {
		return column
	}
	larger := memory.Column[T](len(column), int(float64(len(column)+n)*g.factor)+1)
	copy(larger, column)
	return larger
}

func appendOptional[T comparable](column, values []T, none T, g growth) []T {
	if len(column) == 0 && !slices.ContainsFunc(values, func(value T) bool { return value != none }) {
		return nil
	}
	rows := g.before + g.added
	column = grown(column, rows-len(column), g)
	for len(column) < rows-len(values) {
		column = append(column, none)
	}
	return append(column, values...)
}

func appendLists[T any](all *post.Lists[T], lists post.Lists[T], g growth) {
	if len(all.Starts) == 0 && len(lists.Items) == 0 {
		return
	}
	end, rows := uint32(len(all.Items)), g.before+g.added
	all.Items = append(grown(all.Items, len(lists.Items), g), lists.Items...)
	starts := grown(all.Starts, rows+1-len(all.Starts), g)
	for len(starts) < rows+1-len(lists.Starts) || len(starts) == 0 {
		starts = append(starts, end)
	}
	for _, start := range lists.Starts[min(len(lists.Starts), len(starts)-g.before):] {
		starts = append(starts, end+start)
	}
	all.Starts = starts
}
