package read

import (
	"io"
	"sync/atomic"

	"github.com/throng/throng/read/internal/table"
)

// meter counts the bytes that have been taken from the files, and those that they grew to.
type meter struct {
	total          int64 // 0 if not known
	before, size   int64 // of the files that are finished, and of this one
	read, expanded atomic.Int64
	// share, if not nil, measures a file that is not read from start to end.
	share func() float64
}

func (m *meter) done() int64 {
	if m.share != nil {
		return m.before + int64(float64(m.size)*m.share())
	}
	if m.size > 0 {
		return m.before + min(m.read.Load(), m.size)
	}
	return m.before + m.read.Load()
}

func (m *meter) startFile(size int64) {
	m.before, m.size, m.share = m.before+m.size, size, nil
	m.read.Store(0)
	m.expanded.Store(0)
}

// growth returns how much room to make in a column that is full, as a factor.
func (m *meter) growth(done int64) float64 {
	const least, unknown, spare = 1.25, 2, 1.15
	if m.total == 0 || done < min(4*table.PieceBytes, m.total/16+1) { // too early to tell
		return unknown
	}
	return max(least, spare*float64(m.total)/float64(done))
}

// expand counts bytes that came out of compression, and refuses too many.
func (m *meter) expand(n int64) error {
	if table.IsBomb(float64(m.expanded.Add(n)), float64(m.done()-m.before)) {
		return table.ErrBomb
	}
	return nil
}

// meteredReader counts what is read from a file or a pipe. ReadAt is only for a file.
type meteredReader struct {
	io.Reader
	meter *meter
}

func (r meteredReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.meter.read.Add(int64(n))
	return n, err
}

func (r meteredReader) ReadAt(p []byte, at int64) (int, error) {
	n, err := r.Reader.(io.ReaderAt).ReadAt(p, at)
	r.meter.read.Add(int64(n))
	return n, err
}

type expandingReader struct {
	io.Reader
	meter *meter
}

func (r expandingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if bomb := r.meter.expand(int64(n)); bomb != nil {
		return n, bomb
	}
	return n, err
}
