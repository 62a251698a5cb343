package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// Example shows an action on the project's own code. A gap in configuration has no Before.
type Example struct {
	Path          string
	Line          int
	Before, After string
}

const longestExample = 12 // lines

func (s *subject) example(result *graded) *Example {
	if len(result.places) == 0 {
		return nil
	}
	if at := result.places[0].Location; result.snippet != "" || at.Span == (source.Span{}) {
		example := &Example{Path: at.File, Line: at.Start.Line, After: cmp.Or(result.snippet, "// "+result.instruction())}
		if result.id == "components-have-tests" {
			example.Before = s.match(at)
		}
		return example
	}
	if example := s.bestRewrite(result.places); example != nil {
		return example
	}
	// What to write depends on what the test means to prove, so the rule's advice stands in for it.
	place := result.places[0]
	example := s.rewritten(place.Location, nil)
	if lines := strings.Split(example.Before, "\n"); len(lines) > longestExample {
		example.Before = strings.Join(lines[:longestExample], "\n") + "\n…"
	}
	if example.After = "// " + cmp.Or(place.Help, result.instruction()); !strings.HasPrefix(place.Help, "write `") {
		example.After = strings.TrimSpace(example.After + "\n" + outline(place.Rule))
	}
	return example
}

// bestRewrite prefers a whole statement to a part of one, and then finished code to a sketch with blanks.
func (s *subject) bestRewrite(places []finding.Finding) (best *Example) {
	const enough = 200 // places to look at
	bestFlaws := 4
	for _, place := range places[:min(enough, len(places))] {
		if place.Fix == nil {
			continue
		}
		example := s.rewritten(place.Location, place.Fix.Edits)
		isWhole := strings.Count(example.Before, "(") == strings.Count(example.Before, ")") && !strings.HasPrefix(example.Before, ".")
		flaws := 2*laterUnless(isWhole) + laterUnless(!strings.Contains(example.After, "'<its "))
		if flaws < bestFlaws && strings.Count(example.Before, "\n") < longestExample {
			best, bestFlaws = example, flaws
		}
	}
	return best
}

// outline returns the shape of the code that replaces what a rule found, with blanks to fill in.
func outline(rule string) string {
	switch rule {
	case ruleTitle:
		return "test('<shows the outcome> when <the user acts>', …)"
	case ruleMock:
		return "server.use(http.get('<what it fetches>', () => HttpResponse.json(<data>)))\nrender(<the component, with its real parts>)"
	case ruleUtility:
		return "expect(<element>).toHaveAttribute('aria-<state>', 'true')"
	case countFireEvent:
		return "await userEvent.<click, type, keyboard or pointer>(…)"
	case ruleFixedWait, ruleEmptyWait:
		return "await waitFor(() => expect(<what the wait was for>).toBe(…))"
	case ruleLeakedState:
		return "afterEach(() => { <restore it> })"
	case ruleSharedState:
		return "beforeEach(() => { <make it anew> })"
	case ruleWhole, ruleSelector, countQuery + "Text", countQuery + "LabelText", countQuery + "PlaceholderText", countQuery + "DisplayValue":
		return "expect(screen.getByRole('<its role>', { name: '<its label>' })).toBeVisible()"
	case ruleTooLarge, ruleTooMany, countSnapshot, countFileSnapshot:
		return "expect(<result>).toMatchObject({ <the fields that this test is about> })"
	}
	return ""
}

// rewritten returns the lines around a place, before and after the edits near it. Those that are
// far away add imports.
func (s *subject) rewritten(at finding.Location, edits []finding.Edit) *Example {
	file, first, last := s.text(at.File), at.Start.Line, at.End.Line
	edits = slices.DeleteFunc(slices.Clone(edits), func(edit finding.Edit) bool {
		return edit.Location.End.Line < at.Start.Line-longestExample || edit.Location.Start.Line > at.End.Line+longestExample ||
			strings.HasPrefix(file.Slice(file.Line(edit.Location.Start.Line)), "import ") && edit.Location.Start.Line != at.Start.Line
	})
	slices.SortStableFunc(edits, func(a, b finding.Edit) int { return cmp.Compare(a.Location.Span.Lo, b.Location.Span.Lo) })
	for _, edit := range edits {
		first, last = min(first, edit.Location.Start.Line), max(last, edit.Location.End.Line)
	}
	whole := source.Span{Lo: file.Line(first).Lo, Hi: file.Line(last).Hi}
	var after strings.Builder
	from := whole.Lo
	for _, edit := range edits {
		if span := edit.Location.Span; span.Lo >= from && whole.Contains(span) {
			after.WriteString(file.Text[from:span.Lo] + edit.Text)
			from = span.Hi
		}
	}
	after.WriteString(file.Text[from:whole.Hi])
	before := file.Slice(whole)
	indent := before[:len(before)-len(strings.TrimLeft(before, " \t"))]
	return &Example{Path: at.File, Line: first, Before: dedent(before, indent), After: cmp.Or(dedent(after.String(), indent), "// removed")}
}

func dedent(code, indent string) string {
	code = strings.NewReplacer("\r\n"+indent, "\n", "\n"+indent, "\n", "\r\n", "\n", "\t", "  ").Replace(code)
	return strings.TrimSpace(code)
}
