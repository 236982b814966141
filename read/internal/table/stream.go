package table

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/throng/throng/read/advice"
)

// PieceBytes is how much text a worker takes at a time.
const PieceBytes = 256 << 10

// Stream hands out its input in pieces that end where rows do.
type Stream struct {
	input io.Reader
	size  int    // of a piece
	ahead []byte // read, and not yet handed out
	err   error  // io.EOF once all has been read
}

// NewStream returns a stream with pieces of about a size. It uses the buffer, which may be nil.
func NewStream(input io.Reader, size int, buffer []byte) *Stream {
	return &Stream{input: input, size: size, ahead: buffer[:0]}
}

// fill reads until data has n bytes or the input ends.
func (s *Stream) fill(data []byte, n int) []byte {
	for len(data) < n && s.err == nil {
		data = slices.Grow(data, n-len(data))
		var read int
		read, s.err = s.input.Read(data[len(data):n])
		data = data[:len(data)+read]
	}
	return data
}

// Peek returns at least the next n bytes, or all that there are.
func (s *Stream) Peek(n int) []byte {
	s.ahead = s.fill(s.ahead, n)
	return s.ahead
}

// Ended reports whether the input has been read to its proper end.
func (s *Stream) Ended() bool { return s.err == io.EOF } //nolint:errorlint // a wrapped EOF is a failure

// Failure returns the error that cut the input short, if any.
func (s *Stream) Failure() error {
	switch {
	case s.Ended():
		return nil
	case errors.Is(s.err, io.ErrUnexpectedEOF):
		return ErrTruncated
	}
	return s.err
}

// Read makes the stream a reader of what has not been handed out.
func (s *Stream) Read(p []byte) (n int, err error) {
	if len(s.ahead) > 0 {
		n = copy(p, s.ahead)
		s.ahead = s.ahead[n:]
		return n, nil
	}
	if s.err == nil {
		n, s.err = s.input.Read(p)
	}
	return n, s.err
}

// Cutter returns how many bytes at the start of data are whole rows; 0 asks for more.
// With last set, there is no more.
type Cutter func(data []byte, last bool) (int, error)

// Take puts the next piece in buffer. It is empty at the end.
func (s *Stream) Take(buffer []byte, cut Cutter) ([]byte, error) {
	data := buffer[:0]
	data = append(data, s.ahead...)
	for size := s.size; ; size = min(2*size, MaxRowBytes) {
		data = s.fill(data, size)
		if err := s.Failure(); err != nil {
			return nil, After(data, err)
		}
		n, err := cut(data, s.Ended())
		switch {
		case err != nil:
			return nil, err
		case n > 0 || s.Ended():
			s.ahead = append(s.ahead[:0], data[n:]...)
			return data[:n], nil
		case len(data) >= MaxRowBytes:
			return nil, OnLine(0, ErrLongRow)
		}
	}
}

// Stopped reports whether there is no more to read, be it at the end or for a failure.
func (s *Stream) Stopped() bool { return s.err != nil }

// Skip drops bytes that have been peeked at.
func (s *Stream) Skip(n int) { s.ahead = s.ahead[n:] }

// Decoded returns the stream as UTF-8, going by its byte-order mark or else by a character set,
// which may be nil.
func (s *Stream) Decoded(charset encoding.Encoding) *Stream {
	var fallback transform.Transformer = transform.Nop
	if charset != nil {
		fallback = charset.NewDecoder()
	} else if head := s.Peek(1); len(head) == 0 || head[0] < utf8.RuneSelf {
		return s // nothing to decode, so spare the copy
	}
	return NewStream(transform.NewReader(s, unicode.BOMOverride(fallback)), s.size, nil)
}

// InvalidLine returns the first line of a text that is not UTF-8, counted from 1, or 0.
func InvalidLine(text []byte, lineEnd byte) int {
	if utf8.Valid(text) {
		return 0
	}
	return 1 + slices.IndexFunc(bytes.Split(text, []byte{lineEnd}), func(line []byte) bool { return !utf8.Valid(line) })
}

// NotUTF8 is the question that invalid text raises.
func NotUTF8(line int) advice.Note {
	return advice.Note{Line: line, Cause: "the text is not UTF-8"}.With(
		"name its character set (utf-8 replaces the invalid bytes), as in", advice.Encoding.Is("windows-1252"))
}
