package lint

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"github.com/testvet/testvet/internal/workspace"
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
		preferHugePages()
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
	userLimit int64
	tightened bool
}

func newHeapWatch() *heapWatch {
	return &heapWatch{lowest: liveHeap(), allowance: 96 << 20, userLimit: debug.SetMemoryLimit(-1)}
}

// afterFile is safe for concurrent use. A heap that is large already may grow by half, instead of doubling.
func (w *heapWatch) afterFile(tree *workspace.Tree) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if live := liveHeap(); w.isFull(live) {
		tree.Forget()
		debug.SetMemoryLimit(min(w.userLimit, max(768<<20, int64(live+live/2))))
		w.tightened = true
	}
}

func (w *heapWatch) stop(tree *workspace.Tree) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.tightened {
		tree.Forget()
		runtime.GC() // what comes next is paced by what is left
		debug.SetMemoryLimit(w.userLimit)
	}
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// isFull is asked after each test file, with the size of the live heap.
func (w *heapWatch) isFull(live uint64) bool {
	const fewFiles = 500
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
