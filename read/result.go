package read

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/convert"
	"github.com/throng/throng/read/internal/timeparse"
)

// Result is the posts that were read, with an account of every row.
type Result struct {
	Posts *post.Posts
	// Sieve is over Posts. Whoever drops more rows through it passes it to Account.
	Sieve *post.Sieve

	Rows    int
	Skipped map[string]int
	// First holds the first row that was skipped for each reason.
	First map[string]Skip
	Files []*File
	Notes []advice.Note

	options *Options
	marks   []convert.LineMark
	raws    []rawRows
}

// File describes a table that was read: a file, a member of an archive, or a sheet.
type File struct {
	Name   string `json:"name"`
	Format string `json:"format"`
	Rows   int    `json:"rows"`
	// Columns names the column that was taken for each of "time", "lat", "user" and so on.
	Columns    map[string]string `json:"columns"`
	TimeLayout string            `json:"time_layout"`

	header         []string
	split          func(raw []byte) []string
	start, end     int // its posts, before any are dropped
	sparse, binary bool
	wide           bool              // a line has many rows
	keys           []columns.Heading // of a list of stations
	unknown        convert.FirstNames
	format         timeparse.Format
	leads          columns.Leads
	offsets        int
	seen           timeparse.Evidence
	skipped        [post.Reasons]int
	first          [post.Reasons]convert.Skip
}

// Skip is a row that did not become a post.
type Skip struct {
	File   string
	Line   int // in Parquet, the number of the row
	Reason string
	Row    string // as it was written; given only to Options.OnSkip
}

func newResult(posts *post.Posts, options Options) *Result {
	return &Result{Posts: posts, Sieve: &post.Sieve{Posts: posts}, Skipped: map[string]int{}, First: map[string]Skip{}, options: &options}
}

func (r *Result) note(notes ...advice.Note) {
	for _, note := range notes {
		if !slices.ContainsFunc(r.Notes, func(known advice.Note) bool { return known.Cause == note.Cause }) {
			r.Notes = append(r.Notes, note)
		}
	}
}

// record tells of one skipped row. It does not count it.
func (r *Result) record(file *File, s convert.Skip) error {
	told := Skip{File: file.Name, Line: s.Line, Reason: s.Reason.String()}
	if file.first[s.Reason].Reason == 0 {
		file.first[s.Reason] = s
	}
	if _, known := r.First[told.Reason]; !known {
		r.First[told.Reason] = told
	}
	if r.options.OnSkip != nil {
		told.Row = s.Raw
		if err := r.options.OnSkip(told); err != nil {
			return err
		}
	}
	if r.options.Strict && s.Reason.Faulty() {
		return &FileError{file.Name, s.Line, fmt.Errorf("%v, and the reading is strict", s)}
	}
	return nil
}

func (r *Result) finish() error {
	if r.options.Load&LoadIDs == 0 {
		r.Posts.ID = nil
	}
	for _, file := range r.Files {
		r.Rows += file.Rows
		for reason, count := range file.skipped {
			if count > 0 {
				r.Skipped[post.Reason(reason).String()] += count
			}
		}
	}
	return r.Account(r.Sieve)
}

// Account counts the rows that have been dropped through the sieves since they were last accounted for.
func (r *Result) Account(sieves ...*post.Sieve) error {
	type dropped struct {
		row    int32
		reason post.Reason
	}
	var told []dropped
	for _, sieve := range sieves {
		for _, drop := range sieve.Dropped {
			r.Skipped[drop.Reason.String()] += len(drop.Rows)
			rows := drop.Rows
			if r.options.OnSkip == nil {
				rows = []int32{slices.Min(rows)}
			}
			for _, row := range rows {
				told = append(told, dropped{row, drop.Reason})
			}
		}
		sieve.Dropped = nil
	}
	slices.SortFunc(told, func(a, b dropped) int { return cmp.Compare(a.row, b.row) })
	for _, d := range told {
		s := convert.Skip{Reason: d.reason, Line: r.lineOf(d.row)}
		if r.raws != nil {
			s.Raw = string(r.rawOf(d.row))
		}
		if err := r.record(r.Files[r.fileOf(d.row)], s); err != nil {
			return err
		}
	}
	return nil
}

// NothingLeft returns the error for input of which every row was skipped.
func (r *Result) NothingLeft() error {
	if r.Rows == 0 {
		return ErrNoRows
	}
	first := r.First[words.Commonest(r.Skipped)[0]]
	return fmt.Errorf("no usable row among %d: %s; see %s, line %d", r.Rows, words.Tally(r.Skipped), first.File, first.Line)
}

func (r *Result) fileOf(origin int32) int {
	return sort.Search(len(r.Files), func(i int) bool { return r.Files[i].end > int(origin) })
}

func (r *Result) lineOf(origin int32) int {
	mark := r.marks[sort.Search(len(r.marks), func(i int) bool { return r.marks[i].Row > origin })-1]
	if r.Files[r.fileOf(origin)].wide {
		return int(mark.Line)
	}
	return int(mark.Line) + int(origin-mark.Row)
}

// rawRows is the text of some rows, from the one with a number on.
type rawRows struct {
	first int32
	post.Lists[byte]
}

func (r *Result) rawOf(origin int32) []byte {
	rows := r.raws[sort.Search(len(r.raws), func(i int) bool { return r.raws[i].first > origin })-1]
	return rows.At(int(origin - rows.first))
}

// Original returns the columns of all the files, each name once, and the way to get the cells of a
// row in that order from its number in [post.Posts.Row]. A JSON record is one cell. It needs [LoadRows].
func (r *Result) Original() (header []string, cells func(row int32) []string) {
	positions := make([][]int, len(r.Files))
	for i, file := range r.Files {
		for _, name := range file.header {
			at := 0
			for at < len(header) && (header[at] != name || slices.Contains(positions[i], at)) {
				at++
			}
			if at == len(header) {
				header = append(header, name)
			}
			positions[i] = append(positions[i], at)
		}
	}
	return header, func(row int32) []string {
		file, all := r.fileOf(row), make([]string, len(header))
		for column, cell := range r.Files[file].split(r.rawOf(row)) {
			all[positions[file][column]] = cell
		}
		return all
	}
}
