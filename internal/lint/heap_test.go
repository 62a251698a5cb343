package lint

import "testing"

func TestHelpersAreForgottenWhenManyFilesHaveGrownTheHeap(t *testing.T) {
	for name, tc := range map[string]struct {
		growth func(file uint64) uint64
		want   int
	}{
		"each package has helpers of its own": {func(file uint64) uint64 { return file << 17 }, 3},
		"the first test needs them all":       {func(file uint64) uint64 { return min(file, 1) * 300 << 20 }, 0},
		"a small project":                     {func(file uint64) uint64 { return file << 10 }, 0},
	} {
		watch, forgotten := newHeapWatch(), 0
		for file := range uint64(3000) {
			if watch.isFull(tc.growth(file)) {
				forgotten++
			}
		}
		if forgotten != tc.want {
			t.Errorf("%s: forgot %d times, want %d", name, forgotten, tc.want)
		}
	}
}
