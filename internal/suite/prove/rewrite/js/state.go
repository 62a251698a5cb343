package js

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/lang/js/apis"
	"github.com/testvet/testvet/internal/suite/prove/rewrite"
)

// frozenAt is noon in the middle of a week and a month, so that it is the same day in nearly every zone.
const frozenAt = "2025-01-15T12:00:00Z"

// own returns the test in whose own code an event is, or nil.
func own(event *model.Event) *model.Block {
	if test := event.In.Owner(); test.Role == model.Test && event.Site == event.At && bodyOf(test).Exists() {
		return test
	}
	return nil
}

func (r *rewriter) freeze(reading *model.Event) (*rewrite.Change, string) {
	test := reading.In.Enclosing(model.Test)
	if r.mocker.Name == "" || test != nil && !bodyOf(test).Exists() {
		return nil, ""
	}
	if refusal := r.RefuseFreezing(test); refusal != "" {
		return nil, refusal
	}
	if test.Has(model.Sleep) {
		return nil, "the test waits for time to pass, which a stopped clock would not show"
	}
	now := "new Date(" + r.quoted(frozenAt) + ")"
	install := "jest.useFakeTimers({ now: " + now + " })"
	if r.mocker.Name == "vi" {
		install = "vi.useFakeTimers({ now: " + now + ", toFake: [" + r.quoted("Date") + "] })"
	}
	change := &rewrite.Change{Title: "Stop the clock", Edits: []rewrite.Edit{r.first(bodyOf(test), install)}, Needs: []rewrite.Need{r.mocker}}
	r.realTimersAfter(change, test)
	change.Watch = func(watching rewrite.Watching) ([]rewrite.Edit, rewrite.Judge) {
		return append([]rewrite.Edit{r.first(bodyOf(test), guarded(install, watching.ID))}, change.Edits[1:]...), nil
	}
	return change, r.refuseFaking(test)
}

func (r *rewriter) seed(draw *model.Event) (*rewrite.Change, string) {
	test, generator := own(draw), draw.At.Receiver().Base()
	if test == nil || !strings.Contains(r.Origin(generator).Symbol.Module, "faker") {
		return nil, "only Faker can be seeded; a constant in place of `Math.random` would stop the test from trying other values"
	}
	return &rewrite.Change{Title: "Seed Faker", Edits: []rewrite.Edit{r.first(bodyOf(test), generator.Source()+".seed(1)")}}, ""
}

func (r *rewriter) restore(set *model.Event) (*rewrite.Change, string) {
	if r.mocker.Name == "" {
		return nil, ""
	}
	change, mocker := &rewrite.Change{Title: "Put the state back in `afterEach`"}, r.mocker.Name
	undo := ""
	for key, statement := range map[string]string{
		apis.Timers: mocker + ".useRealTimers()", apis.StubbedEnv: "vi.unstubAllEnvs()", apis.StubbedVars: "vi.unstubAllGlobals()", apis.Spies: mocker + ".restoreAllMocks()",
		"localStorage": "localStorage.clear()", "sessionStorage": "sessionStorage.clear()",
	} {
		if model.KeyCovers(key, set.Key) {
			undo = statement
		}
	}
	if undo == "" && own(set) != nil && set.At.Is(model.Assign) && set.At.Name == model.Set && set.At.Parent == nil && set.At.X.Is(model.Member) {
		change.Edits, undo = r.stub(set.At)
	}
	if undo == "" || set.In.Owner().Role == model.BeforeAll {
		return nil, ""
	}
	r.afterEach(change, set.In, undo)
	return change, ""
}

// stub turns an assignment to the environment or a global into one that the runner can undo.
func (r *rewriter) stub(assignment *model.Value) (edits []rewrite.Edit, undo string) {
	owner, name, value := r.Origin(assignment.X.X).Symbol.Name, assignment.X.Name, assignment.Node().Field("right").Text()
	var text string
	switch vitest := r.mocker.Name == "vi"; {
	case vitest && owner == "process.env":
		text, undo = fmt.Sprintf("vi.stubEnv(%s, %s)", r.quoted(name), value), "vi.unstubAllEnvs()"
	case vitest && owner == "globalThis":
		text, undo = fmt.Sprintf("vi.stubGlobal(%s, %s)", r.quoted(name), value), "vi.unstubAllGlobals()"
	case owner == "process.env":
		text, undo = fmt.Sprintf("jest.replaceProperty(process, %s, { ...process.env, %s: %s })", r.quoted("env"), name, value), "jest.restoreAllMocks()"
	case assignment.Arg(0).Is(model.Func) || strings.HasPrefix(value, r.mocker.Name+".fn("):
		text, undo = fmt.Sprintf("%s.spyOn(%s, %s).mockImplementation(%s)", r.mocker.Name, assignment.X.X.Source(), r.quoted(name), value), r.mocker.Name+".restoreAllMocks()"
	}
	return []rewrite.Edit{{Span: assignment.Span, Text: text}}, undo
}

