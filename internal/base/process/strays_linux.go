package process

import (
	"os"
	"strconv"
	"strings"
	"syscall"
)

// descendants finds what programs have started, since browsers and web servers leave its group.
// Each handle stays with its process, so a later kill cannot reach another that has the same id.
func descendants(parents ...*os.Process) []*os.Process {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc") // without it, the group is all that is known
	for _, entry := range entries {
		child, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // it may have ended
		if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > 1 {
			parent, _ := strconv.Atoi(fields[1])
			children[parent] = append(children[parent], child)
		}
	}
	var found []*os.Process
	var queue []int
	for _, parent := range parents {
		if parent.Signal(syscall.Signal(0)) == nil { // otherwise its id may be another's by now
			queue = append(queue, children[parent.Pid]...)
			delete(children, parent.Pid)
		}
	}
	for ; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		if process, err := os.FindProcess(queue[0]); err == nil {
			found = append(found, process)
		}
	}
	return found
}
