package main

import (
	"encoding/json"
	"io"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/testvet/testvet/internal/base/testenv"
)

// VS Code writes a drive as c%3A, and Neovim as C:. An editor knows a file only by its own spelling.
func TestLanguageServerTakesWindowsURIs(t *testing.T) {
	project := testenv.Project(t, "-- tea room/settle.ts --\nexport const settle = () => new Promise((done) => setTimeout(done, 500))\n")
	drive := filepath.VolumeName(project)
	rest := (&url.URL{Path: filepath.ToSlash(project[len(drive):])}).EscapedPath()
	for _, root := range []string{"file:///" + strings.ToLower(drive[:1]) + "%3A" + rest, "file:///" + drive + rest} {
		server := exec.Command("testvet", "lsp")
		in, _ := server.StdinPipe()
		out, _ := server.StdoutPipe()
		if err := server.Start(); err != nil {
			t.Fatal(err)
		}
		stream := jsonrpc2.NewBufferedStream(struct {
			io.Reader
			io.WriteCloser
		}{out, in}, jsonrpc2.VSCodeObjectCodec{})
		uri := root + "/tea%20room/pot.test.ts"
		text := "import { settle } from './settle'\r\ntest('pours', async () => {\r\n  await settle()\r\n  expect(pour()).toBe(1)\r\n})\r\n"
		for _, message := range []object{
			{"id": 1, "method": "initialize", "params": object{"rootUri": root}},
			{"method": "textDocument/didOpen", "params": object{"textDocument": object{"uri": uri, "version": 1, "text": text}}},
		} {
			if err := stream.WriteObject(message); err != nil {
				t.Fatal(err)
			}
		}
		var published struct {
			Method string
			Params json.RawMessage
		}
		for published.Method == "" {
			if err := stream.ReadObject(&published); err != nil {
				t.Fatal(err)
			}
		}
		for _, want := range []string{`"uri":"` + uri + `"`, `"start":{"line":2,"character":8}`, "flaky/fixed-wait", drive + rest + "/tea%20room/settle.ts"} {
			if !strings.Contains(string(published.Params), want) {
				t.Errorf("%s lacks %s: %s", published.Method, want, published.Params)
			}
		}
		_ = stream.Close()
		_ = server.Wait() // it exits with 1, since nobody asked it to shut down
	}
}
