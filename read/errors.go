package read

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/table"
)

// The kinds of failure, for [errors.Is]. Input that options could settle gives [advice.Questions] instead.
var (
	ErrEmpty   = table.ErrEmpty
	ErrNoRows  = table.ErrNoRows
	ErrDamaged = table.ErrDamaged
	ErrLimit   = table.ErrLimit
	ErrFormat  = table.ErrFormat
)

// FileError says where a reading failed.
type FileError struct {
	File string
	Line int // from 1, or 0 if the fault is the whole file's; in Parquet, the row
	Err  error
}

func (e *FileError) Error() string {
	return advice.Note{File: e.File, Line: e.Line, Cause: e.Err.Error()}.Phrase(nil)
}

func (e *FileError) Unwrap() error { return e.Err }

// inFile says where an error was met. Lines of pieces are counted after so many others.
func inFile(name string, linesBefore int, err error) error {
	var questions advice.Questions
	var at *table.LineError
	switch {
	case err == nil || errors.As(err, new(*FileError)):
		return err
	case errors.As(err, &questions):
		for i := range questions {
			questions[i].File = cmp.Or(questions[i].File, name)
		}
		return err
	case errors.As(err, &at):
		return &FileError{name, linesBefore + at.Line + 1, at.Err}
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = table.ErrTruncated
	}
	return &FileError{File: name, Err: err}
}

// lacksOnlyPlaces reports whether an error is that of a table with times, which a list of stations might place.
func lacksOnlyPlaces(err error) bool {
	var questions advice.Questions
	return errors.As(err, &questions) && slices.ContainsFunc(questions, func(q advice.Note) bool { return q.Or == &columns.OrStations })
}

// holdsNoPosts reports whether an error shows a file to be something else than a table of posts.
func holdsNoPosts(err error) bool {
	var missing *columns.MissingError
	return errors.As(err, &missing) && missing.NoPosts || errors.Is(err, ErrEmpty) || errors.Is(err, ErrFormat)
}
