package read

import (
	"cmp"
	"iter"
	"maps"
	"math/bits"
	"slices"

	"github.com/throng/throng/internal/post"
)

// repeats yields each set of rows that share a key other than 0, in ascending order of row.
func repeats(keys []uint64) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		type keyed struct {
			key uint64
			row int32
		}
		var suspects []keyed
		shared := sharedBits(keys)
		for row, key := range keys {
			if key != 0 && shared.has(key) {
				suspects = append(suspects, keyed{key, int32(row)})
			}
		}
		slices.SortFunc(suspects, func(a, b keyed) int {
			if a.key != b.key {
				return cmp.Compare(a.key, b.key)
			}
			return int(a.row - b.row)
		})
		var rows []int32
		for i, suspect := range suspects {
			if rows = append(rows, suspect.row); i+1 == len(suspects) || suspects[i+1].key != suspect.key {
				if len(rows) > 1 && !yield(rows) {
					return
				}
				rows = rows[:0]
			}
		}
	}
}

// bloom is a Bloom filter that keeps the three bits of a key in one word.
type bloom []uint64

func (b bloom) locate(key uint64) (word *uint64, mask uint64) {
	high, low := bits.Mul64(key, 0xd6e8feb86659fd93)
	key = high ^ low
	at, _ := bits.Mul64(key, uint64(len(b)))
	return &b[at], 1<<(key&63) | 1<<(key>>6&63) | 1<<(key>>12&63)
}

func (b bloom) has(key uint64) bool {
	word, mask := b.locate(key)
	return *word&mask == mask
}

// sharedBits returns a filter that holds every repeated key, and about one in 200 of the others.
func sharedBits(keys []uint64) bloom {
	seen, shared := make(bloom, len(keys)/4+1), make(bloom, len(keys)/16+1)
	for _, key := range keys {
		word, mask := seen.locate(key)
		if *word&mask == mask {
			again, mask := shared.locate(key)
			*again |= mask
		}
		*word |= mask
	}
	return shared
}

// inSerialOrder reports whether ids are numbers that only rise, and so cannot repeat.
func inSerialOrder(ids []uint64) bool {
	for i := 1; i < len(ids); i++ {
		if ids[i]*serialInverse <= ids[i-1]*serialInverse {
			return false
		}
	}
	return true
}

// dropRepeatedIDs keeps one row of each id, chosen by what it holds and not by where it
// stands. If the column was only guessed to hold ids, and many rows that share one
// differ in time, then it numbers something else: only true copies are dropped.
func (r *Result) dropRepeatedIDs(guessed bool) {
	const fewClashes, clashShare = 10, 20
	p := r.Posts
	if inSerialOrder(p.ID) {
		return
	}
	var copies, clashes []int32
	for rows := range repeats(p.ID) {
		slices.SortFunc(rows, func(a, b int32) int { return p.Compare(int(a), int(b)) })
		for i := 1; i < len(rows); i++ {
			row, before := int(rows[i]), int(rows[i-1])
			// An exact place and a coarse one can be of the same post.
			if p.Fingerprint(row) == p.Fingerprint(before) || p.Time[row] == p.Time[before] && p.Is(row, post.Coarse) {
				copies = append(copies, rows[i])
			} else {
				clashes = append(clashes, rows[i])
			}
		}
	}
	switch {
	case guessed && len(clashes) > fewClashes && len(clashes)*clashShare > p.Len():
		r.note("%d rows share an id with a row of another time or place, so the ids do not identify posts, and those rows were kept; "+
			"name the column with --id to keep one row for each id", len(clashes))
		p.ID = nil
	case len(clashes) > 0:
		r.note("%d of the rows with a repeated id differ in time or place from the one that was kept; --id none keeps them all", len(clashes))
		copies = append(copies, clashes...)
	}
	slices.Sort(copies)
	r.Sieve.Drop(post.RepeatedID, copies)
}

// filePair is two of a result's files, the earlier first.
type filePair struct{ first, second int }

// overlap is what two files have in common.
type overlap struct {
	matched int     // rows that the other file has as many of
	copies  []int32 // one file's rows for each that both have
}

// dropOverlaps finds rows with no id that are in two files. Equal rows may be
// separate posts, so they are dropped only where the files agree all through the
// time that both cover, as two exports of one feed do. Otherwise they are noted.
func (r *Result) dropOverlaps() {
	times := r.timesByFile()
	if !anyOverlap(times) {
		return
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
		} else if doubtful += len(o.copies); doubtful == len(o.copies) {
			example = pair
		}
	}
	if doubtful > 0 {
		r.note("%d rows have the time and place of a row in another file, as in %s and %s; with no ids to tell, they were kept as separate posts",
			doubtful, r.Files[example.first].Name, r.Files[example.second].Name)
	}
	slices.Sort(dropped)
	r.Sieve.Drop(post.RepeatedRow, slices.Compact(dropped))
}

// fileTimes is the times of a file's posts.
type fileTimes struct {
	all         []int64
	first, last int64
}

// timesByFile returns nothing if ids leave no room for doubt.
func (r *Result) timesByFile() []fileTimes {
	p := r.Posts
	if len(r.Files) < 2 || len(p.ID) > 0 && !slices.Contains(p.ID, 0) {
		return nil
	}
	times, from := make([]fileTimes, len(r.Files)), 0
	for i, file := range r.Files {
		to := from
		for to < p.Len() && int(r.Sieve.Origin(int32(to))) < file.end {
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
	return sizeIf(from < to, min(count(a.all), count(b.all)))
}

// findOverlaps compares each file that has a row with the earlier file that has most copies of it.
func (r *Result) findOverlaps() map[filePair]*overlap {
	p := r.Posts
	keys := make([]uint64, p.Len())
	for i := range keys {
		if keys[i] = p.Fingerprint(i) + uint64(p.WeightOf(i)); len(p.Source) > 0 {
			keys[i] += uint64(p.Source[i]) << 32
		}
	}
	overlaps := map[filePair]*overlap{}
	for rows := range repeats(keys) {
		var earlier []int32
		for earlierFile := 0; len(rows) > 0; {
			file, n := r.fileOf(r.Sieve.Origin(rows[0])), 1
			for n < len(rows) && int(r.Sieve.Origin(rows[n])) < r.Files[file].end {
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
