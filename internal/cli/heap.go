package cli

import (
	"os"
	"runtime"
)

// heapFloor is added to the live heap that the collector paces itself by.
const heapFloor = 32 << 20

// collectLessOften serves analysis, which makes much garbage and keeps little: left alone, the
// collector would run every few megabytes. The memory that it reserves is never touched, so it
// costs none, and unlike a higher GOGC it does not multiply a large heap.
func collectLessOften() (restore func()) {
	var reserve []byte
	if os.Getenv("GOGC") == "" {
		reserve = make([]byte, heapFloor)
	}
	return func() { runtime.KeepAlive(reserve) }
}
