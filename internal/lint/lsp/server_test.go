package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/sourcegraph/jsonrpc2"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
)

type object = map[string]any

// editor is a client that records what the server tells it.
type editor struct {
	t      *testing.T
	root   string
	conn   *jsonrpc2.Conn
	ticks  chan time.Time
	ended  chan error
	events chan *jsonrpc2.Request

	diagnostics map[string][]diagnostic
	messages    []string
}

func connect(t *testing.T, files string) *editor {
	near, far := net.Pipe()
	e := &editor{
		t: t, root: testenv.Project(t, files), diagnostics: map[string][]diagnostic{},
		ticks: make(chan time.Time), ended: make(chan error, 1), events: make(inbox, 1024),
	}
	s := &server{Options: Options{Page: func(r *rule.Rule) string { return "page of " + r.ID }}}
	go func() { e.ended <- s.serve(context.Background(), far, e.ticks) }()
	e.conn = jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(near, jsonrpc2.VSCodeObjectCodec{}), inbox(e.events))
	return e
}

func start(t *testing.T, files string) *editor {
	e := connect(t, files)
	e.ask("initialize", object{"rootUri": uriOf(e.root), "capabilities": object{"textDocument": object{
		"hover": object{"contentFormat": []string{"markdown"}},
	}}}, nil)
	return e
}

func (e *editor) document(name string) object {
	return object{"uri": uriOf(filepath.Join(e.root, name))}
}

