package census

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

const (
	// The widest spot is a cell of the grid's coarsest level. The narrowest is that halved so often: about 3 m.
	widestM, halvings = counts.CellMetres << (counts.Levels - 1), 9
	// routine is how many visits to one place make a habit.
	routine = 3
)

// visit is one person at one time.
type visit struct {
	author uint64
	stop
}

// stop is a visit without its author, in half the memory.
type stop struct {
	row int32
	// position is its narrowest spot within the widest, in Z-order, times 32, plus the hour of the day.
	position uint32
}

const hourBits = 5

func (v visit) hour() uint32 { return v.position % (1 << hourBits) }

// quarter returns in which quarter of a spot, so many times halved, the visit lies.
func (v visit) quarter(depth int) uint32 {
	return v.position >> (hourBits + 2*(halvings-1-depth)) % 4
}

// pool puts each visit of a person in the narrowest spot in which it is hidden, and calls found for each spot, several at once.
func pool(v *Visits, found func(spot []visit, widthM float64)) (private Private) {
	if len(v.Author) == 0 {
		return private
	}
	byCell, left := v.gather()
	poolers := make([]pooler, parallel.Workers())
	for i := range poolers {
		poolers[i] = pooler{Visits: v, found: found, homes: map[Home]bool{}}
	}
	_ = parallel.For(context.Background(), len(byCell), func(worker, cell int) error {
		poolers[worker].poolCell(byCell[cell])
		return nil
	})
	private.Homes = map[Home]bool{}
	for _, p := range poolers {
		left = append(left, p.left...)
		maps.Copy(private.Homes, p.homes)
	}
	var exposed []counts.Entry
	for _, one := range left[:new(crowd).expose(left)] {
		exposed = append(exposed, counts.Entry{Slot: clock.SlotOf(v.Time[one.row]), Count: 1})
		if _, isHome := private.Homes[v.homeOf(one)]; isHome {
			private.Homes[v.homeOf(one)] = true
		}
	}
	private.Exposed.Merge(exposed)
	return private
}

// pooler pools one cell after another in the same memory.
type pooler struct {
	*Visits
	found         func(spot []visit, widthM float64)
	crowd         crowd
	inCell, spare []visit
	left          []visit // which no cell has hidden
	homes         map[Home]bool
}

func (p *pooler) poolCell(stops *[]stop) {
	p.inCell, p.spare = slices.Grow(p.inCell[:0], len(*stops)), slices.Grow(p.spare[:0], len(*stops))[:len(*stops)]
	for _, one := range *stops {
		p.inCell = append(p.inCell, visit{p.Author[one.row], one})
	}
	*stops = nil
	p.left = append(p.left, p.inCell[:p.poolIn(p.inCell, 0)]...)
}

// gather returns the visits of people by the coarsest cells, and those that have no place.
func (v *Visits) gather() (byCell []*[]stop, unplaced []visit) {
	stopsOf := map[[2]int32]*[]stop{}
	slot, hour := clock.Always.From, uint32(0)
	for i := range v.Len() {
		if !v.personal(i) || !v.counted(i) {
			continue
		}
		if now := clock.SlotOf(v.Time[i]); now != slot {
			slot, hour = now, uint32(v.Calendar.Hour(now))
		}
		at, placed := v.locate(i)
		if !placed {
			unplaced = append(unplaced, visit{v.Author[i], stop{int32(i), hour}})
			continue
		}
		cell := counts.CellAt(at, counts.Levels-1)
		stops := stopsOf[[2]int32{cell.X, cell.Y}]
		if stops == nil {
			stops = new([]stop)
			stopsOf[[2]int32{cell.X, cell.Y}], byCell = stops, append(byCell, stops)
		}
		*stops = append(*stops, stop{int32(i), zOrder(at)<<hourBits | hour})
	}
	return byCell, unplaced
}

func zOrder(at geo.XY) uint32 {
	spread := func(metres float64) uint32 {
		v := uint32(int64(math.Floor(metres*(1<<halvings)/widestM))) % (1 << halvings)
		v = (v | v<<8) & 0x00ff00ff
		v = (v | v<<4) & 0x0f0f0f0f
		v = (v | v<<2) & 0x33333333
		return (v | v<<1) & 0x55555555
	}
	return spread(at.X) | spread(at.Y)<<1
}

// poolIn pools the visits of a square that has been halved so often. It moves those that are not hidden to the front, and returns how many they are.
func (p *pooler) poolIn(visits []visit, depth int) (left int) {
	left = len(visits)
	if depth < halvings && len(visits) >= post.MinCrowd {
		left = p.poolQuarters(visits, depth)
	}
	exposed := p.crowd.expose(visits[:left])
	widthM := float64(widestM) / float64(int(1)<<depth)
	if exposed < left {
		p.found(visits[exposed:left], widthM)
	}
	if widthM == counts.CellMetres<<homeLevel && exposed >= routine {
		p.crowd.count(visits[:exposed])
		for _, one := range visits[:exposed] {
			if p.crowd.of(one.author).visits >= routine {
				p.homes[p.homeOf(one)] = false
			}
		}
	}
	return exposed
}

func (p *pooler) poolQuarters(visits []visit, depth int) (left int) {
	var ends [4]int
	for _, one := range visits {
		ends[one.quarter(depth)]++
	}
	next := [4]int{0, ends[0], ends[0] + ends[1], ends[0] + ends[1] + ends[2]}
	for _, one := range visits {
		p.spare[next[one.quarter(depth)]] = one
		next[one.quarter(depth)]++
	}
	copy(visits, p.spare)
	for quarter, end := range next {
		part := visits[end-ends[quarter] : end]
		for i := range p.poolIn(part, depth+1) {
			visits[left], part[i] = part[i], visits[left]
			left++
		}
	}
	return left
}

func (v *Visits) homeOf(one visit) Home {
	return homeAt(one.author, v.Plane.Project(v.Point(int(one.row))))
}
