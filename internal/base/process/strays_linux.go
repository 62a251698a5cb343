package process

import (
	"os"
	"strconv"
	"strings"
)

// descendants finds what a program has started, since browsers and web servers leave its group.
// Each handle stays with its process, so a later kill cannot reach another that has the same id.
func descendants(pid int) []*os.Process {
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
	for queue := children[pid]; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		if process, err := os.FindProcess(queue[0]); err == nil {
			found = append(found, process)
		}
	}
	return found
}