func (e *editor) ask(method string, params, result any) {
	e.t.Helper()
	if err := e.conn.Call(e.t.Context(), method, params, result); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

func (e *editor) tell(method string, params any) {
	e.t.Helper()
	if err := e.conn.Notify(e.t.Context(), method, params); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

func (e *editor) open(name, text string) {
	document := e.document(name)
	document["text"] = text
	e.tell("textDocument/didOpen", object{"textDocument": document})
}

func (e *editor) change(name string, change object) {
	e.tell("textDocument/didChange", object{"textDocument": e.document(name), "contentChanges": []object{change}})
}

// shown returns a buffer's diagnostics. The answer to a request comes after those for the present text.
func (e *editor) shown(name string) []diagnostic {
	e.t.Helper()
	e.ask("textDocument/hover", object{"textDocument": e.document(name)}, nil)
	for len(e.events) > 0 {
		var event struct {
			publishParams
			Message string
		}
		if err := json.Unmarshal(*(<-e.events).Params, &event); err != nil {
			e.t.Fatal(err)
		}
		if e.diagnostics[event.URI] = event.Diagnostics; event.Message != "" {
			e.messages = append(e.messages, event.Message)
		}
	}
	return e.diagnostics[e.document(name)["uri"].(string)]
}

func (e *editor) expect(name string, codes ...string) {
	e.t.Helper()
	var got []string
	for _, shown := range e.shown(name) {
		got = append(got, shown.Code)
	}
	if !slices.Equal(got, codes) {
		e.t.Fatalf("%s shows %q, want %q", name, got, codes)
	}
}

func (e *editor) save(name, text string) {
	testenv.WriteFile(e.t, e.root, name, text)
	e.ticks <- time.Time{}
}

// act applies the action with a title to a buffer's text, and returns the new text.
func (e *editor) act(name, text, title string, only ...string) string {
	e.t.Helper()
	var actions []codeAction
	e.ask("textDocument/codeAction", object{
		"textDocument": e.document(name), "range": textRange{End: position{Line: 99}}, "context": object{"only": only},
	}, &actions)
	index := slices.IndexFunc(actions, func(action codeAction) bool { return strings.Contains(action.Title, title) })
	if index < 0 {
		e.t.Fatalf("no action %q among %+v", title, actions)
	}
	file, edits := &source.File{Text: text}, actions[index].Edit.Changes[e.document(name)["uri"].(string)]
	slices.SortStableFunc(edits, func(a, b textEdit) int {
		return int(offsetOf(file, a.Range.Start)) - int(offsetOf(file, b.Range.Start))
	})
	for _, edit := range slices.Backward(edits) {
		text = text[:offsetOf(file, edit.Range.Start)] + edit.NewText + text[offsetOf(file, edit.Range.End):]
	}
	e.change(name, object{"text": text})
	return text
}

const (
	wait   = "flaky/fixed-wait"
	module = "-- go.mod --\nmodule example.com/tea\n"
)

func goTest(step string) string {
	return "package tea\n\nimport (\"testing\"; \"time\")\n\nfunc TestTea(t *testing.T) {\n\t" + step + "\n\tcheck(t)\n}\n"
}

func TestRangesCountUTF16(t *testing.T) {
	e := start(t, module)
	e.open("a b#é/tea_test.go", goTest(`pour("🫖é"); time.Sleep(9e8)`))
	want := textRange{position{5, 14}, position{5, 29}}
	if shown := e.shown("a b#é/tea_test.go"); len(shown) != 1 || shown[0].Range != want || shown[0].Severity != severityWarning {
		t.Fatalf("got %+v, want a warning at %v", shown, want)
	}
	var got *hover
	e.ask("textDocument/hover", object{"textDocument": e.document("a b#é/tea_test.go"), "position": position{5, 20}}, &got)
	if diff := cmp.Diff(&hover{markupContent{"markdown", "page of " + wait}, want}, got); diff != "" {
		t.Error(diff)
	}
	e.change("a b#é/tea_test.go", object{"range": textRange{position{5, 25}, position{5, 26}}, "text": "0"})
	e.expect("a b#é/tea_test.go")
}

func TestOffersOnlyWhatTheEditorTakes(t *testing.T) {
	for _, takesActions := range []bool{false, true} {
		e, declared := connect(t, module), object{}
		if takesActions {
			declared["codeAction"] = object{"codeActionLiteralSupport": object{}}
		}
		var answer struct{ Capabilities object }
		e.ask("initialize", object{"capabilities": object{"textDocument": declared}}, &answer)
		if offer := answer.Capabilities["codeActionProvider"]; (offer != false) != takesActions {
			t.Errorf("an editor that declares %v is offered the code actions %v", declared, offer)
		}
		e.open("tea_test.go", goTest("time.Sleep(9)"))
		var got hover
		e.ask("textDocument/hover", object{"textDocument": e.document("tea_test.go"), "position": position{5, 3}}, &got)
		if got.Contents.Kind != "plaintext" {
			t.Errorf("an editor without Markdown gets a hover of kind %q", got.Contents.Kind)
		}
	}
}

func TestResultsFollowHelpers(t *testing.T) {
	const sleeps, idles = "package tea\nimport \"time\"\nfunc steep() { time.Sleep(5) }\n", "package tea\nfunc steep() {}\n"
	e := start(t, module)
	e.open("tea_test.go", goTest("steep()"))
	e.expect("tea_test.go")
	e.save("steep_test.go", sleeps)
	e.expect("tea_test.go", wait)
	e.open("steep_test.go", idles)
	e.expect("tea_test.go")
	e.tell("textDocument/didClose", object{"textDocument": e.document("steep_test.go")})
	e.expect("tea_test.go", wait)
	e.save("steep_test.go", idles)
	e.expect("tea_test.go")
}

func TestAHelperThatChangedWhileUnusedIsReadAgain(t *testing.T) {
	const sleeps, idles = "export const steep = () => new Promise((done) => setTimeout(done, 50))\n", "export const steep = () => {}\n"
	test := func(step string) object {
		return object{"text": "import {steep} from './steep'\ntest('tea', async () => {\n  " + step + "\n  expect(tea()).toBe(1)\n})\n"}
	}
	e := start(t, "-- steep.js --\n"+sleeps)
	e.open("tea.test.js", "")
	for _, step := range []struct {
		change func()
		codes  []string
	}{
		{func() {}, []string{wait}},
		{func() { e.save("steep.js", idles) }, nil},
		{func() { e.open("steep.js", sleeps) }, []string{wait}},
		{func() { e.change("steep.js", object{"text": idles}) }, nil},
	} {
		e.change("tea.test.js", test("await pour()"))
		e.expect("tea.test.js")
		step.change()
		e.change("tea.test.js", test("await steep()"))
		e.expect("tea.test.js", step.codes...)
	}
}

func TestResultsFollowTheConfig(t *testing.T) {
	e := start(t, module)
	e.open("pot/tea_test.go", goTest("time.Sleep(9)"))
	e.expect("pot/tea_test.go", wait)
	e.save(".testvet.yml", "rules:\n  flaky/fixed-wiat: off\n")
	e.expect("pot/tea_test.go")
	e.change("pot/tea_test.go", object{"text": goTest("time.Sleep(8)")})
	e.expect("pot/tea_test.go")
	if len(e.messages) != 1 || !strings.Contains(e.messages[0], "did you mean") {
		t.Errorf("want one message about the typo, got %q", e.messages)
	}
	e.save(".testvet.yml", "rules:\n  flaky/fixed-wait: error\n")
	if shown := e.shown("pot/tea_test.go"); len(shown) != 1 || shown[0].Severity != severityError {
		t.Errorf("want an error, got %+v", shown)
	}
}

func TestUnanalysedCodeIsNotSilent(t *testing.T) {
	e := start(t, module)
	e.open("tea_test.go", goTest("pour("))
	if shown := e.shown("tea_test.go"); len(shown) != 1 || !strings.Contains(shown[0].Message, "syntax error") {
		t.Errorf("want a notice, got %+v", shown)
	}
	e.open("tea.go", goTest("time.Sleep(9)"))
	e.expect("tea.go")
}

func TestIgnoreActionsHideTheFinding(t *testing.T) {
	for name, text := range map[string]string{
		"tea_test.go":       "//go:build unix\n\n" + goTest("time.Sleep(9)"),
		"tea.test.js":       "/**\r\n * @jest-environment node\r\n */\r\ntest('a', async () => {\r\n  await new Promise(r => setTimeout(r, 9))\r\n  expect(a).toBe(1)\r\n})\r\n",
		"tests/TeaTest.php": "<?php\nclass TeaTest extends \\PHPUnit\\Framework\\TestCase {\n  function testA() {\n    sleep(1);\n    $this->assertTrue(a());\n  }\n}\n",
		"test/test_tea.gd":  "extends GutTest\n\nfunc test_a():\n\tOS.delay_msec(9)\n\tassert_true(a())\n",
	} {
		for _, title := range []string{wait + " here", wait + " in this file"} {
			t.Run(name+" "+title, func(t *testing.T) {
				e := start(t, module)
				e.open(name, text)
				e.expect(name, wait)
				changed := e.act(name, text, title)
				e.expect(name)
				if name != "test/test_tea.gd" && changed[:5] != text[:5] {
					t.Errorf("the first line moved:\n%s", changed)
				}
				if strings.Contains(text, "\r") && strings.Count(changed, "\r\n") != strings.Count(changed, "\n") {
					t.Errorf("the line ends are mixed: %q", changed)
				}
			})
		}
	}
}

func TestIgnoreCommentsSuitJSX(t *testing.T) {
	const query, comment = "screen.getByText(/a/g)", "testvet:ignore testing-library/no-global-regexp-flag-in-query " + reasonToFill
	for markup, want := range map[string]string{
		"<p>\n{" + query + "}\n</p>":     "{/* " + comment + " */}",
		"<p>{a}\n{" + query + "}\n</p>":  "{/* " + comment + " */}",
		"<p a={1}\nb={" + query + "} />": "// " + comment,
		"<p a={() =>\n" + query + "} />": "// " + comment,
		"// <p>\n<p>{" + query + "}</p>": "// " + comment,
	} {
		text := "import { screen } from '@testing-library/react'\ntest('a', () => {\n  render(" + markup + ")\n})\n"
		e := start(t, "-- package.json --\n{}\n")
		e.open("tea.test.jsx", text)
		if got := e.act("tea.test.jsx", text, "flag-in-query here"); !strings.Contains(got, "\n"+want+"\n") {
			t.Errorf("want the line %q in:\n%s", want, got)
		}
		e.expect("tea.test.jsx")
	}
}

func TestFixAll(t *testing.T) {
	const head = "import { screen } from '@testing-library/dom'\nimport '@testing-library/jest-dom'\ntest('🫖', () => {\n"
	text := head + "  expect(screen.getByRole('switch')).not.toBeDisabled()\n  expect(screen.getByRole('slider')).not.toBeEnabled()\n})\n"
	e := start(t, "-- package.json --\n{\"devDependencies\": {\"jest\": \"*\", \"@testing-library/jest-dom\": \"*\"}}\n-- .testvet.yml --\npreset: compat\n")
	e.open("tea.test.js", text)
	want := head + "  expect(screen.getByRole('switch')).toBeEnabled()\n  expect(screen.getByRole('slider')).toBeDisabled()\n})\n"
	if got := e.act("tea.test.js", text, "all safe", "source.fixAll"); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestAnswersAllThatCameBeforeTheInputEnded(t *testing.T) {
	framed := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	initialize := framed(`{"jsonrpc":"2.0","id":1,"method":"initialize"}`)
	for last, want := range map[string]string{
		framed(`{"jsonrpc":"2.0","id":2,"method":"shutdown"}`): "<nil>",
		"":             ErrNoShutdown.Error(),
		framed("{tea"): ErrNoShutdown.Error(),
	} {
		var out strings.Builder
		err := Serve(t.Context(), strings.NewReader(initialize+last), &out, Options{})
		if !strings.Contains(fmt.Sprint(err), want) || !strings.Contains(out.String(), "capabilities") {
			t.Errorf("after %q: got the error %v and the answers %q, want %q and an answer", last, err, out.String(), want)
		}
	}
}

func TestLifecycle(t *testing.T) {
	e := connect(t, module)
	refuses := func(method string, params any, code int64) {
		t.Helper()
		if refusal, ok := errors.AsType[*jsonrpc2.Error](e.conn.Call(t.Context(), method, params, nil)); !ok || refusal.Code != code {
			t.Errorf("%s: got %v, want code %d", method, refusal, code)
		}
	}
	refuses("textDocument/hover", object{}, codeServerNotInitialized)
	e.ask("initialize", object{"rootUri": nil}, nil)
	refuses("initialize", object{}, jsonrpc2.CodeInvalidRequest)
	refuses("textDocument/rename", object{}, jsonrpc2.CodeMethodNotFound)
	refuses("textDocument/hover", object{"position": "top"}, jsonrpc2.CodeInvalidParams)
	e.tell("textDocument/didOpen", object{"textDocument": object{"uri": "untitled:1", "text": "x"}})
	e.ask("shutdown", nil, nil)
	refuses("textDocument/hover", object{}, jsonrpc2.CodeInvalidRequest)
	e.tell("exit", nil)
	if err := <-e.ended; err != nil {
		t.Error(err)
	}
}

func TestLeavingWithoutShutdownIsAnError(t *testing.T) {
	if err := Serve(t.Context(), strings.NewReader(""), io.Discard, Options{}); !errors.Is(err, ErrNoShutdown) {
		t.Errorf("got %v", err)
	}
}

func TestAnOldFileKeepsItsStamp(t *testing.T) {
	path, written := filepath.Join(testenv.Project(t, module), "go.mod"), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	if err := os.Chtimes(path, written, written); err != nil {
		t.Fatal(err)
	}
	if stampAll([]string{path}, written.Add(time.Minute))[path] != stampOf(path) {
		t.Error("a file written long before the lint counts as changed")
	}
	if stampAll([]string{path}, written)[path] == stampOf(path) {
		t.Error("a file written during the lint is not read again")
	}
}

func TestABadMessageGetsAnErrorAndTheServerGoesOn(t *testing.T) {
	framed := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	for bad, want := range map[string]string{
		framed(`{"id":`):                    `{"error":{"code":-32700`,
		framed(""):                          `{"error":{"code":-32700`,
		"Content-Length: many\r\n\r\n{}":    `{"error":{"code":-32700`,
		framed(`[]`):                        `{"error":{"code":-32600`,
		framed(`null`):                      `"id":null`,
		framed(`{"id":7,"method":3}`):       `"id":7`,
		framed(`{"id":[],"method":"exit"}`): `{"error":{"code":-32600`,
	} {
		var out strings.Builder
		in := framed(`{"id":1,"method":"initialize","params":{}}`) + bad + framed(`{"id":2,"method":"shutdown"}`)
		if err := Serve(t.Context(), strings.NewReader(in), &out, Options{}); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%q: got %v and %s", bad, err, &out)
		}
	}
}
