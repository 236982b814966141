package columns

import (
	"bytes"
	"slices"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/timeparse"
)

// mostly reports whether most of the column's first values, not counting missing ones, pass a test.
func (f *finder) mostly(column int, test func(value []byte) bool) bool {
	const enough = 20
	passed, tried := 0, 0
	for _, value := range f.sample.Values(column) {
		if tried == enough {
			break
		}
		if scalar.IsMissing(scalar.Bare(value)) {
			continue
		}
		tried++
		if test(value) {
			passed++
		}
	}
	return 2*passed > tried
}

func (f *finder) anyValue(column int, test func(value []byte) bool) bool {
	return slices.ContainsFunc(f.sample.Values(column), test)
}

func isPresent(value []byte) bool { return !scalar.IsMissing(scalar.Bare(value)) }

// smallNumbers returns the different values of a column that could be a part of a time, in order. It is
// nil unless most are such whole numbers.
func (f *finder) smallNumbers(column int) (numbers []int32) {
	if !f.mostly(column, func(value []byte) bool { return timeparse.ClockNumber(value) != timeparse.NoNumber }) {
		return nil
	}
	for _, value := range f.sample.Values(column) {
		if n := timeparse.ClockNumber(value); n != timeparse.NoNumber {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// isWithin reports whether a column holds whole numbers, all in a range.
func (f *finder) isWithin(column int, least, most int32) bool {
	numbers := f.smallNumbers(column)
	return numbers != nil && numbers[0] >= least && numbers[len(numbers)-1] <= most
}

// moment is the time of a row in the sample, as its clock showed it.
type moment struct {
	row  int
	wall int64
}

func (m moment) timeOfDay() int64 {
	return m.wall - clock.FloorDiv(m.wall, clock.SecondsPerDay)*clock.SecondsPerDay
}

// moments reads the sample's times in some way.
func (f *finder) moments(t timing) (moments []moment) {
	var plan Plan
	from, moments := t.column, make([]moment, 0, len(f.sample.Values(t.column[Time])))
	copy(plan.Column[:], from[:])
	if plan.Has(Clock) {
		plan.ClockUnit = f.clockUnitOf(t)
	}
	if plan.HasClockNumbers() {
		plan.ClockUnit = timeparse.UnitOf(f.smallNumbers(from[Clock]), true)
	}
	parser := timeparse.Parser{Format: f.TimeFormat}
	for row, first := range f.sample.Values(from[Time]) {
		cell := func(of Field) []byte { return f.sample.Values(from[of])[row] }
		var s timeparse.Stamp
		var fault post.Reason
		if plan.Has(Month) {
			s, fault = parser.Date(first, cell(Month), cell(Day))
		} else {
			s, fault = parser.Parse(first)
		}
		if fault == 0 {
			s, fault = plan.AddTimeOfDay(&parser, s, cell)
		}
		if fault == 0 {
			moments = append(moments, moment{row, s.AsWritten().Unix})
		}
	}
	return moments
}

// needsMoreRows reports whether the sample has too few different times to judge other columns by, as
// where a busy file is sorted by dates or hours.
func (f *finder) needsMoreRows() bool {
	const enough = 8
	if f.stuck {
		return false
	}
	times := map[int64]bool{}
	for _, m := range f.moments(f.taken()) {
		times[m.wall] = true
	}
	return len(times) > 0 && len(times) < enough || f.Has(Clock) && f.clockUnitOf(f.taken()) == timeparse.ShareOfDay
}

// taken returns the way in which the time is taken so far.
func (f *finder) taken() timing { return timing{column: [Lat]int(f.Column[:Lat])} }

// placeOf returns what tells a row's place from the others.
func (f *finder) placeOf(row int) (place uint64) {
	for _, column := range f.Column[Lat:Box] {
		if column != Absent {
			place = 31*place + scalar.HashName(f.sample.Values(column)[row])
		}
	}
	return place
}

// follows reports whether rows that share a key, as many do, also share their value in a column.
func (f *finder) follows(column int, moments []moment, key func(moment) uint64) bool {
	values, known := f.sample.Values(column), map[uint64][]byte{}
	for _, m := range moments {
		if value, seen := known[key(m)]; seen && !bytes.Equal(value, values[m.row]) {
			return false
		}
		known[key(m)] = values[m.row]
	}
	return 2*len(known) <= len(moments)
}

// followsPlace reports whether a column says something of the place, as a station's number does.
func (f *finder) followsPlace(column int, moments []moment) bool {
	return f.follows(column, moments, func(m moment) uint64 { return f.placeOf(m.row) })
}
