package read

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/post"
)

// checkFaults refuses input most of whose rows share a fault: the few that were read
// would pass for the whole. It judges all files together, and each large one alone.
func (r *reader) checkFaults() error {
	const large = 100
	for _, file := range r.Files {
		if file.Rows >= large {
			if err := r.checkShare(file); err != nil {
				return err
			}
		}
	}
	if err := r.checkShare(r.Files...); err != nil {
		return err
	}
	if !slices.ContainsFunc(r.Files, func(f *File) bool { return f.Rows > 0 }) {
		if len(r.Files) == 1 {
			return inFile(r.Files[0].Name, errNoRows)
		}
		return errors.New("there are no rows in any of the files")
	}
	return nil
}

func (r *reader) checkShare(files ...*File) error {
	placeFaults := []post.Reason{post.PlaceOutOfRange, post.BadPlace, post.ZeroPlace, post.NoPlace}
	if r.options.Columns.Lat != "" && r.options.Columns.Lon != "" || slices.ContainsFunc(files, func(f *File) bool { return f.sparse }) {
		placeFaults = placeFaults[:2]
	}
	for _, reasons := range [][]post.Reason{{post.Malformed}, {post.BadTime, post.StrayYear, post.NoTime}, placeFaults, {post.BadCount}} {
		var worst *File
		var reason post.Reason
		rows, faulty := 0, 0
		for _, file := range files {
			rows += file.Rows - file.skipped[post.NotMatched]
			for _, candidate := range reasons {
				if faulty += file.skipped[candidate]; worst == nil || file.skipped[candidate] > worst.skipped[reason] {
					worst, reason = file, candidate
				}
			}
		}
		if 2*faulty > rows {
			example := worst.first[reason]
			return worst.errorAt(example.line, fmt.Errorf("%s; %d of %d rows are unusable like this one. %s",
				example.describe(), faulty, rows, advice(example, worst)))
		}
	}
	return nil
}

// advice names the likely cause of a fault that most rows have.
func advice(example skip, file *File) string {
	switch example.reason {
	case post.Malformed:
		return "They do not have the cells that the header names; a cell that holds the separator must be in quotes"
	case post.NoTime, post.BadTime, post.StrayYear:
		return fmt.Sprintf("The times were taken from %s; choose another column with --time, or give their layout with --time-format", quote(file.Columns["time"]))
	case post.BadCount:
		return fmt.Sprintf("A count is a whole number up to %d; choose another column with --count, or --count none", MaxCount)
	case post.NoPlace, post.ZeroPlace:
		return "If that is as it should be, name the columns with --lat and --lon, and the other rows will be used"
	case post.BadPlace:
		return "Coordinates must be points in degrees, such as 40.7128 and -74.006; choose other columns with --lat and --lon"
	}
	largest := 0.0
	for _, number := range strings.FieldsFunc(example.value, func(r rune) bool { return !strings.ContainsRune("0123456789.", r) }) {
		value, _ := parseNumber([]byte(number))
		largest = math.Max(largest, value)
	}
	if largest <= 180 {
		return "Latitude and longitude look swapped; name the right columns with --lat and --lon"
	}
	return "They look like projected metres or feet; convert them to WGS 84 degrees, as with GDAL's ogr2ogr -s_srs EPSG:CODE -t_srs EPSG:4326"
}

// settleDates decides between day-first and month-first for each file: by its own
// dates if any of them tells, and otherwise by those of the other files.
func (r *reader) settleDates() error {
	var all timeEvidence
	for _, file := range r.Files {
		all.add(file.seen)
	}
	if all.unknownZone {
		r.note("some times end in a name such as CST, which several zones share, and were taken as having no offset")
	}
	for _, file := range r.Files {
		order, err := file.seen.order(all)
		if err != nil {
			return inFile(file.Name, err)
		}
		if other := layoutDayFirst + layoutMonthFirst - order; file.seen.counts[other] > 0 {
			r.note("%s is %s, but %d of its dates can only be %s and were read so", file.Name, order, file.seen.counts[other], other)
		}
		if order == layoutDayFirst && len(r.swapDays) > 0 {
			for i := file.start; i < file.end; i++ {
				r.Posts.Time[i] += int64(r.swapDays[i]) * clock.SecondsPerDay
			}
		}
		file.TimeLayout = file.seen.describe(order, r.options.TimeFormat)
	}
	r.swapDays = nil
	return nil
}

// order returns layoutDayFirst or layoutMonthFirst.
func (e timeEvidence) order(all timeEvidence) (layout, error) {
	const clearMajority = 100
	dayFirst, monthFirst := e.counts[layoutDayFirst], e.counts[layoutMonthFirst]
	if dayFirst+monthFirst == 0 && e.undecided {
		dayFirst, monthFirst = all.counts[layoutDayFirst], all.counts[layoutMonthFirst]
	}
	switch {
	case monthFirst == 0 && e.shortLasts>>32 == 0 && bits.OnesCount64(e.shortLasts) > bits.OnesCount64(e.shortFirsts)+1:
		return 0, errors.New("in dates such as 16/01/23 the year could be first or last; give --time-format year-first, day-first or month-first")
	case monthFirst > clearMajority*dayFirst:
		return layoutMonthFirst, nil
	case dayFirst > clearMajority*monthFirst, dayFirst+monthFirst == 0 && !e.undecided:
		return layoutDayFirst, nil
	case dayFirst > 0:
		return 0, fmt.Errorf("%d dates have the day first and %d the month; give --time-format day-first or month-first", dayFirst, monthFirst)
	}
	return 0, errors.New("in every date the day and the month could be each other; give --time-format day-first or month-first")
}

func (e timeEvidence) describe(order layout, given string) string {
	e.counts[order], e.counts[layoutEitherFirst] = e.counts[order]+e.counts[layoutEitherFirst], 0
	var names []string
	for l, count := range e.counts {
		if count > 0 && layout(l) == layoutPattern && given != "" {
			names = append(names, given)
		} else if count > 0 {
			names = append(names, layout(l).String())
		}
	}
	return strings.Join(names, ", ")
}

// settleMidnights tells dates from times at midnight, which programs write as each other.
func (r *reader) settleMidnights() {
	const rarelyMidnight = 20 // times to the hour are at midnight once in 24
	p := r.Posts
	if p.Len() == 0 {
		return
	}
	notMidnight := func(unix int64) bool { return unix%clock.SecondsPerDay != 0 }
	if !slices.ContainsFunc(p.Time, notMidnight) && slices.Min(p.Time) < slices.Max(p.Time) {
		p.Mark(post.WallClock | post.DateOnly)
	}
	dates := 0
	for _, flags := range p.Flags {
		if flags&post.DateOnly != 0 {
			dates++
		}
	}
	switch {
	case dates == 0:
	case dates == p.Len():
		r.note("the dates have no time of day, so events are found by whole days")
	case dates*rarelyMidnight <= p.Len() && !hasTimedMidnight(p):
		for i := range p.Flags {
			p.Flags[i] &^= post.DateOnly
		}
	default:
		r.note("%d of %d dates have no time of day, and stand at the start of their day", dates, p.Len())
	}
}

func hasTimedMidnight(p *post.Posts) bool {
	for i, flags := range p.Flags {
		if flags&post.DateOnly == 0 && (flags&post.WallClock == 0 || p.Time[i]%clock.SecondsPerDay == 0) {
			return true
		}
	}
	return false
}
