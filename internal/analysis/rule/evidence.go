package rule

import "github.com/testvet/testvet/internal/base/finding"

// Evidence is what a rule has seen that bears on a finding. A rule never picks a level: the table here does.
type Evidence struct {
	Reason     string
	Confidence finding.Confidence // that the finding is right
	Harm       Harm               // if it is
}

// Harm is what a problem costs.
type Harm uint8

// The harms.
const (
	Slight     Harm = iota // time or tidiness
	Misleading             // the test can pass or fail for the wrong reason
	Fatal                  // the test cannot fail, or cannot run
)

var levels = [...]map[finding.Confidence]finding.Level{
	Slight:     {finding.High: finding.Note, finding.Medium: finding.Note, finding.Low: finding.Note},
	Misleading: {finding.High: finding.Warning, finding.Medium: finding.Warning, finding.Low: finding.Note},
	Fatal:      {finding.High: finding.Error, finding.Medium: finding.Warning, finding.Low: finding.Note},
}

// Doubt is evidence that a finding may be wrong, or that the code is so on purpose.
// It is all that a name or a comment can give: neither ever silences a finding.
func Doubt(reason string) Evidence { return Evidence{reason, finding.Low, Misleading} }

// Minor is evidence that a finding is right, and hardly worth a change.
func Minor(reason string) Evidence { return Evidence{reason, finding.High, Slight} }

// Certain is evidence that a finding is right, and of how much harm it does.
func Certain(reason string, harm Harm) Evidence { return Evidence{reason, finding.High, harm} }

// Evidence that several rules meet.
var (
	Repeat       = Minor("the fix of an earlier finding fixes this one too")
	RunnersInput = Doubt("this is a runner's own repository, where such tests are input")
)

// Weigh gives a finding the level that the table has for some evidence, if that applies. Of several
// pieces of evidence, the first with the lowest level decides. The zero Evidence changes nothing.
func Weigh(found *finding.Finding, applies bool, evidence Evidence) {
	if !applies || evidence == (Evidence{}) {
		return
	}
	if level := levels[evidence.Harm][evidence.Confidence]; found.Evidence == (finding.Evidence{}) || level < found.Level {
		found.Level, found.Evidence = level, finding.Evidence{Reason: evidence.Reason, Confidence: evidence.Confidence}
	}
}
