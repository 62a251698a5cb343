package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/source"
)

// verdict is what a check's grading function concludes.
type verdict struct {
	status   Text   // none if the check cannot be evaluated
	reason   string // why not, or why the evidence is degraded
	degraded bool
	evidence []string
	gap      string
	remedy   string // in place of the check's own
	hint     string
	places   []finding.Finding // in the order in which to fix them
	toFix    int               // how many of them must change, if not all
	reach    float64           // how much of the suite the gap touches, from 0 to 1
	snippet  string            // for a gap in configuration, what to add

	otherTheme  *theme // in place of the check's own
	unavoidable bool   // there is nothing better to recommend
}

type graded struct {
	*definition
	verdict
	inapplicable string
}

const (
	reasonNoProject = "typescript-react-project-not-detected"
	reasonNoRunner  = "test-runner-not-detected"
	maxSamples      = 10
)

func (s *subject) grade() []graded {
	definitions := catalog()
	all := make([]graded, len(definitions))
	for i := range definitions {
		check := &all[i]
		check.definition = &definitions[i]
		switch needs := check.needs; {
		case len(s.packages) == 0:
			check.inapplicable = reasonNoProject
		case needs&needsReact != 0 && !s.any((*tools).usesReact):
			check.inapplicable = "react-not-detected"
		case needs&needsDOM != 0 && !s.any((*tools).rendersDOM):
			check.inapplicable = "dom-tests-not-detected"
		case needs&needsLibrary != 0 && s.inBrowserMode():
			check.inapplicable = "vitest-browser-mode"
		case needs&(needsUnitTests|needsLibrary|needsRunner) != 0 && s.tested()[0].isEndToEndOnly():
			check.inapplicable = "end-to-end-tests-only"
		case !s.options.selects(check.definition):
			check.reason = "excluded-by-filter"
		case needs&needsRunner != 0 && !s.any(func(p *tools) bool { return p.runner != "" }):
			check.reason = reasonNoRunner
		case needs&needsTests != 0 && len(s.seenBy(check.definition).files) == 0:
			check.reason, check.degraded = "test-files-not-detected", len(s.unread) > 0
		default:
			check.verdict = s.qualify(check.definition, check.grade(s.seenBy(check.definition)))
		}
	}
	return all
}

// seenBy narrows the subject to what a check is about: Testing Library is for component tests.
func (s *subject) seenBy(check *definition) *subject {
	if check.needs&needsDOM == 0 && check.needs&needsReact == 0 {
		return s
	}
	part := *s
	part.files = slices.DeleteFunc(slices.Clone(s.files), func(file testFile) bool { return file.endToEnd })
	if s.any(func(p *tools) bool { return p.usesQueries }) {
		part.packages = slices.DeleteFunc(slices.Clone(s.packages), func(p *tools) bool { return !p.usesQueries })
	}
	return &part
}

// qualify applies what holds for every check: softness, and gaps in the evidence.
func (s *subject) qualify(check *definition, v verdict) verdict {
	if check.soft && (v.status == Missing || v.status == Violation) {
		v.status = Partial
	}
	if check.needs&needsDOM != 0 && !s.any(func(p *tools) bool { return p.usesQueries }) && !s.inBrowserMode() {
		v.reach = min(v.reach, minorReach) // Testing Library's companions gain nothing until a test uses it
	}
	if check.needs&needsTests != 0 && len(s.unread) > 0 {
		v.degraded, v.reason = true, cmp.Or(v.reason, "test-files-not-fully-analysed")
		v.evidence = append(v.evidence, fmt.Sprintf("%s not fully analysed, such as `%s`.", counted(len(s.unread), "test file"), s.unread[0]))
		v.hint = "`testvet lint` gives the cause for each file."
	}
	if check.needs&needsRun != 0 && s.run != nil && s.run.NotStarted != "" && (v.status == Present || v.status == Partial) {
		v.degraded, v.reason = true, "test-runner-did-not-start"
		v.hint = "Install the dependencies, check that the test script runs, then repeat the audit with --with-run."
		if v.status == Present {
			v.status, v.gap, v.remedy = Partial, "The configuration holds, but no run confirms it.", "Get the test runner to start"
		}
	}
	return v
}

func (s *subject) publish(g *graded) Check {
	check := Check{
		Layer: g.layer, ID: IDPrefix + g.id, Classification: g.class, Expectation: g.holds,
		Applicability: "applicable", ApplicabilityReason: Text(g.inapplicable),
		EvaluationState: "evaluated", EvaluationReason: Text(g.reason), EvidenceQuality: "complete",
		Status: g.status, Evidence: append([]string{}, g.evidence...), Samples: []Sample{}, RecoveryHint: Text(g.hint),
	}
	if g.inapplicable != "" {
		check.Applicability = "not-applicable"
	}
	if g.status == "" {
		check.EvaluationState = "not-evaluated"
	}
	if g.degraded {
		check.EvidenceQuality = "degraded"
	}
	if !check.fails() {
		return check
	}
	check.Gap, check.Remediation = Text(g.gap), Text(g.instruction()+".")
	check.TotalCount, check.Findings = len(g.places), g.places
	for _, place := range spread(g.places, maxSamples) {
		sample := Sample{place.Location.File, place.Location.Start.Line, strings.ReplaceAll(place.Message, "`", "")}
		if place.Location.Span != (source.Span{}) {
			sample.Match = s.match(place.Location)
		}
		check.Samples = append(check.Samples, sample)
	}
	return check
}

func (g *graded) instruction() string { return cmp.Or(g.verdict.remedy, g.definition.remedy) }

// spread picks at most limit places, so that one file does not crowd out the others.
func spread(places []finding.Finding, limit int) []finding.Finding {
	turn, seen := make([]int, len(places)), map[string]int{}
	order := make([]int, len(places))
	for i := range places {
		turn[i], order[i] = seen[places[i].Location.File], i
		seen[places[i].Location.File]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return turn[a] - turn[b] })
	order = order[:min(limit, len(order))]
	slices.Sort(order)
	picked := make([]finding.Finding, len(order))
	for i, index := range order {
		picked[i] = places[index]
	}
	return picked
}

func (s *subject) match(at finding.Location) string {
	const longest = 160
	file := s.text(at.File)
	line := []rune(strings.TrimSpace(file.Slice(file.Line(at.Start.Line))))
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}
