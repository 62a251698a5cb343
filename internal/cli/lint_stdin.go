package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/testvet/testvet/internal/base/source"
)

// readInput returns standard input as the overlay of one file. Ctrl-C ends the wait for it.
func readInput(ctx context.Context, stdin io.Reader, path string) (map[string]*source.File, error) {
	var file *source.File
	done := make(chan error, 1)
	go func() {
		saved, err := io.ReadAll(io.LimitReader(stdin, source.MaxDataSize+1))
		if err == nil {
			err = source.CheckSize(int64(len(saved)), source.MaxDataSize)
		}
		if err == nil {
			file, err = source.Decode(path, saved)
		}
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, fmt.Errorf("stopped while waiting for standard input: %w", context.Cause(ctx))
	case err := <-done:
		if err != nil {
			return nil, fmt.Errorf("standard input: %w", err)
		}
		return map[string]*source.File{path: file}, nil
	}
}
