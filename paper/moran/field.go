package moran

import (
	"github.com/throng/throng/paper/topics"
	"github.com/throng/throng/post"
	spatial "github.com/throng/throng/stat/moran"
)

// subjects says which series a post counts in. Series 0 is all posts together;
// the others are topics, renumbered from 1.
type subjects struct {
	ofTag   topics.Assignment
	topics  int
	all     bool // whether series 0 is measured
	dropped topics.Dropped
	vague   post.Flag // marks the posts that cannot be put in a cell and a segment
}

func (s subjects) of(list []int32, posts *post.Posts, row int) []int32 {
	if s.topics > 0 {
		list = s.ofTag.Topics(list, posts.Tags.At(row))
	}
	if s.all {
		list = append(list, 0)
	}
	return list
}

// sheet sorts the posts of one segment by series. It is reused from segment to segment.
type sheet struct {
	net      *Fishnet
	posts    *post.Posts
	subjects subjects

	from, to int64      // Unix seconds
	rows     []int      // of the posts that have a series
	total    int        // posts in the segment
	unplaced int        // those of a series that are vague or outside the fishnet
	counts   []int      // by series, placed or not
	placed   [][]placed // by series
	spare    []placed
	last     field
}

func newSheet(net *Fishnet, posts *post.Posts, subjects subjects) *sheet {
	series := subjects.topics + 1
	return &sheet{net: net, posts: posts, subjects: subjects, counts: make([]int, series), placed: make([][]placed, series)}
}

// fill takes the posts from one Unix time up to another.
func (s *sheet) fill(from, to int64) {
	s.from, s.to, s.rows, s.total, s.unplaced = from, to, s.rows[:0], 0, 0
	for series := range s.placed {
		s.counts[series], s.placed[series] = 0, s.placed[series][:0]
	}
	var list []int32
	for row, end := s.posts.Search(from), s.posts.Search(to); row < end; row++ {
		if s.subjects.dropped.Has(row) {
			continue
		}
		weight := s.posts.WeightOf(row)
		s.total += weight
		list = s.subjects.of(list[:0], s.posts, row)
		if len(list) == 0 {
			continue
		}
		s.rows = append(s.rows, row)
		at, inside := s.net.place(row, s.posts.Point(row))
		inside = inside && !s.posts.Is(row, s.subjects.vague)
		if !inside {
			s.unplaced += weight
		}
		for _, series := range list {
			s.counts[series] += weight
			if inside {
				s.placed[series] = append(s.placed[series], at)
			}
		}
	}
}

// field is the counts of one series in one segment.
type field struct {
	*sheet
	series  int
	count   int
	cells   []spatial.Cell
	starts  []int            // where each cell's posts begin among the placed, then their end
	pattern *spatial.Pattern // nil if every cell has the same count
}

// field counts a series by cell. The result holds until the next call.
func (s *sheet) field(series int) *field {
	f, list, cols := &s.last, s.placed[series], uint64(s.net.Cols)
	*f = field{sheet: s, series: series, cells: f.cells[:0], starts: f.starts[:0]}
	s.spare = s.net.sortByCell(list, s.spare)
	for i, p := range list {
		if cell := s.net.cellOf(p); i == 0 || cell != s.net.cellOf(list[i-1]) {
			f.cells = append(f.cells, spatial.Cell{Row: int32(cell / cols), Col: int32(cell % cols)})
			f.starts = append(f.starts, i)
		}
		weight := s.posts.WeightOf(s.net.rowOf(p))
		f.cells[len(f.cells)-1].Value += float64(weight)
		f.count += weight
	}
	f.starts = append(f.starts, len(list))
	f.pattern, _ = spatial.NewPattern(s.net.lattice, f.cells) // the cells are valid, so only a constant grid fails
	return f
}

// share returns the series' part of all the segment's posts, placed or not.
func (f *field) share() float64 { return float64(f.counts[f.series]) / float64(f.total) }

func (f *field) postsIn(cell int) []placed {
	return f.placed[f.series][f.starts[cell]:f.starts[cell+1]]
}