// literalsWith returns the strings and numbers of a test that hold some text.
func literalsWith(test *model.Block, text string) (literals []syntax.Node) {
	for node := range bodyOf(test).Descendants() {
		if slices.Contains([]string{"string", "template_string", "number"}, node.Kind()) && strings.Contains(node.Text(), text) {
			literals = append(literals, node)
		}
	}
	return literals
}

// freePort lets the system pick the port, and asks the server for it wherever the test wrote it.
func (r *rewriter) freePort(listen *model.Event) (*rewrite.Change, string) {
	test, port, server := own(listen), listen.At.Arg(0), listen.At.Receiver()
	if holder := listen.At.Parent; holder.Is(model.Assign) {
		server = holder.X
	}
	if test == nil || !port.Is(model.Number) || !server.Is(model.Ref) {
		return nil, "only a `listen` with the port written out, in the test itself, is rewritten"
	}
	address := server.Source() + ".address()"
	if strings.Contains(path.Ext(r.Path()), "ts") {
		address = "(" + address + " as { port: number })"
	}
	change := &rewrite.Change{Title: "Listen on a free port", Edits: []rewrite.Edit{{Span: port.Span, Text: "0"}}}
	for _, literal := range literalsWith(test, port.Source()) {
		text, inner := literal.Text(), strings.Trim(literal.Text(), "'\"`")
		switch {
		case literal.Span() == port.Span:
			continue
		case text == port.Source() && literal.Parent().Field("key").Text() == "port", text == port.Source() && literal.Parent().Parent().Field("function").Field("property").Text() == "connect":
			text = address + ".port"
		case strings.Contains(inner, ":"+port.Source()) && (literal.Kind() == "template_string" || !strings.ContainsAny(inner, "`$")):
			text = "`" + strings.ReplaceAll(inner, ":"+port.Source(), ":${"+address+".port}") + "`"
		default:
			return nil, fmt.Sprintf("line %d uses the port in a way that cannot follow it", r.Source.LineOf(literal.Span().Lo))
		}
		change.Edits = append(change.Edits, rewrite.Edit{Span: literal.Span(), Text: text})
	}
	return change, ""
}

// temporaryFolder moves a file that the test writes, wherever the test names it.
func (r *rewriter) temporaryFolder(write *model.Event) (*rewrite.Change, string) {
	test := own(write)
	if test == nil || strings.Contains(write.Text, model.Unknown) || r.mocker.Name == "" {
		return nil, "only a path that a test of Vitest or Jest writes out is moved"
	}
	folder := rewrite.FreeName(r.File.File, "tmpDir")
	change := &rewrite.Change{Title: "Write in a temporary folder"}
	lines := []string{fmt.Sprintf("const %s = %s(%s(%s(), %s))", folder, r.fromNode(change, "fs", "mkdtempSync"), r.fromNode(change, "path", "join"), r.fromNode(change, "os", "tmpdir"), r.quoted("test-"))}
	if r.since(r.finishedSince) {
		lines = append(lines, fmt.Sprintf("onTestFinished(() => %s(%s, { recursive: true }))", r.fromNode(change, "fs", "rmSync"), folder))
		change.Needs = append(change.Needs, rewrite.Need{Module: r.mocker.Module, Name: "onTestFinished"})
	}
	change.Edits = []rewrite.Edit{r.first(bodyOf(test), lines...)}
	for _, literal := range literalsWith(test, write.Text) {
		if rest, found := strings.CutPrefix(strings.Trim(literal.Text(), `'"`), write.Text); found && (rest == "" || rest[0] == '/') {
			change.Edits = append(change.Edits, rewrite.Edit{Span: literal.Span(), Text: fmt.Sprintf("%s(%s, %s)", r.fromNode(change, "path", "join"), folder, r.quoted(path.Base(write.Text)+rest))})
		}
	}
	return change, r.RefuseMoving(test, write.Text, len(change.Edits)-1)
}

// fromNode spells a function of one of Node's modules as the file can reach it.
func (r *rewriter) fromNode(change *rewrite.Change, module, name string) string {
	specifier := ""
	for _, imported := range r.Imports {
		if strings.TrimPrefix(imported.Name, "node:") == module && namedImports(imported).Exists() {
			specifier = imported.Name
		}
	}
	for _, variable := range r.Vars {
		if whole := variable.Only(); variable.In == r.Root && whole != nil && strings.TrimPrefix(r.Origin(whole).Symbol.Module, "node:") == module && r.Origin(whole).Symbol.Name == "" {
			return variable.Name + "." + name
		}
	}
	change.Needs = append(change.Needs, rewrite.Need{Module: cmp.Or(specifier, "node:"+module), Name: name})
	return name
}
