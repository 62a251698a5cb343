// Package native parses text with a tree-sitter grammar and flattens the tree in the same cgo call.
package native

/*
#include <stdlib.h>
#include "flat.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"slices"
	"time"
	"unsafe"

	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
)

var errGaveUp = errors.New("the text needs error recovery")

type timeoutError struct{}

func (timeoutError) Error() string {
	return "parsing took too long; if this is generated code or data, exclude the file"
}

func (timeoutError) Timeout() bool { return true }

// Parse returns the tree of text as the grammar reads it.
func (l *Language) Parse(text string, timeout time.Duration) (*syntax.Tree, error) {
	tree, err := l.parseValid(text)
	if errors.Is(err, errGaveUp) {
		return l.parseAny(text, timeout)
	}
	return tree, err
}

func (l *Language) parseValid(text string) (*syntax.Tree, error) {
	return l.parseIn(takeArena(len(text)), text)
}

func (l *Language) parseIn(memory arena, text string) (*syntax.Tree, error) {
	defer memory.release()
	return l.tree(text, C.tv_parse_valid(l.pointer, chars(text), C.uint32_t(len(text)), memory.start, C.size_t(memory.size)))
}

func (l *Language) parseAny(text string, timeout time.Duration) (*syntax.Tree, error) {
	return l.tree(text, C.tv_parse_any(l.pointer, chars(text), C.uint32_t(len(text)), C.uint64_t(max(timeout.Microseconds(), 1))))
}

func chars(text string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(text))) }

// tree moves a result to the Go heap.
func (l *Language) tree(text string, result C.tv_result) (*syntax.Tree, error) {
	defer C.free(unsafe.Pointer(result.entries))
	switch result.status {
	case C.TV_GAVE_UP:
		return nil, errGaveUp
	case C.TV_TIMEOUT:
		return nil, timeoutError{}
	case C.TV_TOO_DEEP:
		return nil, fmt.Errorf("the code nests more than %d levels deep; split the expression or exclude the file", C.TV_MAX_DEPTH)
	case C.TV_NO_MEMORY:
		return nil, errors.New("out of memory")
	case C.TV_BAD_LANGUAGE:
		return nil, errors.New("the grammar was generated for another version of tree-sitter")
	}
	entries := unsafe.Slice((*syntax.Entry)(unsafe.Pointer(result.entries)), result.count)
	tree := &syntax.Tree{Text: text, Grammar: l.grammar, Entries: slices.Clone(entries)}
	if result.has_error {
		tree.Errors = errorSpans(tree.Entries)
	}
	return tree, nil
}

// errorSpans returns the outermost error nodes and the missing tokens of a tree that has some.
func errorSpans(entries []syntax.Entry) (spans []source.Span) {
	for i := 0; i < len(entries); i++ {
		if entry := entries[i]; entry.Flags&(syntax.Error|syntax.Missing) != 0 {
			spans = append(spans, source.Span{Lo: entry.Lo, Hi: entry.Hi})
			i = int(entry.End) - 1
		}
	}
	return spans
}
