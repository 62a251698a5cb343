package run

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/classify"
	"github.com/testvet/testvet/internal/suite/locate"
)

// describe turns a part's attempts into located and classified tests.
func (s *Session) describe(p *part) {
	p.tests = nil
	for _, failure := range p.errors {
		test := &Test{File: p.home, Tier: p.tier, Runner: p.runner, Status: results.Failed, ofRunner: true}
		s.explain(test, failure, "", nil)
		p.tests = append(p.tests, test)
	}
	repeated := map[testid.ID]*Test{}
	for at := 0; at < len(p.attempts); at++ {
		if behind := behindOneHook(p, at); len(behind) > 0 {
			p.tests = append(p.tests, s.describeSuite(p, behind)...)
			at += len(behind) - 1
		} else if attempt := &p.attempts[at]; repeated[attempt.ID] != nil {
			repeated[attempt.ID].repeat(s.describeAttempt(p, attempt))
		} else if p.tests = append(p.tests, s.describeAttempt(p, attempt)); attempt.Repeatable && attempt.ID.Name != "" {
			repeated[attempt.ID] = p.tests[len(p.tests)-1]
		}
	}
	p.tests = append(p.tests, s.absentTests(p)...)
	s.blockDependants(p.tests)
	blame(p.tests, p.traits.Isolation == runner.PerPackage)
	s.markStoppers(p)
	s.applyQuarantine(p)
	slices.SortStableFunc(p.tests, func(a, b *Test) int { return strings.Compare(a.File, b.File) })
}

// repeat adds another execution of the test, and shows the worse of the two.
func (t *Test) repeat(other *Test) {
	attempts := append(t.attempts, other.attempts...)
	if cmp.Or(severity(other.Status)-severity(t.Status), other.Retries-t.Retries) > 0 {
		*t = *other
	}
	t.attempts, t.Repetitions = attempts, len(attempts)
}

// severity is 0 for no status.
func severity(status results.Status) int {
	return 1 + slices.Index([]results.Status{results.Skipped, results.Blocked, results.Passed, results.Failed}, status)
}

func (s *Session) describeAttempt(p *part, attempt *results.Attempt) *Test {
	test := &Test{
		Name: attempt.ID.Name, Variant: attempt.ID.Variant, Tier: p.tier, Runner: p.runner, Status: attempt.Status,
		DurationMS: attempt.Duration.Milliseconds(), Retries: len(attempt.Retries), Output: attempt.Output,
		attempts: []*results.Attempt{attempt},
	}
	id := attempt.ID
	failures := slices.Concat(attempt.Failures, attempt.Retries)
	test.File, test.Line = s.index.File(id)
	if len(failures) > 0 && test.Line == 0 && (id.File == "" || p.traits.Isolation == runner.PerPackage && id.Name != "") {
		id.File = cmp.Or(outermostTestFile(failures[0]), id.File)
		test.File = id.File
	}
	test.Line = cmp.Or(attempt.Line, test.Line)
	if attempt.Status != results.Failed {
		test.FixedBy = p.fixedBy[attempt.ID.Key()]
	}
	if len(failures) == 0 && test.Line > 0 {
		return test
	}
	_, declaration := s.index.Test(id, attempt.Line)
	if declaration == nil && len(failures) > 0 { // its name is computed, or shared
		_, declaration = s.index.Test(id, outermostLineIn(test.File, failures[0]))
	}
	if test.Line == 0 {
		test.Line = lineOf(declaration)
	}
	if len(failures) == 0 {
		return test
	}
	failure := s.mostTelling(failures)
	if attempt.ID.Name == "" && p.traits.Isolation == runner.PerPackage {
		s.placeInPackage(test, failure, attempt.Phase)
	}
	s.explain(test, failure, attempt.Phase, declaration)
	for _, attachment := range attempt.Attachments {
		if attachment.Path != "" {
			test.Attachments = append(test.Attachments, Attachment{attachment.Name, attachment.Path})
		}
	}
	test.Reproduce = s.reproduce(p, test, attempt)
	return test
}

// reproduce gives the runner's own command where that is known. A bare report does not tell how its runner was started.
func (s *Session) reproduce(p *part, test *Test, attempt *results.Attempt) string {
	if p.job != nil {
		return p.job.Reproduce(runner.Trial{Tests: []results.Attempt{*attempt}}).String()
	}
	if command := p.saved.commandOf(test); command != "" || s.index.Source(test.File) == nil {
		return command
	}
	return "testvet run " + escape.Shell("./"+test.File)
}

// outermostTestFile stands in for the file of a test whose report names none.
func outermostTestFile(failure results.Failure) string {
	for _, frame := range slices.Backward(failure.Stack) {
		if classify.IsOwnCode(frame.File) && classify.IsTestCode(frame.File) {
			return frame.File
		}
	}
	return ""
}

func outermostLineIn(file string, failure results.Failure) int {
	for _, frame := range slices.Backward(failure.Stack) {
		if frame.File == file {
			return frame.Line
		}
	}
	return 0
}

