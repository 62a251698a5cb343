//go:build !linux

package process

import "os"

// descendants leaves it to the group, which on Windows no process can leave.
func descendants(...*os.Process) []*os.Process { return nil }
