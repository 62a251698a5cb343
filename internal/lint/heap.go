package lint

import (
	"os"
	"runtime"
	"runtime/metrics"
	"sync"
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

// heapWatch says when a run should forget the helpers that it has parsed. Files are linted in the
// order of their paths, so in a large monorepo most helpers are never needed again.
type heapWatch struct {
	mu        sync.Mutex
	files     int    // since the last time
	lowest    uint64 // of the live heap since then
	allowance uint64 // for its growth
}

func newHeapWatch() *heapWatch { return &heapWatch{lowest: liveHeap(), allowance: 96 << 20} }

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// isFull is asked after each test file, with the size of the live heap.
func (w *heapWatch) isFull(live uint64) bool {
	const fewFiles = 500
	w.mu.Lock()
	defer w.mu.Unlock()
	w.files++
	if w.lowest = min(w.lowest, live); live-w.lowest < w.allowance {
		return false
	}
	if w.files < fewFiles {
		w.allowance *= 2 // every test needs that much, and would only parse it again
		return false
	}
	w.files, w.lowest = 0, live
	return true
}