// mostTelling is the first failure. Playwright reports a timeout twice, and only the second says at
// which step; a Go test may go on logging after it has failed.
func (s *Session) mostTelling(failures []results.Failure) results.Failure {
	first := failures[0]
	if first.TimedOut && len(failures) > 1 && len(failures[1].Stack) > 0 && !failures[1].TimedOut {
		first.Message += "\n" + failures[1].Message
		first.Stack, first.Steps = failures[1].Stack, failures[1].Steps
	}
	if strings.HasPrefix(first.Message, "panic: ") || strings.HasPrefix(first.Message, "fatal error: ") {
		return s.behindPanic(first)
	}
	entries := append([]results.Failure{first}, first.Logged...)
	for _, entry := range slices.Backward(entries) { // later errors tend to follow from the first
		if s.isGoError(entry) {
			return entry
		}
	}
	return entries[max(0, slices.IndexFunc(entries, func(entry results.Failure) bool { return !s.isOnlyLogged(entry) }))]
}

// behindPanic prefers an error of the environment, after which the test went on to use what it did not get.
func (s *Session) behindPanic(crash results.Failure) results.Failure {
	for _, entry := range crash.Logged {
		if _, explains := classify.Environment(entry); explains && s.isGoError(entry) {
			entry.Message += "\n" + crash.Message
			return entry
		}
	}
	return crash
}

// isGoError reports whether an entry of a Go test's log surely failed it. Only testify's have a stack.
func (s *Session) isGoError(entry results.Failure) bool {
	return len(entry.Stack) > 1 && path.Ext(entry.Stack[0].File) == ".go" || strings.Contains(s.goLineOf(entry), "t.Error")
}

func (s *Session) isOnlyLogged(entry results.Failure) bool {
	code := s.goLineOf(entry)
	return strings.Contains(code, ".Log(") || strings.Contains(code, ".Logf(")
}

// goLineOf returns the line that printed an entry of a Go test's log, or "".
func (s *Session) goLineOf(entry results.Failure) string {
	if len(entry.Stack) != 1 || path.Ext(entry.Stack[0].File) != ".go" {
		return ""
	}
	return s.index.Line(entry.Stack[0].File, entry.Stack[0].Line)
}

func lineOf(declaration *model.Block) int {
	if declaration == nil {
		return 0
	}
	return declaration.File.Source.LineOf(declaration.NameSpan.Lo)
}

// placeInPackage gives a Go package that failed as a whole a file: that of the compiler's error, or of TestMain.
func (s *Session) placeInPackage(test *Test, failure results.Failure, phase results.Phase) {
	folder := test.File
	if file, line := s.index.File(testid.ID{File: folder, Name: "TestMain"}); line > 0 && phase != results.Load {
		test.File, test.Line = file, line
	}
	for _, frame := range failure.Stack {
		if classify.IsOwnCode(frame.File) && (phase == results.Load || path.Dir(frame.File) == folder && strings.HasSuffix(frame.File, "_test.go")) {
			test.File, test.Line = frame.File, frame.Line
			return
		}
	}
	if tests := s.tree.In(folder, "*_test.go"); test.File == folder && len(tests) > 0 {
		test.File = tests[0]
	}
}

// pageOf returns the snapshot of the page that Playwright saves with a failure, or "".
func (s *Session) pageOf(test *Test) string {
	for _, attempt := range test.attempts {
		for _, attachment := range attempt.Attachments {
			if saved := attachment.Path; path.Base(saved) == "error-context.md" {
				if !filepath.IsAbs(saved) {
					saved = filepath.Join(s.Root, saved)
				}
				text, _ := reportfile.Read(saved) // it may not have been copied from CI
				_, page, _ := strings.Cut(text, "```yaml")
				page, _, _ = strings.Cut(page, "```")
				return page
			}
		}
	}
	return ""
}

// maxMessage keeps a printed page or a long diff from swelling the reports.
const maxMessage = 4 << 10

func (s *Session) explain(test *Test, failure results.Failure, phase results.Phase, declaration *model.Block) {
	failure.Message = strings.ReplaceAll(failure.Message, s.Root+string(filepath.Separator), "")
	test.failure, test.Message = failure, failure.Message
	if len(test.Message) > maxMessage {
		test.Message = strings.ToValidUTF8(test.Message[:maxMessage], "") + "…"
	}
	test.Classification = classify.Classify(classify.Case{
		Failure: failure, Phase: phase, OfRunner: test.ofRunner,
		File: test.File, Name: test.Name, Declaration: declaration, Page: s.pageOf(test), Sources: s.index,
	})
	if test.Status == results.Failed {
		test.Line = cmp.Or(test.Classification.Line, test.Line)
	}
	if at := &test.Classification.FailedAt; at.File == test.File && at.Line == 0 {
		at.Line = test.Line
	}
	for _, found := range locate.Inside(s.findings[test.File], declaration) {
		test.static = append(test.static, found)
		test.Findings = append(test.Findings, StaticFinding{found.Rule, found.Location.Start.Line, found.Message})
	}
}
