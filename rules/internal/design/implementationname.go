package design

import (
	_ "embed"
	"regexp"
	"sync"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
)

//go:embed implementationname.md
var implementationNamePage string

var implementationName = &rule.Rule{
	ID:         "design/implementation-name",
	Summary:    "Test is named after the code's internals instead of an outcome",
	Page:       implementationNamePage,
	Level:      finding.Note,
	Confidence: finding.Low,
	Langs:      rule.EveryLang,
	Check:      checkImplementationName,
}

// namesInternals matches calls of identifiers, and talk of a component's inner state. Props such as
// onChange are a component's interface, and so are not internal.
var namesInternals = sync.OnceValue(func() *regexp.Regexp {
	const (
		identifier = "[`'\"]?\\b(_|[a-np-z][a-z]+|o[a-mo-z][a-z]*)[A-Z]\\w*"
		calling    = `\b([Cc]alls?|[Ii]nvokes?|[Tt]riggers?|[Rr]uns?) (the )?` + identifier
		called     = identifier + "[`'\"()]* (is|was|should be|gets) (called|invoked)\\b"
		flag       = `\b[Ss]ets? (is|has|show)[A-Z]\w* to\b|\b[Dd]ispatch(es)? [A-Z]+_[A-Z_]+\b`
		state      = `\b([Ss]ets?|[Uu]pdates?) (the |its )?((internal|local|component) state\b|state( to\b| when\b|$))|\b(internal state|private (method|field)|setState|useState|useEffect|componentDid\w+)\b`
	)
	return regexp.MustCompile(calling + "|" + called + "|" + state + "|" + flag)
})

func checkImplementationName(pass *rule.Pass) {
	for _, test := range pass.File.Tests {
		if words := namesInternals().FindString(test.Name); words != "" {
			found := pass.Reportf(test.NameSpan, "the name speaks of internals (%q), so it goes stale with the next refactoring", words)
			found.Help = "name the outcome that a user or caller sees"
		}
	}
}
