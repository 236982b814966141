package post

// Lists is a column whose values are lists, stored end to end. Row i is
// Items[Starts[i]:Starts[i+1]]. With no Starts, every row is empty.
type Lists[T any] struct {
	Starts []uint32
	Items  []T
}

// At returns row i.
func (l Lists[T]) At(i int) []T {
	if len(l.Starts) == 0 {
		return nil
	}
	return l.Items[l.Starts[i]:l.Starts[i+1]]
}

// All returns the items of every row, in order.
func (l Lists[T]) All() []T {
	if len(l.Starts) == 0 {
		return nil
	}
	return l.Items[l.Starts[0]:l.Starts[len(l.Starts)-1]]
}

// Add appends a row.
func (l *Lists[T]) Add(items ...T) {
	if len(l.Starts) == 0 {
		l.Starts = append(l.Starts, uint32(len(l.Items)))
	}
	l.Items = append(l.Items, items...)
	l.Starts = append(l.Starts, uint32(len(l.Items)))
}

func (l Lists[T]) slice(from, to int) Lists[T] {
	if len(l.Starts) == 0 {
		return Lists[T]{}
	}
	end := l.Starts[to]
	return Lists[T]{Starts: l.Starts[from : to+1 : to+1], Items: l.Items[:end:end]}
}

func (l Lists[T]) gather(rows []int32) Lists[T] {
	if len(l.Starts) == 0 {
		return Lists[T]{}
	}
	size := 0
	for _, row := range rows {
		size += int(l.Starts[row+1] - l.Starts[row])
	}
	out := Lists[T]{Starts: make([]uint32, 1, len(rows)+1), Items: make([]T, 0, size)}
	for _, row := range rows {
		out.Add(l.At(int(row))...)
	}
	return out
}
