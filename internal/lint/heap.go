package lint

import (
	"os"
	"runtime"
)

// heapFloor is added to the live heap that the collector paces itself by.
const heapFloor = 32 << 20

// CollectLessOften is for a process that lints, which makes much garbage and keeps little: left alone, the
// collector would run every few megabytes. The memory that it reserves is never touched, so it
// costs none, and unlike a higher GOGC it does not multiply a large heap.
func CollectLessOften() (restore func()) {
	var reserve []byte
	if os.Getenv("GOGC") == "" {
		reserve = make([]byte, heapFloor)
	}
	return func() { runtime.KeepAlive(reserve) }
}
