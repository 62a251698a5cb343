package runner

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/testvet/testvet/internal/base/wording"
)

// Tier is a kind of test.
type Tier string

// The tiers, in the order in which they run.
const (
	Unit        Tier = "unit"
	Integration Tier = "integration"
	E2E         Tier = "e2e"
	Mutation    Tier = "mutation"
	Contract    Tier = "contract"
)

// Tiers returns every tier in order. The first three hold tests.
func Tiers() []Tier { return []Tier{Unit, Integration, E2E, Mutation, Contract} }

// Rank is the tier's place in that order; -1 for none.
func (t Tier) Rank() int { return slices.Index(Tiers(), t) }

// words splits a name at punctuation and before capitals, into lower case.
func words(name string) []string {
	spaced := wording.Words(strings.ReplaceAll(name, "E2E", " e2e "))
	return strings.FieldsFunc(spaced, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// TierOfLabel reads a name that was chosen to group tests: a project, suite, script or build tag.
func TierOfLabel(label string) Tier {
	parts := words(label)
	if strings.Contains(strings.Join(parts, ""), "endtoend") {
		return E2E
	}
	for _, word := range parts {
		switch word {
		case "e2e", "acceptance":
			return E2E
		case "integration", "integrations", "integ", "int", "feature", "functional":
			return Integration
		case "unit":
			return Unit
		}
	}
	return ""
}

// TierOfPath sorts a test file by its name, else by its innermost telling folder. It is stricter
// than a label, because "feature", "integrations" and "unit" are also words of applications.
func TierOfPath(file string) Tier {
	if tier := tierOfFileName(path.Base(file)); tier != "" {
		return tier
	}
	folders := strings.Split(path.Dir(file), "/")
	for i, folder := range slices.Backward(folders) {
		parts := slices.DeleteFunc(words(folder), isTestWord)
		underTests := i > 0 && slices.ContainsFunc(words(folders[i-1]), isTestWord)
		switch name := strings.Join(parts, ""); {
		case slices.Contains(parts, "e2e"), name == "endtoend", underTests && (name == "acceptance" || folder == "Browser"):
			return E2E
		case name == "integration", underTests && (name == "feature" || name == "functional"):
			return Integration
		case name == "unit":
			return Unit
		}
	}
	return ""
}

func tierOfFileName(name string) Tier {
	parts := slices.DeleteFunc(words(strings.TrimSuffix(name, path.Ext(name))), isTestWord)
	switch {
	case slices.Contains(parts, "e2e"):
		return E2E
	case len(parts) > 0 && parts[len(parts)-1] == "integration", strings.Contains(name, ".int."), strings.Contains(name, ".integ."):
		return Integration
	case strings.Contains(name, ".unit."):
		return Unit
	}
	return ""
}

// tierOfFunction reads a Go test's name, such as TestIntegrationRefund or TestRefund_E2E.
func tierOfFunction(name string) Tier {
	parts := words(strings.TrimPrefix(name, "Test"))
	switch {
	case slices.Contains(parts, "e2e"):
		return E2E
	case len(parts) > 0 && (parts[0] == "integration" || parts[len(parts)-1] == "integration"):
		return Integration
	}
	return ""
}

func isTestWord(word string) bool {
	return word == "test" || word == "tests" || word == "spec" || word == "specs"
}

// TierOfProject passes over projects that are named after an npm package, such as @shop/feature-flags.
func TierOfProject(name string) Tier {
	parts := slices.DeleteFunc(words(name), isTestWord)
	if tier := TierOfLabel(name); len(parts) == 1 || tier == E2E || slices.Contains(parts, string(tier)) {
		return tier
	}
	return ""
}

// TierOfSuite reads the name of a suite, of which one may be for the browser.
func TierOfSuite(name string) Tier {
	if slices.Contains(words(name), "browser") {
		return E2E
	}
	return TierOfLabel(name)
}
