package design

import (
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/base/wording"
)

// What names and comments say is weak evidence, and English only. So it counts as whole words, and never silences.
var (
	saysNoCrash = lazy.Regexp(`(\bwithout|\bnot|\b(does|do|wo|should|ca)n'?t|\bno|\bnever|\bused to)( \w+){0,3} ` +
		`(crash|throw|panick?|error|fail|blow|explode?|break|exception|hang|block|leak|warn|raise?|recurse?|overflow|loop|freeze?|reject|deadlock)(s|es|ed|ing|ings|ures?|ion)?\b` +
		`|\b(smoke tests?|type ?(checks?|errors?)|compiles|data races?|race (conditions?|detector)|no[ -]?ops?|do(es)? nothing)\b`)
	// A name that starts or ends so promises no more than that the code gets to its end.
	saysItWorks = lazy.Regexp(`^(test )?(it )?(should )?(be )?(renders?|mounts?|handles?|can|able|tolerates?|allows?|supports?|accepts?|works?|compile|infers?|pass(es)?)\b` +
		`|\b(successfully|succeeds|is valid|concurrently|idempotent|even (if|when) .*)$|\b(works|should work|safe(ly)?|gracefully)\b`)
	namesAHazard = lazy.Regexp(`\b(smoke|races?|panics?|crash(es)?|hangs?|deadlocks?|leaks?|stress|concurrent|concurrency|nil|types?|typings?|(issue|bug) ?\d+)\b`)
	namesOutcome = lazy.Regexp(`\b(\w*[^s ]s +\S|should\b|must\b|not\b)|^(test )?\w*[^s ]s$`) // a verb, as in "returns the sum"
	namesTypes   = lazy.Regexp(`\b(types|typings?|typescript|inference|type tests?)\b`)
)

// whatNameSays returns the evidence in a test's name that it only has to compile, or get to its end.
func whatNameSays(test *model.Block) rule.Evidence {
	const reason, fewWords = "its name suggests that it only must not crash", 2
	name := wording.Words(test.Name)
	switch {
	case saysNoCrash().MatchString(name), saysItWorks().MatchString(name):
		return rule.Doubt(reason)
	case !namesAHazard().MatchString(name):
		return rule.Evidence{}
	case len(strings.Fields(strings.TrimPrefix(name, "test"))) <= fewWords:
		return rule.Doubt(reason)
	}
	return rule.Evidence{Reason: reason, Confidence: finding.Medium, Harm: rule.Misleading} // one word among many may mean anything
}

// isAboutTypes reports whether a test's file or suites are named after types.
func isAboutTypes(test *model.Block) bool {
	file := test.File.Path()
	return namesTypes().MatchString(wording.Words(file[strings.LastIndexByte(file, '/')+1:] + " " + test.FullName()))
}

// isExplained reports whether a comment stands right above a value, so that its author has thought about it.
func isExplained(v *model.Value) bool {
	above, _ := v.File().CommentsAbout(v.Span)
	return len(above) > 0
}
