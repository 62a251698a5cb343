package lint

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferHugePages marks the memory that the heap will grow into, and frees it again. Faulting it
// in 4 KB at a time would take a tenth of a run.
func preferHugePages() {
	_ = unix.Madvise(make([]byte, 2*heapFloor), unix.MADV_HUGEPAGE) // only advice
	runtime.GC()
}
