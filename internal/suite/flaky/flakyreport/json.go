package flakyreport

import (
	"io"
	"math"

	"github.com/testvet/testvet/internal/report"
	"github.com/testvet/testvet/internal/suite/flaky"
)

// jsonVersion changes only if a field is removed or changes its meaning.
const jsonVersion = 1

type jsonReport struct {
	Version   int                  `json:"version"`
	Verdict   string               `json:"verdict"`
	Threshold float64              `json:"threshold"`
	Evidence  []jsonEvidence       `json:"evidence"`
	Tests     []jsonTest           `json:"tests"`
	Findings  []report.JSONFinding `json:"findings"`
	Notices   []report.JSONNotice  `json:"notices"`
	Probe     *jsonProbe           `json:"probe,omitempty"`
}

type jsonEvidence struct {
	Kind flaky.EvidenceKind `json:"kind"`
	Path string             `json:"path,omitempty"`
	Runs int                `json:"runs"`
}

type jsonName struct {
	File    string `json:"file"`
	Name    string `json:"name"`
	Variant string `json:"variant,omitempty"`
	Line    int    `json:"line,omitempty"`
}

type jsonTest struct {
	jsonName
	Verdict             flaky.Verdict `json:"verdict"`
	Reason              string        `json:"reason,omitempty"`
	Passed              int           `json:"passed"`
	Failed              int           `json:"failed"`
	PassedOnRetry       int           `json:"passedOnRetry"`
	EnvironmentFailures int           `json:"environmentFailures"`
	Skipped             int           `json:"skipped"`
	PassRate            *float64      `json:"passRate"`
	BuildsBroken        int           `json:"buildsBroken"`
	Runs                string        `json:"runs"`
	RuledOutFailureRate float64       `json:"ruledOutFailureRate,omitempty"`

	Messages       []jsonMessage        `json:"messages,omitempty"`
	MessagesDiffer *bool                `json:"messagesDiffer,omitempty"`
	Group          int                  `json:"group,omitempty"`
	Causes         []report.JSONFinding `json:"causes,omitempty"`
	Seeds          []int64              `json:"seeds,omitempty"`
	Order          string               `json:"order,omitempty"`
	Polluter       *jsonName            `json:"polluter,omitempty"`
	DependsOn      *jsonName            `json:"dependsOn,omitempty"`
	Trigger        *jsonTrigger         `json:"trigger,omitempty"`
	Reproduce      string               `json:"reproduce,omitempty"`
	Next           []string             `json:"next,omitempty"`
}

type jsonMessage struct {
	Text  string `json:"text"`
	Count int    `json:"count"`
}

// JSON writes the analysis, stable tests included.
func JSON(w io.Writer, a *flaky.Analysis) error {
	whole := Findings(a)
	if a.Scan == nil {
		whole.Findings = nil // the tests say the same
	}
	tests := make([]jsonTest, len(a.Tests))
	for i, test := range a.Tests {
		tests[i] = newJSONTest(a, test)
	}
	return report.WriteJSON(w, jsonReport{
		jsonVersion, a.Verdict(), a.Threshold, jsonEvidences(a), tests, report.JSONFindings(whole.Findings), report.JSONNotices(whole.Notices), newJSONProbe(a.Probe),
	})
}

func jsonEvidences(a *flaky.Analysis) []jsonEvidence {
	all := make([]jsonEvidence, len(a.Evidence))
	for i, e := range a.Evidence {
		all[i] = jsonEvidence(e)
	}
	return all
}

func newJSONName(test *flaky.Test) *jsonName {
	if test == nil {
		return nil
	}
	return &jsonName{test.Location.File, test.ID.Name, test.ID.Variant, test.Location.Start.Line}
}

func newJSONTest(a *flaky.Analysis, test *flaky.Test) jsonTest {
	entry := jsonTest{
		jsonName: *newJSONName(test), Verdict: test.Verdict, Reason: test.Reason,
		Passed: test.Passed, Failed: test.Failed, PassedOnRetry: test.PassedOnRetry, EnvironmentFailures: test.EnvironmentFailures,
		Skipped: test.Skipped, BuildsBroken: test.BuildsBroken, Runs: test.Strip(stripLength),
		Group: test.Group, Causes: report.JSONFindings(test.Causes), Seeds: test.Seeds,
		Order: test.Order, Polluter: newJSONName(test.Polluter), DependsOn: newJSONName(test.DependsOn), Reproduce: test.Reproduce,
		Trigger: newJSONTrigger(test.Trigger),
	}
	if percent, judged := test.PassRate(); judged {
		entry.PassRate = new(math.Floor(percent*100+1e-9) / 100)
	}
	if isClean(test) && a.Probe == nil {
		entry.RuledOutFailureRate = flaky.RuledOut(test.Passed)
	}
	for _, message := range test.Messages {
		entry.Messages, entry.MessagesDiffer = append(entry.Messages, jsonMessage{message.Text, message.Count}), new(len(test.Messages) > 1)
	}
	if test.Verdict.Flagged() {
		entry.Next = a.Advise(test).Lines()
	}
	return entry
}
