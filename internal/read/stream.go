package read

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// pieceBytes is how much text a worker takes at a time.
const pieceBytes = 256 << 10

var errTruncated = errors.New("the data ends too soon: it is truncated")

var errLongRow = fmt.Errorf("a row is longer than %d MiB, the limit, or a quote or bracket is never closed", MaxRowBytes>>20)

// stream hands out its input in pieces that end where rows do.
type stream struct {
	input io.Reader
	size  int    // of a piece
	ahead []byte // read, and not yet handed out
	err   error  // io.EOF once all has been read
}

func newStream(input io.Reader) *stream { return &stream{input: input, size: pieceBytes} }

// fill reads until data has n bytes or the input ends.
func (s *stream) fill(data []byte, n int) []byte {
	for len(data) < n && s.err == nil {
		data = slices.Grow(data, n-len(data))
		var read int
		read, s.err = s.input.Read(data[len(data):n])
		data = data[:len(data)+read]
	}
	return data
}

// peek returns at least the next n bytes, or all that there are.
func (s *stream) peek(n int) []byte {
	s.ahead = s.fill(s.ahead, n)
	return s.ahead
}

// ended reports whether the input has been read to its proper end.
func (s *stream) ended() bool { return s.err == io.EOF } //nolint:errorlint // a wrapped EOF is a failure

// failure returns the error that cut the input short, if any.
func (s *stream) failure() error {
	switch {
	case s.ended():
		return nil
	case errors.Is(s.err, io.ErrUnexpectedEOF):
		return errTruncated
	}
	return s.err
}

// Read makes the stream a reader of what has not been handed out.
func (s *stream) Read(p []byte) (n int, err error) {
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

// cutter returns how many bytes at the start of data are whole rows; 0 asks for more.
// With last set, there is no more.
type cutter func(data []byte, last bool) (int, error)

// take puts the next piece in buffer. It is empty at the end.
func (s *stream) take(buffer []byte, cut cutter) ([]byte, error) {
	data := buffer[:0]
	data = append(data, s.ahead...)
	for size := s.size; ; size = min(2*size, MaxRowBytes) {
		data = s.fill(data, size)
		if err := s.failure(); err != nil {
			return nil, &lineError{bytes.Count(data, []byte("\n")), err}
		}
		n, err := cut(data, s.ended())
		switch {
		case err != nil:
			return nil, err
		case n > 0 || s.ended():
			s.ahead = append(s.ahead[:0], data[n:]...)
			return data[:n], nil
		case len(data) >= MaxRowBytes:
			return nil, &lineError{0, errLongRow}
		}
	}
}

// decoderFor returns the decoder of a character set. For the default it is nil: the
// bytes are taken as UTF-8, and checked.
func decoderFor(name string) (*encoding.Decoder, error) {
	if name == "" {
		return nil, nil
	}
	charset, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("--encoding: %q is not a character set such as windows-1252, latin1, shift_jis, gbk or utf-16le", name)
	}
	return charset.NewDecoder(), nil
}

// decoded returns the stream as UTF-8, going by its byte-order mark or else the named character set.
func (s *stream) decoded(charset string) *stream {
	var fallback transform.Transformer = transform.Nop
	if decoder, _ := decoderFor(charset); decoder != nil { // the name has been checked
		fallback = decoder
	} else if head := s.peek(1); len(head) == 0 || head[0] < utf8.RuneSelf {
		return s // nothing to decode, so spare the copy
	}
	return newStream(transform.NewReader(s, unicode.BOMOverride(fallback)))
}

// checkUTF8 finds the first line of a piece that is not UTF-8.
func checkUTF8(piece []byte, lineEnd byte) error {
	if utf8.Valid(piece) {
		return nil
	}
	line := 0
	for text := range bytes.SplitSeq(piece, []byte{lineEnd}) {
		if !utf8.Valid(text) {
			break
		}
		line++
	}
	return &lineError{line, errNotUTF8}
}

var errNotUTF8 = errors.New("the text is not UTF-8; name its character set, as in --encoding windows-1252 " +
	"(--encoding utf-8 replaces the invalid bytes)")
