package table

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func lines(data []byte, last bool) (int, error) {
	if last {
		return len(data), nil
	}
	return bytes.LastIndexByte(data, '\n') + 1, nil
}

func TestPiecesEndWithRows(t *testing.T) {
	const text = "a\nlonger than a piece\nb\nend"
	s, joined := NewStream(iotest.OneByteReader(strings.NewReader(text)), 4, nil), ""
	for joined != text {
		piece, err := s.Take(nil, lines)
		joined += string(piece)
		if err != nil || len(piece) == 0 || joined != text && !strings.HasSuffix(joined, "\n") {
			t.Fatalf("got %q, %v", joined, err)
		}
	}
}

func TestAFailureHasItsLine(t *testing.T) {
	_, err := NewStream(io.MultiReader(strings.NewReader("a\nb\nc"), iotest.ErrReader(io.ErrUnexpectedEOF)), 64, nil).Take(nil, lines)
	if at := new(LineError); !errors.As(err, &at) || at.Line != 2 || !errors.Is(err, ErrDamaged) {
		t.Errorf("got %#v", err)
	}
}
