package golang

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/source"
)

// markExamples makes tests of the examples that state their output. The others are compiled and never run.
func markExamples(file *model.File) {
	for _, example := range file.Blocks {
		if example.Role != model.Benchmark || !strings.HasPrefix(example.Name, "Example") {
			continue
		}
		first, _ := slices.BinarySearchFunc(file.Comments, example.Span.Lo, func(comment source.Span, offset uint32) int { return int(comment.Lo) - int(offset) })
		for _, comment := range file.Comments[first:] {
			if !example.Span.Contains(comment) {
				break
			}
			text := strings.ToLower(strings.TrimLeft(file.Source.Slice(comment), "/* \t\r\n"))
			text, anyOrder := strings.CutPrefix(text, "unordered ")
			if !strings.HasPrefix(text, "output:") {
				continue
			}
			example.Role, example.Marks = model.Test, model.MayAssert|model.Counts
			if anyOrder {
				example.Marks |= model.Unordered
			}
		}
	}
}
