package read

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/valyala/fastjson"

	"github.com/throng/throng/internal/parallel"
)

// table is a file, or a member or a sheet of one, that is ready to be read.
type table struct {
	format string
	plan   *plan
	// columns names the column in each part, whether it is loaded or not.
	columns map[string]string
	// linesBefore is how many lines come before the first piece.
	linesBefore int
	// next takes the next piece of the table, and returns the work of turning it into
	// the worker's part, or nil at the end. Calls of next never overlap; the work does.
	next func(w *worker) (work func() error, err error)
	// sparse says that rows with no coordinates are the rule in this format.
	sparse bool
	small  bool // it is one piece, not worth a second worker
}

// worker is the scratch space of one goroutine.
type worker struct {
	converter
	buffer []byte
	spans  []span
	hashes []uint64
	flat   flatScanner
	json   fastjson.Parser
}

// lineError is an error on a line of a piece, counted from 0.
type lineError struct {
	line int
	err  error
}

func (e *lineError) Error() string { return e.err.Error() }

// pipeline reads one table on all cores, and commits its parts in order.
type pipeline struct {
	*reader
	table *table
	file  *File
	idle  chan *part // bounds how far the reading runs ahead of a slow piece

	taking sync.Mutex
	taken  int
	ended  bool

	committing sync.Mutex
	committed  int
	waiting    map[int]*part
	lines      int
	failed     bool
}

// readTable adds a table's rows to the result.
func (r *reader) readTable(ctx context.Context, name string, t *table) error {
	file := &File{Name: name, Format: t.format, Columns: t.columns, start: r.Posts.Len(), sparse: t.sparse}
	r.Files = append(r.Files, file)
	for _, note := range t.plan.notes {
		r.note("%s", note)
	}
	workers := parallel.Workers()
	if t.small {
		workers = 1
	}
	for len(r.workers) < workers {
		r.workers = append(r.workers, new(worker))
		r.parts = append(r.parts, new(part), new(part))
	}
	p := &pipeline{reader: r, table: t, file: file, idle: make(chan *part, 2*workers), waiting: map[int]*part{}, lines: t.linesBefore}
	for _, part := range r.parts[:2*workers] {
		p.idle <- part
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var group sync.WaitGroup
	for _, w := range r.workers[1:workers] {
		group.Go(func() { p.run(ctx, cancel, w) })
	}
	p.run(ctx, cancel, r.workers[0])
	group.Wait()
	file.end = r.Posts.Len()
	return context.Cause(ctx)
}

func (p *pipeline) run(ctx context.Context, fail func(error), w *worker) {
	w.plan, w.load, w.keepRaw = p.table.plan, p.options.Load, p.options.OnSkip != nil
	w.tags.use(&p.tags)
	w.sources.use(&p.sources)
	for ctx.Err() == nil {
		select {
		case w.part = <-p.idle:
		case <-ctx.Done():
			return
		}
		w.part.reset()
		w.parser = timeParser{format: w.plan.format, epochDays: w.plan.epochDays}
		work, number := p.take(w)
		if work == nil {
			p.idle <- w.part
			return
		}
		w.part.err = work()
		w.part.seen = w.parser.seen
		if err := p.deliver(number, w.part); err != nil {
			fail(err)
		}
	}
}

func (p *pipeline) take(w *worker) (work func() error, number int) {
	p.taking.Lock()
	defer p.taking.Unlock()
	if p.ended {
		return nil, 0
	}
	work, err := p.table.next(w)
	if p.ended = work == nil; err != nil {
		work = func() error { return err } // it waits its turn, to be told its line
	}
	w.part.progress = p.meter.done()
	p.taken++
	return work, p.taken - 1
}

// deliver hands in a part, and commits all those whose turn has come.
func (p *pipeline) deliver(number int, done *part) error {
	p.committing.Lock()
	defer p.committing.Unlock()
	p.waiting[number] = done
	for next := p.waiting[p.committed]; next != nil && !p.failed; next = p.waiting[p.committed] {
		delete(p.waiting, p.committed)
		if err := p.commit(next); err != nil {
			p.failed = true
			return err
		}
		p.committed++
		p.idle <- next
	}
	return nil
}

func (p *pipeline) commit(part *part) error {
	firstLine := p.lines + 1
	for _, s := range part.skips {
		s.line += firstLine
		if err := p.record(p.file, s); err != nil {
			return err
		}
	}
	if part.err != nil {
		var at *lineError
		if errors.As(part.err, &at) {
			return p.file.errorAt(firstLine+at.line, at.err)
		}
		return fmt.Errorf("%s: %w", p.file.Name, part.err)
	}
	p.lines += part.lines
	p.file.seen.add(part.seen)
	p.file.Rows += part.Len()
	for reason, count := range part.skipped {
		p.file.skipped[reason] += count
		p.file.Rows += count
	}
	for _, mark := range part.marks {
		p.marks = append(p.marks, lineMark{row: mark.row + int32(p.Posts.Len()), line: mark.line + uint32(firstLine)})
	}
	p.raws = append(p.raws, part.raws...)
	p.options.Progress.Report("Reading", part.progress, p.meter.total)
	return p.appendPart(part)
}
