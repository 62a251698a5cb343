package lsp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/testvet/testvet/internal/base/lazy"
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
	for {
		var body json.RawMessage
		if err := l.ObjectStream.ReadObject(&body); err != nil {
			l.ended <- err
			<-l.answered
			return io.EOF
		}
		failure := decode(body, v)
		if failure == nil {
			return nil
		}
		var request struct{ ID *jsonrpc2.ID }
		if json.Unmarshal(body, &request) != nil {
			request.ID = nil
		}
		_ = l.WriteObject(map[string]any{"jsonrpc": "2.0", "id": request.ID, "error": failure}) // if the editor has gone, the next read tells
	}
}

// decode leaves message as it was if the body is none.
func decode(body []byte, message any) *jsonrpc2.Error {
	if !json.Valid(body) {
		return &jsonrpc2.Error{Code: jsonrpc2.CodeParseError, Message: "the message is not JSON of the length that its Content-Length header gives"}
	}
	if body = bytes.TrimSpace(body); body[0] != '{' || json.Unmarshal(body, message) != nil {
		reflect.ValueOf(message).Elem().SetZero()
		return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the message is not one JSON-RPC request, notification or response"}
	}
	return nil
}

// framing hands on each body as it is. The library's codec loses its place in the stream after a bad one.
type framing struct{ jsonrpc2.VSCodeObjectCodec }

// contentLength need not start its line, which may hold the rest of a message whose length was wrong.
var contentLength = lazy.Regexp(`(?i)content-length: *(\d{1,9})\s*$`)

func (framing) ReadObject(stream *bufio.Reader, body any) error {
	var length int64
	for inHeader := false; ; {
		line, err := stream.ReadString('\n')
		if err != nil {
			return err
		}
		if match := contentLength().FindStringSubmatch(line); match != nil {
			length, _ = strconv.ParseInt(match[1], 10, 64) // nine digits fit
		}
		isBlank := strings.TrimSpace(line) == ""
		if isBlank && inHeader {
			break
		}
		inHeader = !isBlank
	}
	read, err := io.ReadAll(io.LimitReader(stream, length))
	*body.(*json.RawMessage) = read
	return err
}
