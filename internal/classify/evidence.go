package classify

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/model"
	"github.com/testvet/testvet/internal/results"
	"github.com/testvet/testvet/internal/source"
)

// Sources gives the project's files by their paths, or nil for one that cannot be read or parsed.
type Sources interface {
	Source(file string) *source.File
	Model(file string) *model.File
}

// Case is one failure to classify.
type Case struct {
	Failure     results.Failure
	Phase       results.Phase
	OfRunner    bool         // the runner itself failed, not a test or a file
	File, Name  string       // of the test; the name is empty for a whole file
	Declaration *model.Block // nil if the test was not found in its file
	Sources     Sources
}

// evidence is a case with what the rules ask of it.
type evidence struct {
	Case
	frames  []results.Frame // those in the project's own code, innermost first
	message string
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
	return e
}

// IsOwnCode reports whether a stack frame's file is the project's, not a library's or the runtime's.
func IsOwnCode(file string) bool {
	folders := strings.Split(file, "/")
	return filepath.IsLocal(file) && path.Ext(file) != "" && !strings.ContainsAny(file, ":<") && folders[0] != "addons" &&
		!slices.Contains(folders, "node_modules") && !slices.Contains(folders, "vendor") && path.Base(file) != "_testmain.go"
}

var testPath = pattern(`(?i:(?:^|/)(?:_*(?:tests?|specs?|mocks|fixtures)_*|e2e|cypress|playwright|test-?(?:utils?|helpers?|support))/)|` +
	`[._-](?:test|spec|cy|setup)\.\w+$|(?:Test|TestCase|Cest)\.php$|(?i:(?:^|/)(?:test_\w+|test[-_]?(?:utils?|helpers?|setup)|setup-?tests?|conftest)\.\w+$)`)

// isTestCode reports whether a file is a test or supports tests.
// Go and PHP blame a failed build on the file with the error, which need not be a test.
func (e *evidence) isTestCode(file string) bool {
	if extension := path.Ext(file); e.Phase == results.Load && (extension == ".go" || extension == ".php") {
		return testPath().MatchString(file)
	}

	return file == e.File || testPath().MatchString(file)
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
	text := e.Sources.Source(frame.File)
	if text == nil || frame.Line < 1 || frame.Line > text.LineCount() {
		return ""
	}
	code, _, _ := strings.Cut(text.Slice(text.Line(frame.Line)), " // ")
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
	for _, block := range file.Blocks {
		// A hook that times out is reported at the call that declares it.
		if extent := block.Extent(); extent.Lo <= offset && offset < extent.Hi {
			innermost = block
		}
	}
	return innermost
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
	return line > 0 && slices.ContainsFunc(e.Declaration.Asserts(), func(a *model.Assertion) bool {
		return e.Declaration.File.Source.LineOf(a.Start.Span.Lo) > line
	})
}

// earlierLines returns the lines of the test's body above the failing one, nearest first.
func (e *evidence) earlierLines() []string {
	var lines []string
	for line := e.ownLine() - 1; line > 0 && line > e.Declaration.File.Source.LineOf(e.Declaration.Span.Lo); line-- {
		if code := e.code(results.Frame{File: e.File, Line: line}); code != "" && !strings.HasPrefix(code, "//") {
			lines = append(lines, code)
		}
	}
	return lines
}

var locatorLine = pattern(`(?m)(?:^Locator:|waiting for|navigating to|Expected to find (?:element|content):)\s+(.+)$`)

// selector returns what a browser test was looking for, or "".
func (e *evidence) selector() string { return submatch(locatorLine().FindStringSubmatch(e.message)) }

func submatch(match []string) string {
	if match == nil {
		return ""
	}
	return cmp.Or(match[1:]...)
}

var (
	missingModule = pattern(`Cannot find (?:module|package) '([^']+)'|Failed to (?:resolve import|load url) "?([^"\s]+)|Could not (?:locate module|resolve) "?([^"\s]+)|` +
		`no required module provides package (\S+?);|package (\S+) is not in (?:std|GOROOT)|cannot find package "([^"]+)"|No module named '([^']+)'|` +
		`(?:Class|Interface|Trait) ["']([^"']+)["'] not found|Failed opening required '([^']+)'`)
	importer = pattern(`(?m)(?:imported from |" from "|' from ')([^'"\n]+)`)
)

// MissingImport returns the module, package or class that a failure says cannot be found, or "".
func MissingImport(failure results.Failure) string {
	return submatch(missingModule().FindStringSubmatch(failure.Message))
}

// importingLine finds the import that a runner reported without a position.
func (e *evidence) importingLine() []results.Frame {
	missing, text := MissingImport(e.Failure), e.Sources.Source(e.File)
	if from := filepath.ToSlash(submatch(importer().FindStringSubmatch(e.message))); from != "" && !strings.HasSuffix(from, e.File) {
		for text = nil; text == nil && from != ""; _, from, _ = strings.Cut(from, "/") {
			text = e.Sources.Source(from) // the path may be absolute
		}
	}
	if missing == "" || text == nil {
		return nil
	}
	name := strings.TrimSuffix(path.Base(filepath.ToSlash(missing)), path.Ext(missing))
	for line := 1; line <= text.LineCount(); line++ {
		if _, quoted, found := strings.Cut(strings.ReplaceAll(text.Slice(text.Line(line)), `"`, "'"), "'"); found && strings.Contains(quoted, name) {
			return []results.Frame{{File: text.Path, Line: line}}
		}
	}
	return []results.Frame{{File: text.Path}}
}

var telling = pattern(`(?m)^\s*((?:Syntax|Type|Reference)Error: .+|\[[A-Z_]+\] .+|.+: ERROR: .+)$`)

// headline returns the one line of the message that says most.
func (e *evidence) headline() string {
	var lines []string
	for line := range strings.Lines(e.message) {
		if line = strings.Join(strings.Fields(line), " "); line != "" && !strings.HasPrefix(line, "Error Trace:") {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return "the runner gave no reason"
	}
	line := lines[0]
	switch {
	case strings.HasPrefix(line, "Jest encountered") || strings.Contains(line, "Transform failed"):
		line = cmp.Or(submatch(telling().FindStringSubmatch(e.message)), line)
	case e.selector() != "" && !strings.Contains(line, e.selector()):
		line = strings.TrimSuffix(line, ".") + ": " + e.selector() + comparedValues(lines)
	case strings.Contains(line, "expect(") || strings.HasPrefix(line, "Error: Not equal"):
		line = strings.TrimSuffix(strings.TrimSuffix(line, " // Object.is equality"), ":") + comparedValues(lines)
	case strings.HasSuffix(line, ":") && len(lines) > 1:
		line += " " + lines[1]
	}
	return shorten(strings.TrimSuffix(strings.TrimPrefix(line, "Error: "), " // Object.is equality"), 240)
}

var comparedValue = pattern(`^(?i:expected|received|actual)(?: \w+)? ?:`)

func comparedValues(lines []string) string {
	values := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !comparedValue().MatchString(line) })
	if len(values) < 2 {
		return ""
	}
	return " (" + values[0] + ", " + values[1] + ")"
}

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
