// Package read turns files and streams into posts, and accounts for every row.
//
// It finds the format from the first bytes, and the columns from their names and values. Where the
// input could be read in two ways, it fails with [advice.Questions], which hold all that is open.
package read

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"golang.org/x/text/encoding"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/convert"
	"github.com/throng/throng/read/internal/repeats"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/table"
)

// reader gathers the tables of one reading.
type reader struct {
	*Result
	*scratch
	request               table.Request
	charset               encoding.Encoding
	meter                 meter
	tags, sources, venues convert.Vocabulary
	// For each post, as in a [convert.Part]; empty if no post has one.
	swaps, clockNumbers []int32
	enclosures          []uint64

	questions  advice.Questions
	passedOver []string
	// unplaced says that one of those has times.
	unplaced bool
	stationSearch
}

// scratch is the memory that one table after another is read in.
type scratch struct {
	converters []*convert.Converter
	pieces     []*piece
	head       []byte
}

// spareScratch spares each small body the memory that it is read in, which costs as much as parsing it.
var spareScratch = sync.Pool{New: func() any { return new(scratch) }}

func newReader(options Options) (r *reader, err error) {
	r = &reader{Result: newResult(new(post.Posts), options), scratch: new(scratch)}
	r.tags.Normal = post.NormalTag
	r.sources.ID(nil) // 0 is the source of posts that name none
	r.venues.ID(nil)
	r.request, r.charset, err = options.parse()
	return r, err
}

// Files reads files and folders; "-" is standard input. The posts are in the order
// of their rows, and those with no offset still have the WallClock flag.
func Files(ctx context.Context, paths []string, options Options) (*Result, error) {
	r, err := newReader(options)
	if err != nil {
		return nil, err
	}
	if err := r.prepareStations(ctx); err != nil {
		return nil, err
	}
	if err := r.readPaths(ctx, paths); err != nil {
		return nil, err
	}
	return r.conclude(ctx)
}

// From is [Files] for one file's bytes, in any of the formats. Its name is used only in messages.
func From(ctx context.Context, name string, input io.Reader, options Options) (*Result, error) {
	r, err := newReader(options)
	if err != nil {
		return nil, err
	}
	if err := r.prepareStations(ctx); err != nil {
		return nil, err
	}
	if err := r.readPipe(ctx, name, input); err != nil {
		return nil, err
	}
	return r.conclude(ctx)
}

// Batch reads one of many small bodies of delimited text or JSON, such as a request's. It
// draws no conclusion from the batch as a whole: any share of its rows may be skipped,
// it may be empty, and no repeat is dropped. The posts are otherwise as those of [Files].
func Batch(ctx context.Context, body io.Reader, options Options) (*Result, error) {
	r, err := newReader(options)
	if err != nil {
		return nil, err
	}
	r.scratch, r.request.Small = spareScratch.Get().(*scratch), true
	defer spareScratch.Put(r.scratch)
	if err := r.readText(ctx, r.newSource("the body", body)); err != nil && !errors.Is(err, ErrEmpty) {
		return nil, err
	}
	r.settle()
	if len(r.questions) > 0 {
		return nil, r.questions
	}
	return r.Result, r.finish()
}

// conclude draws the conclusions that need all the rows.
func (r *reader) conclude(ctx context.Context) (*Result, error) {
	if unread := slices.DeleteFunc(r.passedOver, func(name string) bool { return r.used[name] }); len(unread) > 0 {
		note := advice.Notef("not read, since they hold no posts: %s", scalar.QuoteAll(unread))
		if r.unplaced {
			note.Or = &columns.OrStations
		}
		r.note(note)
	}
	r.checkFaults()
	r.settle()
	if len(r.questions) > 0 {
		return nil, r.questions
	}
	if err := cmp.Or(ctx.Err(), r.checkRows(), r.checkDates()); err != nil {
		return nil, err
	}
	r.settleMidnights()
	r.noteUndercounted()
	r.noteIdleOptions()
	r.note(repeats.DropByID(r.Sieve, r.options.Columns.ID == "")...)
	files := make([]repeats.File, len(r.Files))
	for i, file := range r.Files {
		files[i] = repeats.File{Name: file.Name, End: file.end}
	}
	r.note(repeats.DropOverlaps(r.Sieve, files)...)
	return r.Result, r.finish()
}

// ask keeps the questions that no other file has raised.
func (r *reader) ask(file string, questions ...advice.Note) {
	for _, question := range questions {
		question.File = file
		if !slices.ContainsFunc(r.questions, func(asked advice.Note) bool { return asked.Cause == question.Cause }) {
			r.questions = append(r.questions, question)
		}
	}
}

// settle decides what could not be decided row by row.
func (r *reader) settle() {
	r.Posts.TagNames = r.tags.Names
	if len(r.Posts.Source) > 0 {
		r.Posts.SourceNames = r.sources.Names
	}
	if len(r.Posts.Venue) > 0 {
		r.Posts.VenueNames = r.venues.Names
	}
	switch tooMany := len(r.sources.Names) > MaxSources+1; {
	case tooMany && r.options.Columns.Source != "":
		r.ask("", advice.Notef("the column of sources has more than %d different values, the limit", MaxSources).With("name another, or give", advice.Source.Is(columns.None)))
	case tooMany:
		r.note(advice.Notef("the column of sources has more than %d different values, so it names no feeds and is not used", MaxSources))
		r.Posts.Source, r.Posts.SourceNames = nil, nil
	}
	r.settleDates()
	misfits := r.settleClocks()
	r.checkCounts()
	if corners := markCorners(r.Posts, r.enclosures); corners > 0 {
		r.note(advice.Notef("%d posts name only a town or district, and were put on its corner by the scraper, so they count citywide", corners))
	}
	r.Sieve.Drop(post.BadTime, misfits)
}

func (r *reader) noteUndercounted() {
	marked := 0
	for _, flags := range r.Posts.Flags {
		if flags&post.Undercounted != 0 {
			marked++
		}
	}
	if marked > 0 {
		r.note(advice.Notef("no lull is reported for the quarter hours of rows that are marked as undercounted, as after a late poll: %d", marked))
	}
}

// noteIdleOptions tells of options that changed nothing.
func (r *reader) noteIdleOptions() {
	all := func(test func(*File) bool) bool {
		return !slices.ContainsFunc(r.Files, func(f *File) bool { return !test(f) })
	}
	idle := func(setting advice.Setting, given bool, cause string) {
		if given {
			r.note(advice.Notef("%s", cause).With("that leaves no effect for", setting))
		}
	}
	o := r.options
	idle(advice.Encoding.Is(o.Encoding), o.Encoding != "" && all(func(f *File) bool { return f.binary }), "the files state their own character set")
	idle(advice.TimeFormat.Is(o.TimeFormat), o.TimeFormat != "" && all(func(f *File) bool { return !f.seen.Parsed() }), "the times are not stored as one text or number")
	idle(advice.Stations.Is(o.Stations), o.Stations != "" && len(r.used) == 0, "the rows have coordinates of their own")
	idle(advice.IgnoreOffsets.Is("true"), o.IgnoreOffsets && all(func(f *File) bool { return f.offsets == 0 }), "no time has an offset")
}
