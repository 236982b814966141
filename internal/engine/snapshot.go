package engine

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// snapshotHeader begins a snapshot. Change its number whenever the state changes
// form or meaning: a snapshot is a cache, which can be rebuilt from the posts.
const snapshotHeader = "throng detector 1\n"

// ErrSnapshotVersion says that a snapshot is from another version, and the posts must be replayed.
var ErrSnapshotVersion = errors.New("not a detector snapshot of this version")

type snapshot struct {
	State     *state
	Proposers map[string][]byte
}

// Snapshot writes all that the detector knows.
func (l *Live) Snapshot(w io.Writer) error {
	state := l.state
	state.Waiting = nil
	for _, batch := range l.Waiting { // a batch may be a cut of far larger columns
		state.Waiting = append(state.Waiting, post.Concat(batch))
	}
	s := snapshot{State: &state, Proposers: map[string][]byte{}}
	for name, proposer := range l.proposers {
		kept, err := proposer.MarshalBinary()
		if err != nil {
			return fmt.Errorf("saving %s: %w", name, err)
		}
		s.Proposers[name] = kept
	}
	if _, err := io.WriteString(w, snapshotHeader); err != nil {
		return err
	}
	return gob.NewEncoder(w).Encode(s)
}

// Restore returns the detector that wrote a snapshot.
func Restore(r io.Reader) (*Live, error) {
	buffered := bufio.NewReader(r)
	if header, err := buffered.ReadSlice('\n'); string(header) != snapshotHeader {
		return nil, errors.Join(ErrSnapshotVersion, err)
	}
	var s snapshot
	if err := gob.NewDecoder(buffered).Decode(&s); err != nil {
		return nil, fmt.Errorf("reading a detector snapshot: %w", err)
	}
	zone, err := time.LoadLocation(s.State.Zone)
	if err != nil {
		return nil, err
	}
	l := &Live{state: *s.State, proposers: map[string]paper.Proposer{}}
	for _, p := range proposers(Options{}) {
		if kept, ok := s.Proposers[p.names[0]]; ok {
			if err := p.UnmarshalBinary(kept); err != nil {
				return nil, fmt.Errorf("restoring %s: %w", p.names[0], err)
			}
			l.proposers[p.names[0]] = p.Proposer
		}
	}
	if l.connect(zone); l.History != nil {
		l.Reindex()
	}
	return l, nil
}
