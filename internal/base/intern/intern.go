// Package intern stands numbers in for the strings that many posts share.
package intern

// Names numbers strings in the order in which they are first seen.
type Names struct {
	List []string
	ids  map[string]int32
}

// ID returns the number of name, adding it if it is new.
func (n *Names) ID(name string) int32 {
	if n.ids == nil {
		n.ids = make(map[string]int32, len(n.List))
		for id, known := range n.List {
			n.ids[known] = int32(id)
		}
	}
	id, ok := n.ids[name]
	if !ok {
		id = int32(len(n.List))
		n.ids[name] = id
		n.List = append(n.List, name)
	}
	return id
}

// Renumber rewrites ids, which index from, so that they index into.
func Renumber[T int32 | uint16](ids []T, from []string, into *Names) {
	if len(ids) < len(from) { // a small cut of a large vocabulary is not worth a table
		for i, id := range ids {
			ids[i] = T(into.ID(from[id]))
		}
		return
	}
	table := make([]int32, len(from))
	for i, id := range ids {
		if table[id] == 0 {
			table[id] = into.ID(from[id]) + 1
		}
		ids[i] = T(table[id] - 1)
	}
}
