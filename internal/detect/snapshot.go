package detect

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/throng/throng/post"
)

// Version changes whenever a detector's state changes form, or the same posts would give
// other news. A snapshot of another version is of no use, but can be rebuilt from the posts.
const Version = "5"

const snapshotHeader = "throng detector " + Version + "\n"

// ErrSnapshotVersion says that a snapshot is from another version, and the posts must be replayed.
var ErrSnapshotVersion = errors.New("not a detector snapshot of this version")

type snapshot struct {
	State *state
	Zone  savedZone
}

// savedZone is a zone's name or, if its clocks never change, its offset too: such a zone may have any name.
type savedZone struct {
	Name   string
	Fixed  bool
	Offset int
}

func saveZone(zone *time.Location) savedZone {
	sometime := time.Unix(0, 0).In(zone)
	start, end := sometime.ZoneBounds()
	_, offset := sometime.Zone()
	return savedZone{Name: zone.String(), Fixed: start.IsZero() && end.IsZero() && zone != time.UTC, Offset: offset}
}

func (z savedZone) load() (*time.Location, error) {
	if z.Fixed {
		return time.FixedZone(z.Name, z.Offset), nil
	}
	return time.LoadLocation(z.Name)
}

// Snapshot writes all that the detector knows.
func (l *Live) Snapshot(w io.Writer) error {
	l.Proposers.rest()
	state := l.state
	state.Intake.Waiting, state.Backfill.Posts = copies(l.Intake.Waiting), copies(l.Backfill.Posts)
	s := snapshot{State: &state, Zone: saveZone(l.zone)}
	if _, err := io.WriteString(w, snapshotHeader); err != nil {
		return err
	}
	return gob.NewEncoder(w).Encode(s)
}

// copies is for batches that may be cuts of far larger columns.
func copies(batches []*post.Posts) (copied []*post.Posts) {
	for _, batch := range batches {
		copied = append(copied, post.Concat(batch))
	}
	return copied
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
	zone, err := s.Zone.load()
	if err != nil {
		return nil, err
	}
	l := &Live{state: *s.State}
	if l.Intake.History != nil {
		l.Intake.History.Tags.Reindex()
	}
	l.connect(zone)
	return l, nil
}
