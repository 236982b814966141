package live

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/api"
)

// scrubEvery is how often an owner reads its whole log, which a snapshot otherwise spares it.
const scrubEvery = 24 * time.Hour

// nextInLog returns the first record after a position that can be read, or nil. Up to a record that is known to have been written, it does not stop at a damaged one.
func (s *store) nextInLog(ctx context.Context, region string, after, known uint64) (*record, error) {
	for {
		entry, err := s.next(ctx, logStream(region), logSubject(region), after)
		switch {
		case err != nil, entry == nil && after+1 >= known:
			return nil, err
		case entry == nil:
			after++
		case entry.Header.Get(kindKey) == kindLost:
			after = entry.Sequence
		default:
			return entry, nil
		}
	}
}

func (l *Logs) mendAll(ctx context.Context) error {
	names, err := l.regions.names(ctx)
	for _, name := range names {
		region, err := l.regions.definition(ctx, name)
		if err == nil {
			_, err = l.mend(ctx, region)
		}
		if err != nil { // its owner will try again, and the other regions need not wait
			l.log.Warn("cannot check the end of a log", "region", name, "error", err)
		}
	}
	return err
}

// mend returns a log's last record. JetStream cuts a damaged file short and gives out its numbers
// again, and an owner would pass over the new records that got them. So those numbers are used up first.
func (l *Logs) mend(ctx context.Context, region definition) (last uint64, err error) {
	done, err := l.store.progress(ctx, region)
	if err != nil {
		return 0, err
	}
	told, _, err := load[newsItem](ctx, l.store, newsStream, newsOf(region.Name))
	if err != nil {
		return 0, err
	}
	if told.Origin.Born == region.Born {
		done.Applied = max(done.Applied, told.Origin.Record)
	}
	log, err := l.store.state(ctx, logStream(region.Name), "")
	for last = log.LastSeq; err == nil && last < done.Applied; {
		filler := newMessage(logSubject(region.Name), nil)
		filler.Header.Set(kindKey, kindLost)
		last, err = l.store.put(ctx, filler)
	}
	return last, err
}

// scrub checks a region's log now and then, one region at a time, until ctx ends.
func (l *Logs) scrub(ctx context.Context, name string) {
	for ok := true; ok; ok = sleep(ctx, scrubEvery, nil) {
		leave, err := l.scrubbing.enter(ctx)
		if err != nil {
			return
		}
		err = l.Check(ctx, name)
		leave()
		if err != nil && ctx.Err() == nil {
			l.log.Error("checking the log", "region", name, "error", err)
		}
	}
}

// lostRecords is what the last check of a region's log found.
type lostRecords struct {
	Born  int64      `json:"born"`
	Holes []api.Hole `json:"holes"`
}

func (s *store) holes(ctx context.Context, region definition) ([]api.Hole, error) {
	lost, _, err := load[lostRecords](ctx, s, stateStream, holesPrefix+region.Name)
	if lost.Born != region.Born {
		return nil, err
	}
	return lost.Holes, err
}

// Check reads a region's log, and fails with ErrLost if it has holes. The region's status then has them.
func (l *Logs) Check(ctx context.Context, name string) error {
	region, err := l.regions.definition(ctx, name)
	if err != nil {
		return err
	}
	holes, err := l.readLog(ctx, region, func(*record) error { return nil })
	if err != nil {
		return err
	}
	known, err := l.store.holes(ctx, region)
	if err == nil && len(known)+len(holes) > 0 {
		err = l.store.putJSON(ctx, holesPrefix+name, lostRecords{region.Born, holes})
	}
	return cmp.Or(lossOf(holes), err)
}

func lossOf(holes []api.Hole) error {
	const mostNamed = 3
	if len(holes) == 0 {
		return nil
	}
	var spans []string
	for _, hole := range holes[:min(len(holes), mostNamed)] {
		spans = append(spans, fmt.Sprintf("from %s to %s (records %d to %d)", hole.Start.Format(time.RFC3339), hole.End.Format(time.RFC3339), hole.FirstRecord, hole.LastRecord))
	}
	if len(holes) > mostNamed {
		spans = append(spans, fmt.Sprint("in ", len(holes)-mostNamed, " more spans"))
	}
	return refuse(ErrLost, "the region's log is damaged, and posts may be missing %s", strings.Join(spans, " and "))
}

// readLog hands on each record that a log holds now, and returns its holes.
func (l *Logs) readLog(ctx context.Context, region definition, take func(*record) error) ([]api.Hole, error) {
	holes, err := l.readLogAfter(ctx, region, 0, take)
	if err != nil || time.Since(time.Unix(0, region.Born)) < api.MinRetention {
		return holes, err
	}
	// What lies before the first record has expired, perhaps while this was reading.
	log, err := l.store.state(ctx, logStream(region.Name), "")
	return slices.DeleteFunc(holes, func(hole api.Hole) bool { return hole.LastRecord < log.FirstSeq }), err
}

// readLogAfter is readLog from a position on, and takes records that have expired for a hole too.
func (l *Logs) readLogAfter(ctx context.Context, region definition, after uint64, take func(*record) error) ([]api.Hole, error) {
	done, progressErr := l.store.progress(ctx, region)
	log, logErr := l.store.state(ctx, logStream(region.Name), "")
	zone, zoneErr := region.Settings.Zone()
	if err := cmp.Or(progressErr, logErr, zoneErr); err != nil {
		return nil, err
	}
	finder := holeFinder{position: after, watermark: done.Tally.First}
	for finder.position < log.LastSeq {
		entry, err := l.store.nextInLog(ctx, region.Name, finder.position, log.LastSeq)
		if err != nil {
			return nil, err
		}
		if entry == nil || entry.Sequence > log.LastSeq {
			break
		}
		finder.meet(entry, zone)
		if err := take(entry); err != nil {
			return nil, err
		}
	}
	finder.reach(log.LastSeq + 1)
	finder.end(slices.MaxFunc([]time.Time{done.JudgedUntil, done.Tally.Last, finder.watermark}, time.Time.Compare))
	return finder.holes, nil
}

// holeFinder follows the records of a log, which are numbered with no gaps.
type holeFinder struct {
	position  uint64
	watermark time.Time
	holes     []api.Hole
}

func (f *holeFinder) meet(entry *record, zone *time.Location) {
	f.reach(entry.Sequence)
	var mark api.Watermark
	if entry.Header.Get(kindKey) == kindWatermark && json.Unmarshal(entry.Data, &mark) == nil && mark.Time.After(f.watermark) {
		f.watermark = mark.Time.In(zone)
		f.end(f.watermark)
	}
}

func (f *holeFinder) reach(record uint64) {
	const most = 1000 // keeps them within a message
	switch {
	case record == f.position+1:
	case len(f.holes) < most:
		f.holes = append(f.holes, api.Hole{FirstRecord: f.position + 1, LastRecord: record - 1, Start: f.watermark})
	default:
		f.holes[most-1].LastRecord, f.holes[most-1].End = record-1, time.Time{}
	}
	f.position = record
}

// end gives the holes that have no end yet this one.
func (f *holeFinder) end(at time.Time) {
	for i := len(f.holes) - 1; i >= 0 && f.holes[i].End.IsZero(); i-- {
		f.holes[i].End = at
	}
}
