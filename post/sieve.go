package post

import "slices"

// Reason says why a row did not become a post. The zero value is no reason.
type Reason uint8

// The reasons. Those from NotMatched on follow from the user's choices.
const (
	Malformed Reason = iota + 1
	NoTime
	BadTime
	StrayYear
	NoPlace
	ZeroPlace
	BadPlace
	PlaceOutOfRange
	BadCount
	RepeatedID
	RepeatedRow
	FarAway
	UnknownStation

	NotMatched
	OutsideArea
	OutsidePeriod

	// Reasons is one more than the last reason.
	Reasons
)

// String returns the name under which rows are counted.
func (r Reason) String() string {
	return [Reasons]string{
		Malformed: "malformed row", NoTime: "no time", BadTime: "unreadable time", StrayYear: "stray year",
		NoPlace: "no coordinates", ZeroPlace: "coordinates 0, 0", BadPlace: "unreadable coordinates",
		PlaceOutOfRange: "coordinates out of range", BadCount: "unreadable count",
		RepeatedID: "repeated id", RepeatedRow: "also in another file", FarAway: "far from the other posts",
		UnknownStation: "unknown station", NotMatched: "left out by a condition",
		OutsideArea: "outside the area", OutsidePeriod: "outside the period",
	}[r]
}

// Faulty reports whether the reason is a fault in the row, and not a choice of the user's.
func (r Reason) Faulty() bool { return r < NotMatched }

// Drop is a set of rows that were removed for one reason, numbered as they first were.
type Drop struct {
	Reason Reason
	Rows   []int32
}

// Sieve removes rows from posts, in place, and remembers which they were.
type Sieve struct {
	*Posts
	Dropped []Drop
	origin  []int32 // the first number of each row; nil while none has moved
}

// Origin returns the number that row i had before any row was removed.
func (s *Sieve) Origin(i int32) int32 {
	if s.origin == nil {
		return i
	}
	return s.origin[i]
}

// Split moves sets of rows to sieves of their own, and leaves s with no posts.
func (s *Sieve) Split(sets [][]int32) []*Sieve {
	parts := make([]*Sieve, len(sets))
	for i, rows := range sets {
		parts[i] = &Sieve{Posts: s.Select(rows), origin: s.origins(rows)}
	}
	*s.Posts, s.origin = Posts{}, nil
	return parts
}

func (s *Sieve) origins(rows []int32) []int32 {
	if s.origin == nil {
		return slices.Clone(rows)
	}
	return gather(s.origin, rows)
}

// DropIf removes the rows for which unwanted is true.
func (s *Sieve) DropIf(reason Reason, unwanted func(i int) bool) {
	var rows []int32
	for i := range s.Len() {
		if unwanted(i) {
			rows = append(rows, int32(i))
		}
	}
	s.Drop(reason, rows)
}

// Drop removes rows, which must be in ascending order.
func (s *Sieve) Drop(reason Reason, rows []int32) {
	if len(rows) == 0 {
		return
	}
	s.Dropped = append(s.Dropped, Drop{Reason: reason, Rows: s.origins(rows)})
	if s.origin == nil {
		s.origin = allRows(s.Len())
	}
	s.origin = without(s.origin, rows)
	s.Time, s.Lat, s.Lon = without(s.Time, rows), without(s.Lat, rows), without(s.Lon, rows)
	s.Flags, s.Weight, s.Source = without(s.Flags, rows), without(s.Weight, rows), without(s.Source, rows)
	s.ID, s.Author = without(s.ID, rows), without(s.Author, rows)
	s.Venue, s.Row = without(s.Venue, rows), without(s.Row, rows)
	s.Tags.remove(rows)
	s.Text.remove(rows)
}

func allRows(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

func without[T any](column []T, rows []int32) []T {
	if len(column) == 0 {
		return nil
	}
	kept := int(rows[0])
	for i, row := range rows {
		next := len(column)
		if i+1 < len(rows) {
			next = int(rows[i+1])
		}
		kept += copy(column[kept:], column[row+1:next])
	}
	return column[:kept]
}

func (l *Lists[T]) remove(rows []int32) {
	if len(l.Starts) == 0 {
		return
	}
	kept := int(rows[0])
	for i, row := range rows {
		next := len(l.Starts) - 1
		if i+1 < len(rows) {
			next = int(rows[i+1])
		}
		from, to := l.Starts[row+1], l.Starts[kept]
		copy(l.Items[to:], l.Items[from:l.Starts[next]])
		for _, end := range l.Starts[row+2 : next+1] {
			kept++
			l.Starts[kept] = end - (from - to)
		}
	}
	l.Starts, l.Items = l.Starts[:kept+1], l.Items[:l.Starts[kept]]
}
