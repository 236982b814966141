package read

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/throng/throng/post"
)

// reader gathers the tables of one reading.
type reader struct {
	*Result
	meter meter
	*scratch
	tags, sources  vocabulary
	swapDays       []int16 // for each post, as in stamp; empty if all are 0
	passedOver     []string
	jsonSampleRows int
}

// scratch is the memory that one table after another is read in.
type scratch struct {
	workers []*worker
	parts   []*part
	head    []byte
}

// bodyScratch spares each small body the memory that it is read in, which costs as much as parsing it.
var bodyScratch = sync.Pool{New: func() any { return &scratch{head: make([]byte, 0, pieceBytes)} }}

func newReader(options Options) (*reader, error) {
	r := &reader{scratch: new(scratch), Result: newResult(new(post.Posts), options), jsonSampleRows: 1000}
	r.tags.normal = post.NormalTag
	r.sources.id(nil) // 0 is the source of posts that name none
	return r, options.Check()
}

// Files reads files and folders; "-" is standard input. The posts are in the order
// of their rows, and those with no offset still have the WallClock flag.
func Files(ctx context.Context, paths []string, options Options) (*Result, error) {
	r, err := newReader(options)
	if err != nil {
		return nil, err
	}
	inputs, err := r.listInputs(paths)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(inputs, func(in input) bool { return in.size == 0 }) {
		for _, in := range inputs {
			r.meter.total += in.size
		}
	}
	for _, in := range inputs {
		if err := r.readInput(ctx, in); err != nil {
			return nil, err
		}
	}
	if len(r.passedOver) > 0 {
		r.note("not read, as not data by their names: %s", quoteAll(r.passedOver))
	}
	if err := errors.Join(r.checkFaults(), ctx.Err()); err != nil {
		return nil, err
	}
	if err := r.settle(); err != nil {
		return nil, err
	}
	r.settleMidnights()
	r.dropRepeatedIDs(options.Columns.ID == "")
	r.dropOverlaps()
	return r.Result, r.finish()
}

// Body reads one batch of delimited text or JSON, such as the body of a request. It
// draws no conclusion from the batch as a whole: any share of its rows may be skipped,
// and it may be empty. The posts are as those of Files.
func Body(ctx context.Context, body io.Reader, options Options) (*Result, error) {
	r, err := newReader(options)
	if err != nil {
		return nil, err
	}
	r.scratch, r.jsonSampleRows = bodyScratch.Get().(*scratch), 32
	defer bodyScratch.Put(r.scratch)
	if err := r.readText(ctx, "the body", &stream{input: body, size: pieceBytes, ahead: r.head}); err != nil && !errors.Is(err, errEmpty) {
		return nil, err
	}
	if err := r.settle(); err != nil {
		return nil, err
	}
	r.dropRepeatedIDs(false)
	return r.Result, r.finish()
}

// settle decides what could not be decided row by row.
func (r *reader) settle() error {
	r.Posts.TagNames = r.tags.names
	if len(r.Posts.Source) > 0 {
		r.Posts.SourceNames = r.sources.names
	}
	if len(r.sources.names) > MaxSources+1 {
		if r.options.Columns.Source != "" {
			return fmt.Errorf("--source: the column has more than %d different values, the limit", MaxSources)
		}
		r.note("the column of sources has more than %d different values, so it names no feeds and is not used", MaxSources)
		r.Posts.Source, r.Posts.SourceNames = nil, nil
	}
	return r.settleDates()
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
