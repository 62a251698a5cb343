package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
)

// Options say how the paths in a report map to the project.
type Options struct {
	Root string // absolute; identities and frames become relative to it
	Dir  string // absolute; where the runner ran, if not in Root
}

// ErrUnknownFormat means that a file is no test report at all, rather than a damaged one.
var ErrUnknownFormat = errors.New("it is not JUnit XML, nor the JSON of Vitest, Jest, Playwright, Mocha, Cypress or `go test -json`, nor a log of GUT or gdUnit4; " +
	"have the runner write one of these")

// ErrDamaged is among the causes of an error if the file's content shows that it was a test report.
var ErrDamaged = errors.New("it is a damaged report")

// Read reads the report at path. Its errors name the file, the cause and the next step.
func Read(path string, options Options) (*Report, error) {
	report, err := NewReader(options).Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the report %s: %w", path, err)
	}
	return report, nil
}

// Parse reads a report of any known format from memory.
func Parse(data []byte, options Options) (*Report, error) {
	text, err := reportfile.Decode(data)
	if err != nil {
		return nil, err
	}
	return NewReader(options).parse(text)
}

// Reader reads many reports of one project, and is safe for concurrent use.
type Reader struct{ project *reportfile.Project }

// NewReader returns a Reader, which assumes that the project's files do not change.
func NewReader(options Options) *Reader {
	return &Reader{reportfile.NewProject(options.Root, options.Dir)}
}

// Read reads the report at path, and leaves it to the caller to name the file in an error.
func (r *Reader) Read(path string) (*Report, error) {
	text, err := reportfile.Read(path)
	if err != nil {
		return nil, err
	}
	report, err := r.parse(text)
	if err != nil && (isSourceFile(path) || strings.HasSuffix(path, ".md")) { // a part of an HTML report may quote one
		return nil, ErrUnknownFormat
	}
	return report, err
}

func (r *Reader) parse(text string) (*Report, error) {
	report, err := parseAny(text)
	if err != nil && showsAReport(text) {
		err = damaged{err}
	}
	if err != nil {
		return nil, err
	}
	resolve(report, r.project)
	return report, nil
}

type damaged struct{ cause error }

func (d damaged) Is(target error) bool { return target == ErrDamaged }

func (d damaged) Error() string {
	if errors.Is(d.cause, ErrUnknownFormat) {
		return "it is only a part of a report; copy it again, or have the runner write to a file of its own"
	}
	return d.cause.Error()
}

var reportWords = lazy.Regexp(`</?test(?:case|suites?)[\s>]|"testResults(?:":|\s*\z)|"(?:numTotalTest\w*|assertionResults|ancestorTitles|failureMessages|expectedStatus|fullTitle)": ?|"Action":"\w+","Package"`)

// showsAReport looks for the words of one, unless they are only quoted in a whole document of another kind.
func showsAReport(text string) bool {
	text = strings.TrimSpace(text)
	head := strings.ToLower(text[:min(len(text), 1024)])
	if strings.HasPrefix("<testsuites", head) || strings.HasPrefix("<?xml", head) {
		return true
	}
	return !strings.Contains(head, "<html") && reportWords().MatchString(text) && !json.Valid([]byte(text))
}

// maxFalseStarts bounds the lines before a report that look like its start, such as logged objects.
const maxFalseStarts = 20

func parseAny(text string) (*Report, error) {
	firstError, starts, offset := ErrUnknownFormat, 0, 0
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(text[offset:offset+len(line)], " \t\r")
		start := offset + len(line) - len(rest)
		offset += len(line)
		var report *Report
		var err error
		switch {
		case strings.HasPrefix(rest, "<?xml") || strings.HasPrefix(rest, "<testsuite") || strings.HasPrefix(rest, "<!"):
			return parseJUnit(text[start:], endsOthers(text[:start]))
		case strings.HasPrefix(rest, eventsHeader):
			return parseEvents(text[start:]), nil
		case isGoEvent(rest):
			return parseGoTest(text), nil
		case strings.HasPrefix(rest, "{") && (starts == 0 || len(rest) == len(line)):
			report, err = parseJSON(text[start:])
		default:
			continue
		}
		if err == nil {
			return report, nil
		}
		if errors.Is(firstError, ErrUnknownFormat) {
			firstError = err
		}
		if starts++; starts == maxFalseStarts {
			break
		}
	}
	if report := parseGodotLog(text); report != nil && errors.Is(firstError, ErrUnknownFormat) {
		return report, nil
	}
	if at := strings.Index(text, "<testsuite"); at >= 0 && starts == 0 && showsAReport(text) { // after a banner on its line
		return parseJUnit(text[at:], endsOthers(text[:at]))
	}
	if errors.Is(firstError, ErrUnknownFormat) && phpCrash().MatchString(text) {
		if failure := parseFailure(text); len(failure.Stack) > 0 {
			return &Report{Runner: "phpunit", Attempts: []Attempt{wholeFile(failure.Stack[0].File, Load, failure)}}, nil
		}
	}
	return nil, firstError
}

// endsOthers reports whether what precedes the first whole suite is the rest of earlier ones.
func endsOthers(before string) bool {
	return strings.Contains(before, "</test") || strings.Contains(before, "<testcase")
}

// phpCrash is all that PHPUnit leaves when a file does not parse.
var phpCrash = lazy.Regexp(`^\s*(?:PHP )?(?:Fatal|Parse) error: `)

// jsonReport has the top-level fields of every JSON format, so that a file is decoded once.
type jsonReport struct {
	jestReport
	playwrightReport
	mochaReport
	Stats struct {
		StartTime, Start     string
		Failures, Unexpected int
	}
	TotalFailed int
}

func parseJSON(text string) (*Report, error) {
	var all jsonReport
	err := json.NewDecoder(strings.NewReader(text)).Decode(&all)
	var report *Report
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, reportfile.ErrCutShort
	case all.TestResults != nil:
		report = all.jestReport.read()
	case all.Suites != nil && all.Config != nil:
		report = all.playwrightReport.read()
		report.Started = parseTime(all.Stats.StartTime)
	case all.isMocha(all.Stats.Start):
		report = all.mochaReport.read()
		report.Started = parseTime(all.Stats.Start + all.StartedTestsAt)
	default:
		if syntax, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax && syntax.Offset > 16 {
			return nil, fmt.Errorf("its JSON is damaged at byte %d (%w); have the runner write to a file, not to standard output", syntax.Offset, err)
		}
		return nil, ErrUnknownFormat
	}
	report.claimFailures(all.Stats.Failures+all.Stats.Unexpected+all.TotalFailed, "its header")
	if mismatch, found := errors.AsType[*json.UnmarshalTypeError](err); found {
		report.Warnings = append(report.Warnings, fmt.Sprintf("its field %s holds an unexpected %s, which was left out", mismatch.Field, mismatch.Value))
	}
	return report, nil
}
