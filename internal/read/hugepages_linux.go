package read

import (
	"os"
	"syscall"
	"unsafe"
)

// preferHugePages asks for a large new column to be mapped in few pages. Faulting
// in small ones otherwise takes a good part of the time to read a file.
func preferHugePages[T any](column []T) {
	const worthIt = 8 << 20
	var value T
	size := cap(column) * int(unsafe.Sizeof(value))
	if size >= worthIt {
		memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(column))), size)
		_ = syscall.Madvise(memory[:size-size%os.Getpagesize()], syscall.MADV_HUGEPAGE) // only advice
	}
}
