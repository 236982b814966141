package memory

import "syscall"

// preferHugePages is only advice, so a refusal changes nothing. Go aligns large objects to pages.
func preferHugePages(data []byte) { _ = syscall.Madvise(data, syscall.MADV_HUGEPAGE) }
