package hunt

import (
	"context"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/testvet/testvet/internal/runner"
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

func canDetectRaces(ctx context.Context, job *runner.Job) bool {
	cgo, err := runner.Command{Args: []string{"go", "env", "CGO_ENABLED"}, Dir: job.Dir}.Run(ctx, job.Root, time.Minute)
	return err == nil && (strings.HasSuffix(strings.TrimSpace(cgo), "1") || runtime.GOOS == "darwin")
}
