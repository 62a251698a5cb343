package finding

// Report is what the writers print: one lint run, or one tier of a test run.
type Report struct {
	Rules      []Rule // every rule that ran, whether or not it found anything
	Findings   []Finding
	Notices    []Notice
	Files      int            // test files analysed
	Tests      int            // tests declared in them
	Category   string         // tells SARIF runs apart, as in "testvet/run-unit/"; empty for lint
	Incomplete bool           // a tool never started, so the lack of findings proves nothing
	Properties map[string]any // figures that are not findings, such as coverage
}

// Rule describes a rule to a reader of the report.
type Rule struct {
	ID         string
	Summary    string
	Page       string // Markdown
	Level      Level
	Confidence Confidence
}
