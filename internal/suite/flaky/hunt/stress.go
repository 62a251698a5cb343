package hunt

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// maxBusyThreads keeps a large shared machine usable.
const maxBusyThreads = 16

// contend keeps one thread busy for each CPU until stop is called. They are ours, so none outlives us.
func contend() (stop func()) {
	var stopped atomic.Bool
	var busy sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxBusyThreads) {
		busy.Go(func() {
			for !stopped.Load() { // spinning is the point
			}
		})
	}
	return func() {
		stopped.Store(true)
		busy.Wait()
	}
}
