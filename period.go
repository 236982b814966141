package throng

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/detect"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/read"
)

// Period is the time that a result reports on.
type Period struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	// Judged is the share of it in which an event could have been found: it has posts, no gap, and days to compare with.
	Judged float64 `json:"judged"`
	// Enough says that at least half was judged, and that it is not stale. If not, having no events does not mean that all was clear.
	Enough bool `json:"enough"`
	// AsOf is the time of asking, if the question was of the latest posts of a feed. Stale says that the feed has stopped since End.
	AsOf  time.Time `json:"as_of,omitzero"`
	Stale bool      `json:"stale,omitempty"`
}

// period returns the time that is chosen, of posts from one time to another.
func (s Selection) period(first, last time.Time) (p Period, err error) {
	p.Start, p.End = first, last.Add(time.Second)
	if s.Until != "" && s.Until != UntilEnd {
		p.End, _, err = read.ParseTime(s.Until, first.Location())
		if err != nil {
			return p, fmt.Errorf("until: %w", err)
		}
	}
	if length, ok := parseLength(s.Since); ok {
		p.Start = p.End.Add(Slot - time.Second).Truncate(Slot).Add(-length) // counts are by the slot
	} else if s.Since != "" {
		p.Start, _, err = read.ParseTime(s.Since, first.Location())
		if err != nil {
			return p, fmt.Errorf("since: %w, nor a length such as 24h or 7d", err)
		}
	}
	if s.Since != "" && s.Until != "" && !p.Start.Before(p.End) {
		return p, errors.New("until is the first moment that is left out, so it must be later than since")
	}
	if p.End.Before(p.Start) {
		p.End = p.Start
	}
	return p, nil
}

var lengthForm = regexp.MustCompile(`^(\d{1,4}(?:\.\d+)?) ?(m|min|h|d|w)$`)

func parseLength(text string) (time.Duration, bool) {
	match := lengthForm.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	number, _ := strconv.ParseFloat(match[1], 64) // the pattern has checked it
	unit := map[byte]time.Duration{'m': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}[match[2][0]]
	return time.Duration(number * float64(unit)), number > 0
}

// The posts of a feed are set against the clock. Those that ended longer ago than archiveAge are an archive,
// unless the run before took them for a feed.
const archiveAge = 60 * 24 * time.Hour

// setPeriod says what time a region is reported on, how much of it could be judged, and whether its feed has stopped.
func (r *Result) setPeriod(region *RegionInfo, report *detect.Report, options DetectOptions) {
	s, last := options.Selection, report.End
	if calendar := clock.NewCalendar(last.Location()); report.Step > 1 { // a row covers its step
		last = calendar.Time(calendar.Ceil(clock.SlotOf(last.Unix())+1, report.Step)).Add(-time.Second)
	}
	p, _ := s.period(region.First, last) // it has been validated
	p.Judged = round.To(r.judgedShare(region.Name, p, region.First, last), 3)
	p.Enough, region.Period = p.Judged >= 0.5, &p
	note := func(format string, args ...any) { r.notef(Region{Name: region.Name}, format, args...) }
	const minute = "Mon 2 Jan 2006 15:04"
	if region.Last.After(report.End) {
		note("a few posts are dated long after the rest, up to %s, so the posts are taken to end on %s", region.Last.Format(minute), report.End.Format(minute))
	}
	if !p.Enough && s.Since+s.Until != "" {
		note("only %.0f%% of the time asked for could be judged; the posts run from %s to %s", 100*p.Judged, region.First.Format(minute), report.End.Format(minute))
	}
	if s.Until != "" || s.Since == "" && options.Previous == nil {
		return
	}
	now, before := cmp.Or(s.Now, time.Now()).Truncate(time.Second).In(last.Location()), options.Previous.periodOf(region.Name)
	if now.Sub(before.AsOf) > archiveAge {
		before = Period{}
	}
	if age := now.Sub(last); age > archiveAge && before.AsOf.IsZero() {
		note("the posts end on %s, %s ago, so they are taken for an archive", report.End.Format(minute), words.Duration(age))
		return
	}
	p.AsOf, p.Stale = now, hasStopped(p, before, now, region.Timeline, time.Duration(report.Step)*clock.SlotSeconds*time.Second)
	if p.Stale {
		p.Enough = false
		note("the feed seems to have stopped: its last post is from %s, %s ago", report.End.Format(minute), words.Duration(now.Sub(report.End)))
	}
}

func (r *Result) periodOf(region string) Period {
	for i := 0; r != nil && i < len(r.Regions); i++ {
		if r.Regions[i].Name == region && r.Regions[i].Period != nil {
			return *r.Regions[i].Period
		}
	}
	return Period{}
}

// hasStopped reports whether posts were due in the silence since a period's end, and it is longer than an export's delay explains:
// half of the period, or hours more than at the run before.
func hasStopped(p, before Period, now time.Time, timeline *Curve, step time.Duration) bool {
	const due, jitter = 10, 6 * time.Hour
	silence := now.Sub(p.End)
	fellBehind := !before.AsOf.IsZero() && (silence > before.AsOf.Sub(before.End)+jitter || before.Stale && !p.End.After(before.End))
	if step > clock.SlotSeconds*time.Second { // a step's posts come when it has ended
		silence = silence.Truncate(step)
	}
	return (fellBehind || 2*silence > p.End.Sub(p.Start)) && usualAfter(timeline, p.End, silence) >= due
}

// usualAfter returns the count that is usual in a span after a timeline, going by the same time of its last week.
func usualAfter(timeline *Curve, from time.Time, length time.Duration) (usual float64) {
	const week = 7 * 24 * time.Hour
	if timeline == nil {
		return 0
	}
	step, back := time.Duration(timeline.StepMinutes)*time.Minute, week
	if from.Sub(timeline.Start) < week {
		back = 24 * time.Hour
	}
	for since := time.Duration(0); since < min(length, archiveAge); since += step {
		if at := int(from.Add(since%back-back).Sub(timeline.Start) / step); at >= 0 && at < len(timeline.Expected) {
			usual += timeline.Expected[at] * float64(min(step, length-since)) / float64(step)
		}
	}
	return usual
}

// judgedShare returns the part of a period that lies among a region's posts, and in none of its gaps and unjudged spans.
func (r *Result) judgedShare(region string, p Period, first, last time.Time) float64 {
	type span struct{ from, to int64 }
	blind := []span{{math.MinInt64, first.Unix()}, {last.Unix() + 1, math.MaxInt64}}
	for _, gap := range r.Gaps {
		if gap.Region == region && gap.Source == "" {
			blind = append(blind, span{gap.Start.Unix(), gap.End.Unix()})
		}
	}
	for _, u := range r.Unjudged {
		if u.Region == region {
			blind = append(blind, span{u.Start.Unix(), u.End.Unix()})
		}
	}
	slices.SortFunc(blind, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	judged, at, end := int64(0), p.Start.Unix(), p.End.Unix()
	for _, b := range blind {
		if b.from > at && at < end {
			judged += min(b.from, end) - at
		}
		at = max(at, b.to)
	}
	return float64(judged) / float64(max(end-p.Start.Unix(), 1))
}

// JudgedEnough reports whether, in every region, enough of the chosen time could be judged for a lack of events to mean something.
func (r *Result) JudgedEnough() bool {
	return !slices.ContainsFunc(r.Regions, func(region RegionInfo) bool { return region.Period != nil && !region.Period.Enough })
}
