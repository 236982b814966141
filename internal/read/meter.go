package read

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
)

var errBomb = fmt.Errorf("it expands to more than %d times its size, the limit; if it is real data, unpack it first", MaxExpansion)

func isBomb(expanded, packed float64) bool { return expanded > max(freeExpansion, MaxExpansion*packed) }

// meter counts the bytes that have been taken from the files, and those that they grew to.
type meter struct {
	total          int64 // 0 if not known
	before, size   int64 // of the files that are finished, and of this one
	read, expanded atomic.Int64
	// A file that is not read from start to end is measured in rows.
	rows, rowsRead int64
}

func (m *meter) done() int64 {
	if m.rows > 0 {
		return m.before + int64(float64(m.size)*min(1, float64(m.rowsRead)/float64(m.rows)))
	}
	if m.size > 0 {
		return m.before + min(m.read.Load(), m.size)
	}
	return m.before + m.read.Load()
}

func (m *meter) startFile(size int64) {
	m.before, m.size, m.rows, m.rowsRead = m.before+m.size, size, 0, 0
	m.read.Store(0)
	m.expanded.Store(0)
}

// growth returns how much room to make in a column that is full, as a factor.
func (m *meter) growth(done int64) float64 {
	const least, unknown, spare = 1.25, 2, 1.15
	if m.total == 0 || done < min(4*pieceBytes, m.total/16+1) { // too early to tell
		return unknown
	}
	return max(least, spare*float64(m.total)/float64(done))
}

// expand counts bytes that came out of compression, and refuses too many.
func (m *meter) expand(n int64) error {
	if isBomb(float64(m.expanded.Add(n)), float64(m.done()-m.before)) {
		return errBomb
	}
	return nil
}

type meteredFile struct {
	*os.File
	meter *meter
}

func (f meteredFile) Read(p []byte) (int, error) {
	n, err := f.File.Read(p)
	f.meter.read.Add(int64(n))
	return n, err
}

func (f meteredFile) ReadAt(p []byte, at int64) (int, error) {
	n, err := f.File.ReadAt(p, at)
	f.meter.read.Add(int64(n))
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
