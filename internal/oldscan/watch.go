package scan

import "github.com/throng/throng/internal/clock"

// Watch follows a block of 2 by 2 cells, or a tag. It is brought up to date only
// when it gets a count, so the work follows the posts and not the area.
type Watch struct {
	Run    Run
	Volume float64 // the scan's volume when it was last brought up to date
	Last   clock.Slot
	ID     int32
	Hour   int32 // the count since the hour began; kept up only for busy blocks
	Share  float32
	Band   int8 // that Share is for, plus one; 0 in a new watch
}

// Watches are those of the blocks, or the tags, that have had a count in the last few days.
type Watches struct {
	List []Watch
	At   []int32 // for each id, its place in List plus one
}

// reserve makes room for the watches of n more ids below limit, so that pointers to watches stay valid.
func (ws *Watches) reserve(n, limit int) {
	ws.At, ws.List = grown(ws.At, limit), grown(ws.List, len(ws.List)+n)[:len(ws.List)]
}

// of returns the watch of an id, which it starts if there is none.
func (ws *Watches) of(id int32) *Watch {
	if ws.At[id] == 0 {
		ws.List = append(ws.List, Watch{ID: id})
		ws.At[id] = int32(len(ws.List))
	}
	return &ws.List[ws.At[id]-1]
}

// takeHour returns an id's count since the last call.
func (ws *Watches) takeHour(id int32) (count int32) {
	if int(id) < len(ws.At) && ws.At[id] != 0 {
		w := ws.of(id)
		count, w.Hour = w.Hour, 0
	}
	return count
}

// expire drops the watches that have had no count since a slot.
func (ws *Watches) expire(since clock.Slot) {
	for i := len(ws.List) - 1; i >= 0; i-- {
		if w, last := &ws.List[i], len(ws.List)-1; w.Last < since {
			ws.At[ws.List[last].ID], ws.At[w.ID] = int32(i+1), 0
			*w, ws.List = ws.List[last], ws.List[:last]
		}
	}
}
