// Package lsp is the language server: it lints the editor's buffers as they change.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/testvet/testvet/internal/analysis/rule"
)

// diskInterval is how often the files behind the open buffers' results are checked for changes.
// The server looks for itself because not every editor watches files: Neovim on Linux does not.
const diskInterval = time.Second

// ErrNoShutdown is how Serve ends if the editor exits without asking it to shut down.
var ErrNoShutdown = errors.New("the editor left without a shutdown request")

// Options are what the server tells the editor about testvet.
type Options struct {
	Version string
	Page    func(*rule.Rule) string // a rule's page in Markdown
}

// server is owned by the goroutine that runs serve, so it needs no lock.
type server struct {
	Options
	conn *jsonrpc2.Conn

	initialized, shutDown, exited bool
	editor                        abilities
	folders                       []string             // the workspace's folders
	documents                     map[string]*document // by path
	shownError                    string               // so that a bad config is not shown on every keystroke
}

// Serve speaks the Language Server Protocol until the editor exits or ctx ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ticker := time.NewTicker(diskInterval)
	defer ticker.Stop()
	s := &server{Options: options}
	return s.serve(ctx, stream{in, out}, ticker.C)
}

func (s *server) serve(ctx context.Context, editor io.ReadWriteCloser, diskTicks <-chan time.Time) error {
	messages := make(inbox, 256)
	s.documents = map[string]*document{}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	input := lingering{jsonrpc2.NewBufferedStream(editor, framing{}), make(chan error, 1), ctx.Done()}
	s.conn = jsonrpc2.NewConn(ctx, input, messages)
	defer s.conn.Close()
	var inputErr error
	for !s.exited && (inputErr == nil || len(messages) > 0) {
		if len(messages) == 0 && s.refreshOne(ctx) {
			continue
		}
		select {
		case request := <-messages:
			s.answer(ctx, request)
		case <-diskTicks:
			s.noticeDiskChanges()
		case inputErr = <-input.ended:
		case <-ctx.Done():
			return nil
		}
	}
	switch {
	case s.shutDown:
		return nil
	case s.exited || errors.Is(inputErr, io.EOF):
		return ErrNoShutdown
	}
	return fmt.Errorf("cannot read the editor's messages (%w); see `testvet lsp --help`", inputErr)
}

// answer drops write errors: they mean that the editor has gone, which ends the loop.
func (s *server) answer(ctx context.Context, request *jsonrpc2.Request) {
	result, failure := s.dispatch(ctx, request)
	switch {
	case request.Notif:
	case failure != nil:
		_ = s.conn.ReplyWithError(ctx, request.ID, failure)
	default:
		_ = s.conn.Reply(ctx, request.ID, result)
	}
}

func (s *server) notify(ctx context.Context, method string, params any) {
	_ = s.conn.Notify(ctx, method, params)
}

func (s *server) dispatch(ctx context.Context, request *jsonrpc2.Request) (any, *jsonrpc2.Error) {
	switch {
	case request.Method == "exit":
		s.exited = true
		return nil, nil
	case s.shutDown:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server has been shut down"}
	case !s.initialized && request.Method != "initialize":
		return nil, &jsonrpc2.Error{Code: codeServerNotInitialized, Message: "send initialize first"}
	case s.initialized && request.Method == "initialize":
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server is initialized already"}
	}
	switch request.Method {
	case "initialize":
		return call(ctx, request, s.initialize)
	case "shutdown":
		s.shutDown = true
		clear(s.documents)
		return nil, nil
	case "workspace/didChangeWorkspaceFolders":
		return call(ctx, request, s.changeFolders)
	case "textDocument/didOpen":
		return call(ctx, request, s.open)
	case "textDocument/didChange":
		return call(ctx, request, s.change)
	case "textDocument/didClose":
		return call(ctx, request, s.close)
	case "textDocument/didSave", "workspace/didChangeWatchedFiles":
		s.noticeDiskChanges()
		return nil, nil
	case "textDocument/codeAction":
		return call(ctx, request, s.codeActions)
	case "textDocument/hover":
		return call(ctx, request, s.hover)
	}
	return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "testvet does not answer " + request.Method}
}

func call[P any](ctx context.Context, request *jsonrpc2.Request, method func(context.Context, P) any) (any, *jsonrpc2.Error) {
	var params P
	if request.Params != nil {
		if err := json.Unmarshal(*request.Params, &params); err != nil {
			return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: fmt.Sprintf("%s: %v", request.Method, err)}
		}
	}
	return method(ctx, params), nil
}

func (s *server) initialize(_ context.Context, params initializeParams) any {
	s.initialized, s.editor = true, params.Capabilities.TextDocument
	s.addFolders(append(params.WorkspaceFolders, workspaceFolder{params.RootURI}))
	type object = map[string]any
	var actions any = false // an editor that takes only commands could not apply an edit
	if s.editor.CodeAction.Literals != nil {
		actions = object{"codeActionKinds": []string{kindQuickFix, kindFixAll}}
	}
	return object{
		"serverInfo": object{"name": "testvet", "version": s.Version},
		"capabilities": object{
			"positionEncoding":   "utf-16",
			"textDocumentSync":   object{"openClose": true, "change": syncWholeText, "save": true},
			"codeActionProvider": actions,
			"hoverProvider":      true,
			"workspace":          object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
		},
	}
}

func (s *server) changeFolders(_ context.Context, params foldersParams) any {
	for _, removed := range params.Event.Removed {
		s.folders = slices.DeleteFunc(s.folders, func(folder string) bool { return folder == pathOf(removed.URI) })
	}
	s.addFolders(params.Event.Added)
	for _, doc := range s.documents {
		doc.stale, doc.look = true, nil
	}
	return nil
}

func (s *server) addFolders(folders []workspaceFolder) {
	for _, folder := range folders {
		if path := pathOf(folder.URI); path != "" {
			s.folders = append(s.folders, path)
		}
	}
}
