package classify

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// Sources gives the project's files by their paths, or nil for one that cannot be read or parsed.
type Sources interface {
	Source(file string) *source.File
	Model(file string) *model.File
	Line(file string, number int) string
}

// Case is one failure to classify.
type Case struct {
	Failure     results.Failure
	Phase       results.Phase
	OfRunner    bool         // the runner itself failed, not a test or a file
	File, Name  string       // of the test; the name is empty for a whole file
	Declaration *model.Block // nil if the test was not found in its file
	Page        string       // what the browser showed at the failure, if the runner saved that as text
	Sources     Sources
}

// evidence is a case with what the rules ask of it.
type evidence struct {
	Case
	frames  []results.Frame // those in the project's own code, innermost first
	message string
	// codeInReach returns the test's file without its other tests and its comments.
	codeInReach func() string
}

func gather(c Case) *evidence {
	e := &evidence{Case: c, message: c.Failure.Message[:min(len(c.Failure.Message), maxMessage)]}
	for _, frame := range c.Failure.Stack {
		if IsOwnCode(frame.File) && !slices.Contains(e.frames, frame) {
			e.frames = append(e.frames, frame)
		}
	}
	if len(e.frames) == 0 && c.Phase == results.Load {
		e.frames = e.importingLine()
	}
	e.codeInReach = sync.OnceValue(e.readCodeInReach)
	e.addHelperCall()
	e.addHookCall()
	e.addSteps()
	return e
}

// IsOwnCode reports whether a stack frame's file is the project's, not a library's or the runtime's.
func IsOwnCode(file string) bool {
	folders := strings.Split(file, "/")
	return filepath.IsLocal(file) && path.Ext(file) != "" && !strings.ContainsAny(file, ":<") && folders[0] != "addons" &&
		!slices.Contains(folders, "node_modules") && !slices.Contains(folders, "vendor") && path.Base(file) != "_testmain.go"
}

var testPath = lazy.Regexp(`(?i:(?:^|/)(?:_*(?:tests?|specs?|mocks|fixtures)_*|e2e|cypress|playwright|test-?(?:utils?|helpers?|support))/)|` +
	`[._-](?:test|spec|cy|setup)\.\w+$|(?:Test|TestCase|Cest)\.(?:php|java|kt)$|(?i:(?:^|/)(?:test_\w+|test[-_]?(?:utils?|helpers?|setup)|setup-?tests?|conftest)\.\w+$)`)

// IsTestCode reports whether a file's path says that it is a test or supports tests.
func IsTestCode(file string) bool { return testPath().MatchString(file) }

// isTestCode also knows the failing test's own file, whatever its name.
// Go and PHP blame a failed build on the file with the error, which need not be a test.
func (e *evidence) isTestCode(file string) bool {
	if extension := path.Ext(file); e.Phase == results.Load && (extension == ".go" || extension == ".php") {
		return IsTestCode(file)
	}
	return file == e.File || IsTestCode(file)
}

// top returns the innermost frame of the project's own code; its File is empty if there is none.
func (e *evidence) top() results.Frame {
	if len(e.frames) == 0 {
		return results.Frame{}
	}
	return e.frames[0]
}

func (e *evidence) thrownByApplication() bool {
	return len(e.frames) > 0 && !e.isTestCode(e.frames[0].File)
}

func (e *evidence) testFrames() []results.Frame {
	return slices.DeleteFunc(slices.Clone(e.frames), func(frame results.Frame) bool { return !e.isTestCode(frame.File) })
}

// code returns the line of a frame, without a comment.
func (e *evidence) code(frame results.Frame) string {
	code, _, _ := strings.Cut(" "+e.Sources.Line(frame.File, frame.Line), " // ")
	return strings.TrimSpace(code)
}

// testCode returns the lines of test code that the failure went through.
func (e *evidence) testCode() string {
	var lines []string
	for _, frame := range e.testFrames() {
		lines = append(lines, e.code(frame))
	}
	return strings.Join(lines, "\n")
}

