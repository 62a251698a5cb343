// Package native parses text with the tree-sitter runtime and flattens the tree in one cgo call.
package native

/*
#include <stdlib.h>
#include "parse.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/testvet/testvet/internal/syntax"
)

// MaxDepth limits how deeply nodes nest, because the frontends recurse.
const MaxDepth = 2000

// arenaSize holds the tree of all but the largest files. Pages cost memory only once they are used.
const arenaSize = 16 << 20

type timeoutError struct{}

func (timeoutError) Error() string {
	return "parsing took too long; if this is generated code or data, exclude the file"
}
func (timeoutError) Timeout() bool { return true }

// idleArenas keeps one arena for each core.
var idleArenas = sync.OnceValue(func() chan *C.tv_arena {
	C.tv_install_allocator()
	return make(chan *C.tv_arena, runtime.GOMAXPROCS(0))
})

func takeArena() *C.tv_arena {
	select {
	case arena := <-idleArenas():
		return arena
	default:
		return &C.tv_arena{base: (*C.char)(C.malloc(arenaSize)), size: arenaSize}
	}
}

func returnArena(arena *C.tv_arena) {
	select {
	case idleArenas() <- arena:
	default:
		C.free(unsafe.Pointer(arena.base))
	}
}

// Parse returns the nodes of text, and whether any is an error or missing.
func (l *Language) Parse(text string, timeout time.Duration) (entries []syntax.Entry, hasError bool, err error) {
	arena := takeArena()
	defer returnArena(arena)
	result := C.tv_parse(arena, l.pointer, (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.uint32_t(len(text)),
		C.uint64_t(timeout.Microseconds()), MaxDepth)
	defer C.free(unsafe.Pointer(result.entries))
	switch result.status {
	case C.TV_TIMEOUT:
		return nil, false, timeoutError{}
	case C.TV_TOO_DEEP:
		return nil, false, fmt.Errorf("the code nests more than %d levels deep; split the expression or exclude the file", MaxDepth)
	case C.TV_NO_MEMORY:
		return nil, false, errors.New("out of memory")
	case C.TV_BAD_LANGUAGE:
		return nil, false, errors.New("the grammar was generated for another version of tree-sitter")
	}
	return slices.Clone(unsafe.Slice((*syntax.Entry)(unsafe.Pointer(result.entries)), result.count)), bool(result.has_error), nil
}
