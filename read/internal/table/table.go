// Package table is what every format has in common: it opens a source as a table, whose pieces
// several workers turn into batches of cells.
package table

import (
	"bytes"
	"io"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/columns"
)

// Source is a file, or what has been unpacked from one.
type Source struct {
	Name string
	*Stream
	// Whole is nil if the source can only be read in order. See [Source.Hold].
	Whole *io.SectionReader
	// Unpacked counts what comes out of compression against the limit.
	Unpacked func(io.Reader) *Stream
}

// Hold makes the source readable in any order.
func (s *Source) Hold() error {
	if s.Whole != nil {
		return nil
	}
	data, err := io.ReadAll(io.LimitReader(s.Stream, MaxHeldBytes+1))
	switch {
	case err != nil:
		return s.Failure()
	case len(data) > MaxHeldBytes:
		return Errorf(ErrLimit, "a zip or Parquet file of more than %d GiB must be a file of its own", MaxHeldBytes>>30)
	}
	s.Whole = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	return nil
}

// Request is what the reader asks of a format.
type Request struct {
	columns.Choices
	// KeepRaw says that each row must come with its text.
	KeepRaw bool
}

// Table is a file, or a member or a sheet of one, that is ready to be read.
type Table struct {
	Format string
	Plan   *columns.Plan
	// Header names all the columns, and Split parts the text of a row into them.
	Header []string
	Split  func(raw []byte) []string
	// LinesBefore is how many lines come before the first piece.
	LinesBefore int
	// Next takes the next piece of the table, and returns the work of passing it through
	// the worker's batch, or nil at the end. Calls of Next never overlap; the work does.
	Next func(w *Worker) (work func() error, err error)
	// Share, if not nil, returns how much of the file has been taken, where bytes do not tell.
	Share func() float64
	// Notes may grow while the table is read.
	Notes []advice.Note
	// Sparse says that rows with no coordinates are the rule in this format.
	Sparse bool
	// OnePiece says that the table is not worth a second worker.
	OnePiece bool
	// LargePieces says that few should be held at once.
	LargePieces bool
	// Binary says that no character set applies.
	Binary bool
}

// Worker is the scratch space of one goroutine.
type Worker struct {
	Batch
	// Flush turns the batch into posts, and empties it.
	Flush  func() error
	Buffer []byte
	// Lines is how many the piece has, and InvalidLine the first that is not UTF-8, if any.
	Lines, InvalidLine int

	scratch any
}

// Scratch returns the memory that a format keeps with a worker from one piece to the next.
func Scratch[T any](w *Worker) *T {
	if _, ok := w.scratch.(*T); !ok {
		w.scratch = new(T)
	}
	return w.scratch.(*T)
}
