// Package progress lets long work say how far it has come.
package progress

// Func is told how far a stage of long work has come. A total of 0 means
// that it is not known. It may be nil, and is called from several goroutines.
type Func func(stage string, done, total int64)

// Report calls p unless it is nil.
func (p Func) Report(stage string, done, total int64) {
	if p != nil {
		p(stage, done, total)
	}
}