// blockAt returns the innermost block of a frame, or nil.
func (e *evidence) blockAt(frame results.Frame) *model.Block {
	file := e.Sources.Model(frame.File)
	if file == nil || frame.Line < 1 || frame.Line > file.Source.LineCount() {
		return nil
	}
	line := file.Source.Line(frame.Line)
	offset := line.Hi - uint32(len(strings.TrimLeft(file.Source.Slice(line), " \t")))
	if frame.Column > 0 {
		offset = file.Source.Offset(source.Position{Line: frame.Line, Column: frame.Column})
	}
	var innermost *model.Block
	// A hook that times out is reported at the call that declares it.
	holds := func(block *model.Block) bool { return block.Extent().Lo <= offset && offset < block.Extent().Hi }
	near := blocksFrom(file, line.Lo)
	if before := len(file.Blocks) - len(near); before > 0 {
		for innermost = file.Blocks[before-1]; innermost != nil && !holds(innermost); {
			innermost = innermost.Parent
		}
	}
	for _, block := range near {
		if holds(block) {
			innermost = block
		} else if block.Extent().Lo > line.Hi {
			break
		}
	}
	if innermost != nil { // one that is given its function by name is no block of the file
		if at := slices.IndexFunc(innermost.Hooks, func(hook *model.Block) bool { return hook.Decl != nil && hook.File == file && holds(hook) }); at >= 0 {
			return innermost.Hooks[at]
		}
	}
	return innermost
}

// blocksFrom returns the blocks that start at an offset or later.
func blocksFrom(file *model.File, offset uint32) []*model.Block {
	return file.Blocks[sort.Search(len(file.Blocks), func(i int) bool { return file.Blocks[i].Span.Lo >= offset }):]
}

// ownBlocks returns the blocks in the test's declaration.
func (e *evidence) ownBlocks() []*model.Block {
	file, own := e.Declaration.File, e.Declaration.Extent()
	from := blocksFrom(file, own.Lo)
	return from[:len(from)-len(blocksFrom(file, own.Hi))]
}

// ownLine returns the innermost failing line of the test's own body, or 0.
func (e *evidence) ownLine() int {
	if e.Declaration == nil {
		return 0
	}
	text, extent := e.Declaration.File.Source, e.Declaration.Extent()
	for _, frame := range e.frames {
		if frame.File == e.File && text.LineOf(extent.Lo) <= frame.Line && frame.Line <= text.LineOf(extent.Hi) {
			return frame.Line
		}
	}
	return 0
}

// checksLater reports whether the test had an assertion still to come when it failed.
func (e *evidence) checksLater() bool {
	line := e.ownLine()
	if line == 0 {
		return false
	}
	isLater := func(at *model.Value) bool { return at != nil && e.Declaration.File.Source.LineOf(at.Span.Lo) > line }
	return slices.ContainsFunc(e.Declaration.Asserts(), func(a *model.Assertion) bool { return isLater(a.Start) }) ||
		slices.ContainsFunc(e.Declaration.Events, func(event *model.Event) bool { return event.Has(model.Checks) && isLater(event.At) }) ||
		slices.ContainsFunc(e.ownBlocks(), func(subtest *model.Block) bool { return subtest.Role == model.Test && isLater(subtest.Decl) })
}

// guarded returns a frame's line, after the condition around it if that is all it is there for.
func (e *evidence) guarded(frame results.Frame) string {
	code, above := e.code(frame), e.code(results.Frame{File: frame.File, Line: frame.Line - 1})
	if opensCondition().MatchString(above) {
		return above + " " + code
	}
	return code
}

var opensCondition = lazy.Regexp(`^if (?:.*\{|\([^;{]*\))$`)

func (e *evidence) readCodeInReach() string {
	if e.Declaration == nil {
		return ""
	}
	file, own := e.Declaration.File, e.Declaration.Extent()
	hidden := slices.Clone(file.Comments)
	for _, test := range file.Tests {
		if other := test.Extent(); other.Hi <= own.Lo || own.Hi <= other.Lo {
			hidden = append(hidden, other)
		}
	}
	slices.SortFunc(hidden, func(a, b source.Span) int { return cmp.Compare(a.Lo, b.Lo) })
	var code strings.Builder
	done := uint32(0)
	for _, span := range hidden {
		if between := file.Source.Text[min(done, span.Lo):span.Lo]; strings.Trim(between, " \t\n;") != "" {
			code.WriteString(between + "\x00")
		}
		done = max(done, span.Hi)
	}
	return code.String() + file.Source.Text[done:]
}

// earlierLines returns the lines of the test's body above the failing one, nearest first.
func (e *evidence) earlierLines() []string {
	var lines []string
	for line := e.ownLine() - 1; line > 0 && line > e.Declaration.File.Source.LineOf(e.Declaration.Span.Lo); line-- {
		if code := e.code(results.Frame{File: e.File, Line: line}); code != "" && code != "{" {
			lines = append(lines, code)
		}
	}
	return lines
}

var locatorLine = lazy.Regexp(`(?m)(?:^Locator:|waiting for|Expected to find (?:element|content):)\s+(.+)$|navigating to "([^"]+)`)

// selector returns what a browser test was looking for, or "".
func (e *evidence) selector() string { return submatch(locatorLine().FindStringSubmatch(e.message)) }

func submatch(match []string) string {
	if match == nil {
		return ""
	}
	return cmp.Or(match[1:]...)
}
