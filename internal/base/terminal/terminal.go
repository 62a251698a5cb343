// Package terminal is colour, progress and prompts, each of which stands down in a pipe or a CI log.
package terminal

import (
	"bufio"
	"io"
	"os"

	"github.com/mattn/go-isatty"
)

// Is reports whether a reader or writer is a terminal.
func Is(stream any) bool {
	file, ok := underlying(stream).(*os.File)
	return ok && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd()))
}

// Buffer is a buffered writer that Is and StyleFor can see through.
type Buffer struct {
	*bufio.Writer
	target io.Writer
}

// NewBuffer buffers w.
func NewBuffer(w io.Writer) Buffer { return Buffer{bufio.NewWriterSize(w, 64<<10), w} }

func underlying(stream any) any {
	if buffer, ok := stream.(Buffer); ok {
		return underlying(buffer.target)
	}
	return stream
}
