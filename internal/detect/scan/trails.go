package scan

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/stat/negbin"
)

const (
	// A trail holds a tag's last trailUses uses, and up to longestTrail of those of the last trailSlots, but none older than trailAge.
	trailUses, longestTrail = 64, 1024
	trailSlots, trailAge    = 6 * clock.SlotsPerHour, 2 * clock.SlotsPerDay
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
		best := Candidate{height: float32(p.ClusterFloor * notable)}
		for n := range min(centres, len(fresh)) {
			trail.bunch(fresh[len(fresh)-1-n*len(fresh)/min(centres, len(fresh))], m.Priors.Common[i].Usual, now, &best)
		}
		if best.Subject.Local() {
			best.Kind, best.Subject.Tag = event.Topic, m.View.Tags.Names[trail.Tag]
			found = append(found, best)
		}
		trail.trim(now)
	}
	return found
}

func (t *Trail) trim(now clock.Slot) {
	first := max(0, len(t.Uses)-longestTrail)
	for first < len(t.Uses) && (now-t.Uses[first].Slot > trailAge || now-t.Uses[first].Slot > trailSlots && len(t.Uses)-first > trailUses) {
		first++
	}
	t.Uses, t.New = t.Uses[:copy(t.Uses, t.Uses[first:])], 0
}

// levels has, for each distance in cells, the first level at which that is at most a cell and a half.
var levels = func() (table [32]uint8) {
	for cells := range table {
		table[cells] = uint8(min(bits.Len(uint(cells*2/3)), counts.Levels))
	}
	return table
}()

func levelBetween(a, b counts.Use) uint8 {
	east, north := int32(a.X-b.X), int32(a.Y-b.Y)
	return levels[min(max(east, -east, north, -north), int32(len(levels)-1))&31]
}

// inCompany reports whether enough of the very latest uses are near one for it to be worth a closer look.
func (t *Trail) inCompany(centre counts.Use) bool {
	const streets, fewInStreets, manyInDistrict = 2, 3, 8
	var inStreets, inDistrict int
	for _, use := range t.Uses[max(0, len(t.Uses)-max(latestUses, t.New)):] {
		level := levelBetween(use, centre)
		if level <= streets {
			inStreets++
		}
		if level < counts.Levels {
			inDistrict++
		}
	}
	return inStreets >= fewInStreets || inDistrict >= manyInDistrict
}

// bunch improves on a candidate with the squares around one use, over every start.
func (t *Trail) bunch(centre counts.Use, sample []counts.Use, now clock.Slot, best *Candidate) {
	const vague = 0.5
	if !t.inCompany(centre) {
		return
	}
	var sampled [8]int32
	for _, use := range sample {
		sampled[levelBetween(use, centre)&7]++
	}
	var usual, near [counts.Levels]float32
	for level, sum := 0, float32(vague); level < counts.Levels; level++ {
		sum += float32(sampled[level])
		usual[level] = sum
	}
	each := 1 / float32(len(sample)+1)
	for i := len(t.Uses) - 1; i >= 0 && now-t.Uses[i].Slot <= trailAge; i-- {
		walked := float32(len(t.Uses)-i) * each
		for level := levelBetween(t.Uses[i], centre); level < counts.Levels; level++ {
			near[level]++
			expected := usual[level] * walked
			if off := near[level] - expected; off*max(off, 0) < 2*best.height*expected*(1+walked) || near[level] < clusterUses {
				continue
			}
			// The sample is small, so it leaves the usual share in doubt.
			if height := float32(negbin.Dist{Mean: float64(expected), Shape: float64(usual[level])}.Deviance(float64(near[level]))); height > best.height {
				cell := counts.CellAt(centre.Cell().Centre(), int32(level))
				best.Subject.Square = counts.Square{Level: cell.Level, X: cell.X - 1, Y: cell.Y - 1, Side: 3}
				best.height, best.Span = height, clock.Span{From: t.Uses[i].Slot, To: now}
			}
		}
	}
}
