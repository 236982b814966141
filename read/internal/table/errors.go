package table

import (
	"bytes"
	"errors"
	"fmt"
)

// Limits on input, each far above what real files need.
const (
	MaxRowBytes = 16 << 20
	MaxColumns  = 16384
	// MaxExpansion is how many times its own size compressed input may grow to, past freeExpansion bytes.
	MaxExpansion  = 200
	freeExpansion = 64 << 20
	MaxHeldBytes  = 2 << 30
)

// The kinds of failure that any format may meet.
var (
	ErrEmpty   = errors.New("the file is empty")
	ErrNoRows  = errors.New("there are no rows")
	ErrDamaged = errors.New("the data is truncated or damaged")
	ErrLimit   = errors.New("the input is past a limit")
	ErrFormat  = errors.New("the format is not one that can be read")
)

// Failures that several formats share.
var (
	ErrTruncated = Errorf(ErrDamaged, "the data ends too soon: it is truncated")
	ErrLongRow   = Errorf(ErrLimit, "a row is longer than %d MiB, the limit, or a quote or bracket is never closed", MaxRowBytes>>20)
	ErrBomb      = Errorf(ErrLimit, "it expands to more than %d times its size, the limit; if it is real data, unpack it first", MaxExpansion)
)

// IsBomb reports whether data has expanded past the limit.
func IsBomb(expanded, packed float64) bool { return expanded > max(freeExpansion, MaxExpansion*packed) }

type kindError struct {
	kind error
	text string
}

func (e *kindError) Error() string { return e.text }
func (e *kindError) Unwrap() error { return e.kind }

// Errorf returns an error of a kind, with a message of its own.
func Errorf(kind error, format string, args ...any) error {
	return &kindError{kind, fmt.Sprintf(format, args...)}
}

// LineError is an error on a line of a piece, counted from 0.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return e.Err.Error() }
func (e *LineError) Unwrap() error { return e.Err }

// OnLine places an error on a line.
func OnLine(line int, err error) error { return &LineError{line, err} }

// After places an error on the line where some text ends.
func After(text []byte, err error) error { return OnLine(bytes.Count(text, []byte("\n")), err) }
