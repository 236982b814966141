// Package memory allocates the large columns that posts are held in, and moves what is seldom read to the disk.
package memory

import "unsafe"

// hugePage is the size of a huge page on the common processors.
const hugePage = 2 << 20

// Column is make for a slice with no pointers that will be filled from its start. Where the system
// can, a large one gets huge pages: faulting in small ones costs as much as parsing what goes in them.
func Column[T any](length, capacity int) []T {
	column := make([]T, length, capacity)
	if size := capacity * int(unsafe.Sizeof(*new(T))); size >= 2*hugePage {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(column))), size))
	}
	return column
}

// Loaded keeps the compiler from dropping the reads that gave a value. A short loop that reads from many
// scattered places has them come from memory side by side, where the loop that uses them would wait for each in turn.
//
//go:noinline
func Loaded[T any](T) {}
