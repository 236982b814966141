package scan

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

const (
	// A trail holds a tag's last trailUses uses, and more of those of the last trailSlots, but none older than trailAge.
	trailUses            = 64
	trailSlots, trailAge = 6 * clock.SlotsPerHour, 2 * clock.SlotsPerDay
	// centres is around how many of an hour's uses a cluster is sought.
	centres = 2
	// latestUses is how many of the latest uses say whether to seek one.
	latestUses = 16
	// A cluster is put forward from so many uses.
	clusterUses = 4
)

// Trail is the latest uses of a tag.
type Trail struct {
	Tag  int32
	Uses []counts.Use
	// New is how many of the uses have yet to be looked at.
	New int
}

// Trails looks for the places in which a common tag bunches, from one venue to a district. Its fields are exported for snapshots.
type Trails struct {
	Trails []Trail
	// Index has, for each tag, the number of its trail plus one.
	Index []int16
}

// BeginDay follows the model's common tags.
func (t *Trails) BeginDay(m *model.Model) {
	tags, before := &m.View.Tags, *t
	t.Trails, t.Index = nil, make([]int16, len(tags.Names))
	for _, tag := range m.Priors.Common {
		trail := Trail{Tag: tag.ID}
		if old := before.of(tag.ID); old != nil {
			trail = Trail{Tag: old.Tag, Uses: slices.Clone(old.Uses), New: old.New} // without the room that a busy hour took
		}
		t.Trails = append(t.Trails, trail)
		t.Index[tag.ID] = int16(len(t.Trails))
	}
}

func (t *Trails) of(tag int32) *Trail {
	if int(tag) >= len(t.Index) || t.Index[tag] == 0 {
		return nil
	}
	return &t.Trails[t.Index[tag]-1]
}

// Follows reports whether a tag has a trail.
func (t *Trails) Follows(tag int32) bool { return t.of(tag) != nil }

// Add notes a use of a tag that has a trail.
func (t *Trails) Add(tag int32, use counts.Use) {
	trail := t.of(tag)
	trail.Uses, trail.New = append(trail.Uses, use), trail.New+1
}

// Clusters returns the best cluster of each tag that has been used since the last call, if its log likelihood ratio passes a floor.
// The trails go by place alone and the judge by time too, so that is lower than the runs'.
func (t *Trails) Clusters(m *model.Model, now clock.Slot, notable float64, p *Params) (found []Candidate) {
	for i := range t.Trails {
		trail := &t.Trails[i]
		if trail.New == 0 {
			continue
		}
		fresh := trail.Uses[len(trail.Uses)-trail.New:]
		slices.SortFunc(fresh, func(a, b counts.Use) int {
			if a.Slot != b.Slot {
				return cmp.Compare(a.Slot, b.Slot)
			}
			return cmp.Compare(a.Lot(), b.Lot())
		})
		trail.trim(now, p.Trail)
		fresh = trail.Uses[len(trail.Uses)-trail.New:]
		best := Candidate{height: float32(notable - p.Slack)}
		for n := range min(centres, len(fresh)) {
			trail.bunch(fresh[len(fresh)-1-n*len(fresh)/min(centres, len(fresh))], m.Priors.Common[i].Usual, now, &best)
		}
		if best.Subject.Local() {
			best.Kind, best.Subject.Tag = event.Topic, m.View.Tags.Names[trail.Tag]
			found = append(found, best)
		}
		trail.New = 0
	}
	return found
}

func (t *Trail) trim(now clock.Slot, longest int) {
	first := max(0, len(t.Uses)-longest)
	for first < len(t.Uses) && (now-t.Uses[first].Slot > trailAge || now-t.Uses[first].Slot > trailSlots && len(t.Uses)-first > trailUses) {
		first++
	}
	t.Uses, t.New = t.Uses[:copy(t.Uses, t.Uses[first:])], min(t.New, len(t.Uses)-first)
}

// nearness counts the uses that are within a cell and a half of one, at each level. It has laneBits for each, so one addition counts a use at all.
type nearness uint64

const laneBits = 12

func (n nearness) at(level int) int { return int(n >> (level * laneBits) % (1 << laneBits)) }

// farthest is more of the finest cells than are near at any level.
const farthest = 32

// byOffset has the nearness of one use along one axis, for each offset from -farthest on.
var byOffset = func() (table [2 * farthest]nearness) {
	for i := range table {
		for level := bits.Len(uint(max(i-farthest, farthest-i) * 2 / 3)); level < counts.Levels; level++ {
			table[i] += 1 << (level * laneBits)
		}
	}
	return table
}()

func within(uses []counts.Use, centre counts.Use) (near nearness) {
	west, south := centre.X-farthest, centre.Y-farthest
	for _, use := range uses {
		near += byOffset[min(uint16(use.X-west), 2*farthest-1)] & byOffset[min(uint16(use.Y-south), 2*farthest-1)]
	}
	return near
}

// inCompany reports whether enough of the very latest uses are near one for it to be worth a closer look.
func (t *Trail) inCompany(centre counts.Use) bool {
	const streets, fewInStreets, manyInDistrict = 2, 3, 8 // of latestUses
	latest := max(latestUses, t.New)
	near := within(t.Uses[max(0, len(t.Uses)-latest):], centre)
	return near.at(streets)*latestUses >= fewInStreets*latest || near.at(counts.Levels-1)*latestUses >= manyInDistrict*latest
}

// bunch improves on a candidate with the squares around one use, over starts that are each a quarter further back.
func (t *Trail) bunch(centre counts.Use, sample []counts.Use, now clock.Slot, best *Candidate) {
	const vague = 0.5
	if !t.inCompany(centre) {
		return
	}
	usual, near := within(sample, centre), nearness(0)
	for to := len(t.Uses); to > 0; {
		from := max(0, min(to-1-(len(t.Uses)-to)/4, len(t.Uses)-clusterUses))
		near, to = near+within(t.Uses[from:to], centre), from
		walked := float32(len(t.Uses)-from) / float32(len(sample)+1)
		for level := counts.Levels - 1; level >= 0 && near.at(level) >= clusterUses; level-- {
			seen, shape := float32(near.at(level)), float32(usual.at(level))+vague
			if off := seen - shape*walked; off*max(off, 0) < 2*best.height*shape*walked*(1+walked) {
				continue
			}
			// The sample is small, so it leaves the usual share in doubt.
			if height := float32(negbin.Dist{Mean: float64(shape * walked), Shape: float64(shape)}.Deviance(float64(seen))); height > best.height {
				cell := counts.CellAt(centre.Cell().Centre(), int32(level))
				best.Subject.Square = counts.Square{Level: cell.Level, X: cell.X - 1, Y: cell.Y - 1, Side: 3}
				best.height, best.Span = height, clock.Span{From: t.Uses[from].Slot, To: now}
			}
		}
	}
}
