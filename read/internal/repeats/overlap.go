package repeats

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
)

// File is the rows that came from one file.
type File struct {
	Name string
	End  int // the first number of a row that is in a later one
}

// input is some files' rows, in the order in which they were read.
type input struct {
	*post.Sieve
	Files []File
}

func (r input) fileOf(origin int32) int {
	return sort.Search(len(r.Files), func(i int) bool { return r.Files[i].End > int(origin) })
}

// filePair is two of the files, the earlier first.
type filePair struct{ first, second int }

// overlap is what two files have in common.
type overlap struct {
	matched int     // rows that the other file has as many of
	copies  []int32 // one file's rows for each that both have
}

// DropOverlaps finds rows with no id that are in two files. Equal rows may be
// separate posts, so they are dropped only where the files agree all through the
// time that both cover, as two exports of one feed do. Otherwise they are noted.
func DropOverlaps(sieve *post.Sieve, files []File) (notes []advice.Note) {
	r := input{sieve, files}
	times := r.timesByFile()
	if !anyOverlap(times) {
		return nil
	}
	if wall := func(f post.Flag) bool { return f&post.WallClock != 0 }; slices.ContainsFunc(r.Flags, wall) &&
		slices.ContainsFunc(r.Flags, func(f post.Flag) bool { return !wall(f) }) {
		notes = append(notes, advice.Notef("the files overlap in time and have no ids, and only some of their times have an offset, so a post that is in two may count twice"))
	}
	overlaps := r.findOverlaps()
	var dropped []int32
	doubtful, example := 0, filePair{}
	for _, pair := range slices.SortedFunc(maps.Keys(overlaps), func(a, b filePair) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.second, b.second))
	}) {
		o := overlaps[pair]
		if inside := rowsInCommonSpan(times[pair.first], times[pair.second]); inside > 0 && 10*o.matched >= 9*inside {
			dropped = append(dropped, o.copies...)
			continue
		}
		if doubtful == 0 {
			example = pair
		}
		doubtful += len(o.copies)
	}
	if doubtful > 0 {
		notes = append(notes, advice.Notef("%d rows have the time and place of a row in another file, as in %s and %s; with no ids to tell, they were kept as separate posts",
			doubtful, r.Files[example.first].Name, r.Files[example.second].Name))
	}
	slices.Sort(dropped)
	r.Drop(post.RepeatedRow, slices.Compact(dropped))
	return notes
}

// fileTimes is the times of a file's posts.
type fileTimes struct {
	all         []int64
	first, last int64
}

// timesByFile returns nothing if ids leave no room for doubt.
func (r input) timesByFile() []fileTimes {
	p := r.Posts
	if len(r.Files) < 2 || len(p.ID) > 0 && !slices.Contains(p.ID, 0) {
		return nil
	}
	times, from := make([]fileTimes, len(r.Files)), 0
	for i, file := range r.Files {
		to := from
		for to < p.Len() && int(r.Origin(int32(to))) < file.End {
			to++
		}
		if to > from {
			times[i] = fileTimes{all: p.Time[from:to], first: slices.Min(p.Time[from:to]), last: slices.Max(p.Time[from:to])}
		}
		from = to
	}
	return times
}

func anyOverlap(times []fileTimes) bool {
	times = slices.DeleteFunc(slices.Clone(times), func(t fileTimes) bool { return len(t.all) == 0 })
	slices.SortFunc(times, func(a, b fileTimes) int { return cmp.Compare(a.first, b.first) })
	for i := 1; i < len(times); i++ {
		if times[i].first <= times[i-1].last {
			return true
		}
	}
	return false
}

// rowsInCommonSpan counts, in the file that has fewer, the rows in the time that both cover.
// It is 0 if that is one instant.
func rowsInCommonSpan(a, b fileTimes) int {
	from, to := max(a.first, b.first), min(a.last, b.last)
	count := func(times []int64) (n int) {
		for _, unix := range times {
			if unix >= from && unix <= to {
				n++
			}
		}
		return n
	}
	if from >= to {
		return 0
	}
	return min(count(a.all), count(b.all))
}

// findOverlaps compares each file that has a row with the earlier file that has most copies of it.
func (r input) findOverlaps() map[filePair]*overlap {
	p := r.Posts
	keys := make([]uint64, p.Len())
	for i := range keys {
		keys[i] = p.Fingerprint(i) + uint64(p.WeightOf(i))
		if len(p.Source) > 0 {
			keys[i] += uint64(p.Source[i]) << 32
		}
	}
	overlaps := map[filePair]*overlap{}
	for rows := range Sets(keys) {
		var earlier []int32
		for earlierFile := 0; len(rows) > 0; {
			file, n := r.fileOf(r.Origin(rows[0])), 1
			for n < len(rows) && int(r.Origin(rows[n])) < r.Files[file].End {
				n++
			}
			if pair := (filePair{earlierFile, file}); earlier != nil && (!hasID(p, earlier[0]) || !hasID(p, rows[0])) {
				if overlaps[pair] == nil {
					overlaps[pair] = new(overlap)
				}
				overlaps[pair].add(p, earlier, rows[:n])
			}
			if n >= len(earlier) {
				earlier, earlierFile = rows[:n], file
			}
			rows = rows[n:]
		}
	}
	return overlaps
}

func hasID(p *post.Posts, row int32) bool { return len(p.ID) > 0 && p.ID[row] != 0 }

// add takes the rows of one time and place in each of the two files.
func (o *overlap) add(p *post.Posts, first, second []int32) {
	if len(first) == len(second) {
		o.matched += len(first)
	}
	if len(first) < len(second) || len(first) == len(second) && p.Compare(int(first[0]), int(second[0])) > 0 {
		second = first
	}
	o.copies = append(o.copies, second...)
}
