package lint

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// BenchmarkHeapSettings reports the CPU time of a cold command without huge pages, and without all of
// CollectLessOften, as multiples of that with them. Both hold for a whole process, so it starts $TESTVET.
func BenchmarkHeapSettings(b *testing.B) {
	roots := projects(b)
	if os.Getenv("TESTVET") == "" {
		b.Skip("needs a built testvet; name its absolute path in TESTVET")
	}
	cpu := func(gogc string, smallPages uintptr) (total time.Duration) {
		if err := unix.Prctl(unix.PR_SET_THP_DISABLE, smallPages, 0, 0, 0); err != nil { // children inherit it
			b.Fatal(err)
		}
		for _, root := range roots {
			command := exec.CommandContext(b.Context(), os.Getenv("TESTVET"), "lint", "--no-cache", "--fail-on=never", "--format=json")
			command.Dir, command.Env = root, append(os.Environ(), "GOGC="+gogc)
			if err := command.Run(); err != nil {
				b.Fatal(err)
			}
			total += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		}
		return total
	}
	var with, smallPages, without time.Duration
	for b.Loop() {
		smallPages, without, with = smallPages+cpu("", 1), without+cpu("100", 0), with+cpu("", 0)
	}
	b.ReportMetric(float64(smallPages)/float64(with), "x-without-huge-pages")
	b.ReportMetric(float64(without)/float64(with), "x-without-both")
}
