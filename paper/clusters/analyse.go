package clusters

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sort"
	"sync/atomic"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/stat/dbscan"
)

// decimals is how exactly a DoA is given. With the usual fences it is exact.
const decimals = 3

// pool is the slots of one weekday and time of day, in order.
type pool struct {
	slots      []int // indexes of the region's slots
	weeks      int   // how many of them, from the first, are for training
	references []Reference
}

// verdict is what became of one slot.
type verdict struct {
	judged      bool
	summary     Slot
	differences []Difference
}

// worker deals with one pool after another in the same memory.
type worker struct {
	options Options
	local   *clock.Clock

	sites       sites
	clusterer   dbscan.Clusterer
	members     members
	census      census
	pattern     pattern
	points      []dbscan.Point
	mergers     []merger
	mergerOf    []int32 // for each site of the slot at hand, its merger or noFit
	differences []Difference
}

// Analyse runs the method on a region that has at least one post.
func Analyse(ctx context.Context, in paper.Input, options Options) (Analysis, error) {
	// The data says nothing of the slots before its first post and after its last.
	slots := slices.DeleteFunc(placedSlots(in, options), func(s paper.Slot) bool { return s.To == 0 || s.From == in.Posts.Len() })
	return analyse(ctx, in, options, slots)
}

// placedSlots returns the slots of the dates that have a post to cluster. On any
// other date the source was down, and its silence is no count of zero.
func placedSlots(in paper.Input, options Options) []paper.Slot {
	slots, vague, placed := in.Slots(options.Slot), paper.Vague(options.Slot), map[event.Date]bool{}
	for _, slot := range slots {
		for row := slot.From; row < slot.To; row++ {
			if !in.Posts.Is(row, vague) {
				placed[slot.Date] = true
				break
			}
		}
	}
	return slices.DeleteFunc(slots, func(s paper.Slot) bool { return !placed[s.Date] })
}

func analyse(ctx context.Context, in paper.Input, options Options, slots []paper.Slot) (Analysis, error) {
	training := options.training(slots)
	options = withDensity(options, in, slots[:training])
	pools, verdicts := poolsOf(slots, training, options.MinWeeks), make([]verdict, len(slots))

	workers := make([]worker, parallel.Workers())
	for i := range workers {
		workers[i] = worker{options: options, local: clock.New(in.Zone), sites: newSites(in, options)}
	}
	var done atomic.Int64
	err := parallel.For(ctx, len(pools), func(worker, item int) error {
		options.Progress.Report("clustering", done.Add(1), int64(len(pools)))
		return workers[worker].run(ctx, pools[item], slots, verdicts)
	})
	if err != nil {
		return Analysis{}, err
	}
	analysis := Analysis{EpsM: options.EpsM, MinPoints: options.MinPoints}
	analysis.collect(pools, verdicts)
	analysis.rankDays(in, slots, verdicts)
	return analysis, nil
}

// training returns how many of the slots, from the first, train the references.
func (o Options) training(slots []paper.Slot) int {
	if o.TestFrom.IsZero() {
		return len(slots)
	}
	year, month, day := o.TestFrom.Date()
	split := clock.New(time.UTC).Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix())
	return sort.Search(len(slots), func(i int) bool { return slots[i].Date >= split })
}

// poolsOf returns the pools that have enough training weeks, from Monday morning on.
func poolsOf(slots []paper.Slot, training, minWeeks int) []*pool {
	byTime := map[int]*pool{}
	for i, slot := range slots {
		key := int(slot.Date.Weekday()+6)%7*clock.SecondsPerDay + slot.Second
		if byTime[key] == nil {
			byTime[key] = new(pool)
		}
		p := byTime[key]
		p.slots = append(p.slots, i)
		if i < training {
			p.weeks++
		}
	}
	var pools []*pool
	for _, key := range slices.Sorted(maps.Keys(byTime)) {
		if byTime[key].weeks >= minWeeks {
			pools = append(pools, byTime[key])
		}
	}
	return pools
}

// run learns a pool's references and gives verdicts on its slots.
func (w *worker) run(ctx context.Context, p *pool, all []paper.Slot, verdicts []verdict) (err error) {
	slots := make([]paper.Slot, len(p.slots))
	for n, i := range p.slots {
		slots[n] = all[i]
	}
	w.sites.load(slots)
	if err := w.learn(slots, p.weeks); err != nil {
		return err
	}
	p.references = w.pattern.references
	first := 0
	if !w.options.TestFrom.IsZero() {
		first = p.weeks
	}
	for n := first; n < len(slots) && err == nil; n++ {
		verdicts[p.slots[n]], err = w.judge(n, slots[n])
		err = cmp.Or(err, ctx.Err())
	}
	return err
}

// collect numbers the references, and puts the slots and their differences in time order.
func (a *Analysis) collect(pools []*pool, verdicts []verdict) {
	references, slots, differences := 0, 0, 0
	for _, p := range pools {
		for _, i := range p.slots {
			for j := range verdicts[i].differences {
				if d := &verdicts[i].differences[j]; d.Reference > 0 {
					d.Reference += references
				}
			}
			slots, differences = slots+1, differences+len(verdicts[i].differences)
		}
		references += len(p.references)
	}
	a.References, a.Slots, a.Differences = make([]Reference, 0, references), make([]Slot, 0, slots), make([]Difference, 0, differences)
	for _, p := range pools {
		for _, reference := range p.references {
			reference.ID = len(a.References) + 1
			a.References = append(a.References, reference)
		}
	}
	for _, v := range verdicts {
		if v.judged {
			a.Slots, a.Differences = append(a.Slots, v.summary), append(a.Differences, v.differences...)
		}
	}
}

// rankDays scores each date all of whose slots were judged.
func (a *Analysis) rankDays(in paper.Input, slots []paper.Slot, verdicts []verdict) {
	first, last := in.Dates()
	a.Days = make([]paper.RankedDay, last-first+1)
	ranked := make([]*paper.RankedDay, len(a.Days))
	for i := range a.Days {
		a.Days[i].Date, ranked[i] = first+event.Date(i), &a.Days[i]
	}
	doa, judged := 0.0, true
	for i, slot := range slots {
		doa, judged = doa+verdicts[i].summary.DoA, judged && verdicts[i].judged
		if i+1 < len(slots) && slots[i+1].Date == slot.Date {
			continue
		}
		if judged && slot.Date <= last {
			a.Days[slot.Date-first].Score = new(round.To(doa, decimals))
		}
		doa, judged = 0, true
	}
	a.Threshold = paper.Rank(ranked, paper.PowerLaw)
}
