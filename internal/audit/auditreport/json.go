package auditreport

import (
	"io"
	"math"
	"time"

	"github.com/testvet/testvet/internal/audit"
	"github.com/testvet/testvet/internal/report"
)

// identity starts both JSON files. docs/audit.schema.json describes findings.json.
type identity struct {
	SchemaVersion             string           `json:"schemaVersion"`
	RunIdentifier             string           `json:"runIdentifier"`
	SkillName                 string           `json:"skillName"`
	SkillVersion              string           `json:"skillVersion"`
	CheckCatalogSchemaVersion string           `json:"checkCatalogSchemaVersion"`
	CheckCatalogVersion       string           `json:"checkCatalogVersion"`
	RunStartedAt              string           `json:"runStartedAt"`
	RunFinishedAt             string           `json:"runFinishedAt"`
	Target                    audit.Target     `json:"target"`
	Execution                 execution        `json:"execution"`
	Applicability             applicability    `json:"auditApplicability"`
	TestRunner                *audit.Tool      `json:"testRunner"`
	EndToEndFramework         audit.Text       `json:"endToEndFramework"`
	WithRun                   bool             `json:"withRun"`
	Thresholds                audit.Thresholds `json:"thresholds"`
}

type execution struct {
	FiltersApplied      bool               `json:"filtersApplied"`
	FilterArguments     []string           `json:"filterArguments"`
	ThresholdOverrides  map[string]float64 `json:"thresholdOverrides"`
	PolicyOverrides     map[string]bool    `json:"policyOverrides"`
	EnrichmentArguments []string           `json:"enrichmentArguments"`
	GraphAvailable      bool               `json:"graphAvailable"`
}

type applicability struct {
	Status string     `json:"status"`
	Reason audit.Text `json:"reason"`
}

type object = map[string]any

func identify(r *audit.Report) identity {
	id := identity{
		SchemaVersion: "2.0.0", RunIdentifier: r.ID, SkillName: "testing-audit", SkillVersion: "1.0.0",
		CheckCatalogSchemaVersion: "1.1.0", CheckCatalogVersion: "1.0.0",
		RunStartedAt: timestamp(r.Started), RunFinishedAt: timestamp(r.Finished), Target: r.Target, Execution: executionOf(r),
		Applicability: applicability{"applicable", audit.Text(r.NotApplicable)},
		TestRunner:    r.Runner, EndToEndFramework: audit.Text(r.EndToEnd), WithRun: r.Options.WithRun, Thresholds: r.Options.Thresholds,
	}
	if r.NotApplicable != "" {
		id.Applicability.Status = "not-applicable"
	}
	return id
}

func timestamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }

func executionOf(r *audit.Report) execution {
	options := r.Options
	e := execution{
		FilterArguments: []string{}, ThresholdOverrides: map[string]float64{}, PolicyOverrides: map[string]bool{},
		EnrichmentArguments: []string{}, GraphAvailable: r.Graph != nil,
	}
	for _, name := range options.Include {
		e.FilterArguments = append(e.FilterArguments, "--include="+name)
	}
	for _, name := range options.Exclude {
		e.FilterArguments = append(e.FilterArguments, "--exclude="+name)
	}
	e.FiltersApplied = len(e.FilterArguments) > 0
	given, usual := options.Thresholds, audit.DefaultThresholds()
	for name, pair := range map[string][2]float64{
		"priorityOneRatio": {given.PriorityOne, usual.PriorityOne}, "testidRatio": {given.TestID, usual.TestID},
		"byRoleRatio": {given.ByRole, usual.ByRole}, "userEventRatio": {given.UserEvent, usual.UserEvent},
		"snapshotLines": {float64(given.SnapshotLines), float64(usual.SnapshotLines)},
	} {
		if pair[0] != pair[1] {
			e.ThresholdOverrides[name] = pair[0]
		}
	}
	if options.AnyProject {
		e.PolicyOverrides["anyProject"] = true
	}
	if options.WithRun {
		e.EnrichmentArguments = append(e.EnrichmentArguments, "--with-run")
	}
	return e
}

// JSON writes findings.json.
func JSON(w io.Writer, r *audit.Report) error {
	summary := map[string]audit.Tally{}
	for _, layer := range audit.Layers() {
		summary[layer.Field] = r.Tally(layer.ID)
	}
	return report.WriteJSON(w, struct {
		identity
		Snapshot object                 `json:"snapshot"`
		Summary  map[string]audit.Tally `json:"summary"`
		Checks   []audit.Check          `json:"checks"`
	}{identify(r), snapshotOf(r), summary, r.Checks})
}

func snapshotOf(r *audit.Report) object {
	suite, distribution := &r.Suite, object{}
	for i, name := range []string{"priorityOne", "priorityTwo", "priorityThree"} {
		tier := object{"ratio": quotient(suite.QueriesOf(i+1), suite.QueriesOf(0))}
		for _, rung := range suite.Queries {
			if rung.Priority == i+1 {
				tier["by"+rung.By] = quotient(rung.Count, suite.QueriesOf(0))
			}
		}
		distribution[name] = tier
	}
	var coverage *audit.Coverage
	if r.Run != nil {
		coverage = r.Run.Coverage
	}
	return object{
		"testFileCount": suite.Files, "testCount": r.TestCount(),
		"userEventRatio":              quotient(suite.UserEvents, suite.UserEvents+suite.FireEvents),
		"containerQuerySelectorCount": audit.Total(suite.Selectors), "componentsWithoutTests": len(suite.Untested),
		"queryDistribution": distribution, "coverage": coverage,
		"snapshots": object{"count": suite.Snapshots, "averageLines": quotient(suite.SnapshotLines, suite.Snapshots), "oversized": suite.Oversized},
		"flakyPatternSignals": object{
			"fixedWaits": suite.FixedWaits, "orderingDependent": suite.OrderingDependent, "sharedMutableState": suite.SharedState,
		},
	}
}

// quotient is null for a share or mean of nothing.
func quotient(part, whole int) any {
	if whole == 0 {
		return nil
	}
	return math.Round(1e4*float64(part)/float64(whole)) / 1e4
}

func metadata(w io.Writer, r *audit.Report) error {
	data := struct {
		identity
		Filters       object              `json:"filters"`
		Worktree      bool                `json:"worktree"`
		ExitStatus    *int                `json:"runnerExitStatus"`
		Stderr        audit.Text          `json:"runnerStderr"`
		RunDataAt     audit.Text          `json:"runDataCapturedAt"`
		GraphRevision string              `json:"graphRevision,omitempty"`
		NoGraphify    bool                `json:"noGraphify,omitempty"`
		Notices       []report.JSONNotice `json:"notices"`
	}{
		identity: identify(r), Worktree: r.Options.Worktree, NoGraphify: r.Graph == nil, Notices: report.JSONNotices(r.Notices),
		Filters: object{"include": append([]string{}, r.Options.Include...), "exclude": append([]string{}, r.Options.Exclude...)},
	}
	if r.Graph != nil {
		data.GraphRevision = r.Graph.Revision
	}
	if run := r.Run; run != nil {
		if data.Stderr = audit.Text(run.Stderr); run.ExitStatus >= 0 {
			data.ExitStatus = &run.ExitStatus
		}
		if run.NotStarted == "" {
			data.RunDataAt = audit.Text(timestamp(run.At))
		}
	}
	return report.WriteJSON(w, data)
}
