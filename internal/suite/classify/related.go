package classify

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
)

// MayCover reports, by its name alone, whether a test could be the one that covers a prerequisite.
func MayCover(blocker string, test TestName) bool {
	if blocker == loginName {
		return (&evidence{Case: Case{File: test.File, Name: test.Name}}).isAboutLogin()
	}
	wanted := keyWords(strings.TrimPrefix(blocker, "navigation"))
	have := keyWords(test.Name + " " + subjectOf(test.File))
	return !strings.HasPrefix(blocker, "setup ") && len(wanted) > 0 &&
		!slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(have, word) })
}

var negativeTitle = lazy.Regexp(`(?i)wrong|invalid|reject|refus|fail|error|bad|empty|cannot|can't|forgot|reset|out\b`)

// Coverage scores how well a test that MayCover a prerequisite does; 0 means that it does not.
func Coverage(blocker string, test *model.Block) int {
	if test == nil {
		return 0
	}
	code := test.File.Source.Slice(test.Span)
	if address, isPage := strings.CutPrefix(blocker, "navigation "); isPage && !strings.Contains(code, address) || blocker == loginName && !logsIn(test) {
		return 0
	}
	score := 1
	if !negativeTitle().MatchString(test.FullName()) {
		score += 2
	}
	if loginWords().MatchString(test.Name) {
		score++
	}
	return score
}

// logsIn reports whether a test or hook calls a login helper, or submits a login form.
func logsIn(block *model.Block) bool {
	code := block.File.Source.Slice(block.Span)
	_, body, _ := strings.Cut(code, "{") // a PHP or Go test's own name is no call
	return slices.ContainsFunc(strings.Split(body, "\n"), callsLogin) ||
		submission().MatchString(body) && (loginWords().MatchString(body) || strings.Contains(strings.ToLower(body), "password"))
}

// RepeatsLogin reports whether a test logs in, by itself or in a hook, only to get at something else.
func RepeatsLogin(test *model.Block) bool {
	if MayCover(loginName, TestName{test.File.Path(), test.FullName()}) {
		return false
	}
	for around := test.Parent; around != nil; around = around.Parent {
		if slices.ContainsFunc(around.Hooks, func(hook *model.Block) bool { return hook.Role == model.BeforeEach && logsIn(hook) }) {
			return true
		}
	}
	return logsIn(test)
}
