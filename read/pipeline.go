package read

import (
	"context"
	"sync"

	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/progress"
	"github.com/throng/throng/read/internal/convert"
	"github.com/throng/throng/read/internal/stations"
	"github.com/throng/throng/read/internal/table"
)

// piece is a piece of a table, on its way from a converter to the result.
type piece struct {
	convert.Part
	lines, invalidLine int
	progress           int64 // how much of all the input had been taken with it
	err                error
}

// pipeline reads one table on all cores, and commits its pieces in order.
type pipeline struct {
	*reader
	table *table.Table
	job   convert.Job
	file  *File
	room  chan struct{} // bounds how far the reading runs ahead of a slow piece

	taking sync.Mutex
	taken  int
	ended  bool

	handing   sync.Mutex // guards these, and the reader's spare pieces
	waiting   map[int]*piece
	committed int

	lines int
}

// piecesAhead is how many small pieces each worker may convert while another waits for fresh memory to commit its own.
const piecesAhead = 16

// readTable adds a table's rows to the result.
func (r *reader) readTable(ctx context.Context, name string, t *table.Table) error {
	if t.Plan.Dated && r.trustIn(name) == stations.Nearby {
		return table.Errorf(ErrFormat, "it holds posts, and no stations")
	}
	if t.Plan.ByValues && r.mayWait {
		return errWait
	}
	file := &File{Name: name, Format: t.Format, Columns: t.Plan.Chosen, start: r.Posts.Len(), sparse: t.Sparse, binary: t.Binary, format: t.Plan.TimeFormat}
	file.header, file.split, file.keys = t.Header, t.Split, t.Plan.Keys
	file.sparse = file.sparse || t.Plan.IsList
	if t.Plan.Wide != nil {
		long, _ := t.Plan.Long()
		file.header, file.split, file.wide = long.LongHeader(), table.SplitCells, true
	}
	file.leads = t.Plan.Leads
	r.Files = append(r.Files, file)
	r.note(t.Plan.Notes...)
	r.ask(name, t.Plan.Questions...)
	workers := parallel.Workers()
	if t.OnePiece {
		workers = 1
	}
	for len(r.converters) < workers {
		r.converters = append(r.converters, new(convert.Converter))
	}
	ahead := piecesAhead
	if t.LargePieces {
		ahead = 2
	}
	load := r.options.Load
	p := &pipeline{
		reader: r, table: t, file: file, room: make(chan struct{}, ahead*workers), waiting: map[int]*piece{}, lines: t.LinesBefore,
		job: convert.Job{
			Plan: t.Plan, Tags: &r.tags, Sources: &r.sources, Venues: &r.venues, WithRaw: r.request.KeepRaw, WithVenues: load&LoadVenues != 0,
			WithTags: load&LoadTags != 0, WithText: load&(LoadText|LoadWords) != 0, WithoutHashtags: load&LoadText == 0, WithUntaggedText: load&LoadUntaggedText != 0,
		},
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var group sync.WaitGroup
	for _, c := range r.converters[1:workers] {
		group.Go(func() { p.run(ctx, cancel, c) })
	}
	p.run(ctx, cancel, r.converters[0])
	group.Wait()
	file.end = r.Posts.Len()
	r.note(t.Notes...)
	if t.Plan.Key != nil {
		r.noteStations(file, t.Plan.Key)
	}
	return context.Cause(ctx)
}

func (p *pipeline) run(ctx context.Context, fail func(error), c *convert.Converter) {
	for ctx.Err() == nil {
		select {
		case p.room <- struct{}{}:
		case <-ctx.Done():
			return
		}
		next := p.spare()
		work, number := p.take(&c.Worker, next)
		if work == nil {
			p.release(next)
			return
		}
		next.err = c.Convert(ctx, p.job, &next.Part, work)
		next.lines, next.invalidLine = c.Lines, c.InvalidLine
		if err := p.deliver(number, next); err != nil {
			fail(err)
		}
	}
}

// spare returns the piece that was last in use, since it is the likeliest to be in the processor's cache.
func (p *pipeline) spare() (next *piece) {
	p.handing.Lock()
	defer p.handing.Unlock()
	last := len(p.pieces) - 1
	if last < 0 {
		return new(piece)
	}
	next, p.pieces = p.pieces[last], p.pieces[:last]
	return next
}

func (p *pipeline) release(done *piece) {
	p.handing.Lock()
	defer p.handing.Unlock()
	p.pieces = append(p.pieces, done)
	<-p.room
}

func (p *pipeline) take(w *table.Worker, next *piece) (work func() error, number int) {
	p.taking.Lock()
	defer p.taking.Unlock()
	if p.ended {
		return nil, 0
	}
	work, err := p.table.Next(w)
	p.ended = work == nil
	if err != nil {
		work = func() error { return err } // it waits its turn, to be told its line
	}
	next.progress = p.meter.done()
	p.taken++
	return work, p.taken - 1
}

// deliver hands in a piece, and commits all those whose turn has come, unless another worker is doing that.
func (p *pipeline) deliver(number int, done *piece) error {
	p.handing.Lock()
	defer p.handing.Unlock()
	p.waiting[number] = done
	for next := p.waiting[p.committed]; next != nil; next = p.waiting[p.committed] {
		delete(p.waiting, p.committed) // so no other worker finds one whose turn it is
		p.handing.Unlock()
		err := p.commit(next)
		p.release(next)
		p.handing.Lock()
		if err != nil {
			return err
		}
		p.committed++
	}
	return nil
}

func (p *pipeline) commit(piece *piece) error {
	for _, s := range piece.Skips {
		s.Line += p.lines + 1
		if err := p.record(p.file, s); err != nil {
			return err
		}
	}
	if piece.err != nil {
		return inFile(p.file.Name, p.lines, piece.err)
	}
	if piece.invalidLine > 0 {
		p.ask(p.file.Name, table.NotUTF8(p.lines+piece.invalidLine))
	}
	p.file.seen.Add(piece.Seen)
	p.file.Rows += piece.Len()
	if p.listing && p.file.Rows > MaxStations {
		return inFile(p.file.Name, 0, table.Errorf(ErrLimit, "it lists more than %d stations, the limit", MaxStations))
	}
	p.file.offsets += piece.Offsets
	for _, name := range piece.Unknown {
		p.file.unknown.Add([]byte(name))
	}
	for reason, count := range piece.Skipped {
		p.file.skipped[reason] += count
		p.file.Rows += count
	}
	for _, mark := range piece.Marks {
		p.marks = append(p.marks, convert.LineMark{Row: mark.Row + int32(p.Posts.Len()), Line: mark.Line + uint32(p.lines+1)})
	}
	p.lines += piece.lines
	if len(piece.Raws.Starts) > 0 {
		p.raws = append(p.raws, rawRows{int32(p.Posts.Len()), piece.Raws})
	}
	progress.Func(p.options.Progress).Report("Reading", piece.progress, p.meter.total)
	return p.appendPart(piece)
}
