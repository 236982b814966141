package read

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/convert"
	"github.com/throng/throng/read/internal/scalar"
)

// checkFaults asks about input most of whose rows share a fault: the few that were read
// would pass for the whole. It judges all files together, and each large one alone.
func (r *reader) checkFaults() {
	const large = 100
	for _, file := range r.Files {
		if file.Rows >= large && r.checkShares(file) {
			return
		}
	}
	r.checkShares(r.Files...)
}

// checkShares reports whether it found something to ask.
func (r *reader) checkShares(files ...*File) (asked bool) {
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
				faulty += file.skipped[candidate]
				if worst == nil || file.skipped[candidate] > worst.skipped[reason] {
					worst, reason = file, candidate
				}
			}
		}
		if 2*faulty > rows {
			example := worst.first[reason]
			question := likelyCause(example, worst)
			question.Line, question.Cause = example.Line, fmt.Sprintf("%v; %d of %d rows are unusable like this one. %s", example, faulty, rows, question.Cause)
			r.ask(worst.Name, question)
			asked = true
		}
	}
	return asked
}

// likelyCause explains a fault that most rows have.
func likelyCause(example convert.Skip, file *File) advice.Note {
	lat, lon := cmp.Or(file.Columns["lat"], file.Columns["point"]), cmp.Or(file.Columns["lon"], file.Columns["point"])
	switch example.Reason {
	case post.Malformed:
		return advice.Notef("They do not have the cells that the header names; a cell that holds the separator must be in quotes")
	case post.NoTime, post.BadTime, post.StrayYear:
		taken := advice.Notef("The times were taken from %s", scalar.Quote(file.Columns["time"]))
		if file.leads.FullerTime != nil {
			return taken.With("to lose fewer, give", file.leads.FullerTime...)
		}
		return taken.With("choose another column or give their layout, with", advice.Time.Is(""), advice.TimeFormat.Is(""))
	case post.BadCount:
		return advice.Notef("A count is a whole number up to %d", MaxCount).With("choose another column, or give", advice.Count.Is(columns.None))
	case post.NoPlace, post.ZeroPlace:
		if file.leads.FullerPlace != nil {
			return advice.Notef("Other columns give the same places for more rows").With("give", file.leads.FullerPlace...)
		}
		return advice.Notef("That may be as it should be").With("to use the other rows, name the columns:", advice.Lat.Is(lat), advice.Lon.Is(lon))
	case post.BadPlace:
		return advice.Notef("Coordinates must be points in degrees, such as 40.7128 and -74.006").With("choose other columns with", advice.Lat.Is(""), advice.Lon.Is(""))
	}
	largest := 0.0
	for _, number := range strings.FieldsFunc(example.Value, func(r rune) bool { return !strings.ContainsRune("0123456789.", r) }) {
		value, _ := scalar.Number([]byte(number))
		largest = max(largest, value)
	}
	switch {
	case largest > 180:
		return advice.Notef("They look like projected metres or feet").With("name their system with", advice.CRS.Is(""))
	case lat == lon:
		return advice.Notef("Latitude and longitude look swapped")
	}
	return advice.Notef("Latitude and longitude look swapped").With("give", advice.Lat.Is(lon), advice.Lon.Is(lat))
}

// checkCounts asks about a table of readings whose numbers were not read: its rows alone say nothing.
func (r *reader) checkCounts() {
	at := slices.IndexFunc(r.Files, func(f *File) bool { return len(f.leads.Counts) > 0 })
	if at < 0 {
		return
	}
	p := r.Posts
	if columns.IsTable(func(yield func(uint64, int64) bool) {
		for _, file := range r.Files {
			for i := file.start; i < file.end && len(file.leads.Counts) > 0; i++ {
				if !yield(uint64(p.Lat[i])<<32|uint64(uint32(p.Lon[i])), p.Time[i]) {
					return
				}
			}
		}
	}) {
		counts := r.Files[at].leads.Counts
		r.ask(r.Files[at].Name, advice.Notef("the same places come at regular times, as in a table of counts, but no column is called \"count\"; it could be %s", scalar.QuoteAll(counts)).
			With("choose one, or \"none\" to count rows, as in", advice.Count.Is(counts[0])))
	}
}

func (r *reader) checkRows() error {
	switch {
	case slices.ContainsFunc(r.Files, func(f *File) bool { return f.Rows > 0 }):
		return nil
	case len(r.Files) == 1:
		return inFile(r.Files[0].Name, 0, ErrNoRows)
	}
	return fmt.Errorf("%w in any of the files", ErrNoRows)
}
