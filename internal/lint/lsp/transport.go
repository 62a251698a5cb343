package lsp

import (
	"context"
	"io"

	"github.com/sourcegraph/jsonrpc2"
)

type stream struct {
	io.Reader
	io.Writer
}

func (stream) Close() error { return nil }

// inbox queues messages, so that a burst of keystrokes is read in full and linted once.
type inbox chan *jsonrpc2.Request

func (i inbox) Handle(ctx context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	select {
	case i <- request:
	case <-ctx.Done():
	}
}

// lingering keeps the connection open when its input ends, so that the requests already read are answered.
type lingering struct {
	jsonrpc2.ObjectStream
	ended    chan error
	answered <-chan struct{}
}

func (l lingering) ReadObject(v any) error {
	err := l.ObjectStream.ReadObject(v)
	if err == nil {
		return nil
	}
	l.ended <- err
	<-l.answered
	return io.EOF
}
