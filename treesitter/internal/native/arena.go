package native

// #include <stdlib.h>
// #include "flat.h"
import "C"

import (
	"runtime"
	"sync"
	"unsafe"
)

// arena is the C memory for the nodes of one parse, and for the tokens that the next may meet again.
// Its pages cost nothing until they are used.
type arena struct {
	start unsafe.Pointer
	size  int
}

const (
	arenaBytesPerByte = 128      // of text; ordinary code needs a quarter of that
	pooledArenaSize   = 16 << 20 // a larger arena is freed after its parse
)

// idleArenas keeps one arena for each core.
var idleArenas = sync.OnceValue(func() chan arena { return make(chan arena, runtime.GOMAXPROCS(0)) })

func takeArena(textSize int) arena {
	size := max(textSize*arenaBytesPerByte, pooledArenaSize)
	if size == pooledArenaSize {
		select {
		case idle := <-idleArenas():
			return idle
		default:
		}
	}
	return newArena(size)
}

func newArena(size int) arena { return arena{C.tv_new_arena(C.size_t(size)), size} }

func (a arena) release() {
	if a.size == pooledArenaSize {
		select {
		case idleArenas() <- a:
			return
		default:
		}
	}
	C.free(a.start)
}
