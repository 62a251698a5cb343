package lint

import "runtime"

// SpareProcessor is for a process that lints. It returns the number of workers, and gives the scheduler one
// processor more. Without an idle one, the scheduler takes a worker's away during each parse, which is
// a call into C, and the switches cost a tenth of a run.
func SpareProcessor() (workers int, restore func()) {
	workers = runtime.GOMAXPROCS(0)
	if workers > 1 {
		runtime.GOMAXPROCS(workers + 1)
	}
	return workers, func() { runtime.GOMAXPROCS(workers) }
}
