package spec

import (
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/batch/wording"
)

var (
	codeAndProse = lazy.Regexp("^((?:`[^`]+`(?:[ ,;]|and)*)*`[^`]+`),? and ([^`]+)$")
	refusesIt    = lazy.Regexp(`^(?:(?:the |this |such an? )?(?:record|row|line|it) (?:is|will be|must be) )?` +
		`(?:left out|invalid|rejected|refused|skipped|discarded)\b|^(?:reject|refuse|skip|discard|leave out|error)(?: (?:it|the (?:record|row|line))\b| ?[(:,;])|^(?:不正|エラー|無効) ?[(:、]|除外|不正と|エラーと|スキップ`)
	article = lazy.Regexp(`^(?:the|an?|no|its) `)
)

// cutProse separates "`fee = 0` and the owner is told" into what can be checked and what cannot.
func cutProse(then string) (code, prose string) {
	if match := codeAndProse().FindStringSubmatch(then); match != nil {
		return match[1], match[2]
	}
	return then, ""
}

// weighProse finds what a rule in prose may change. Where its condition holds, the other rules
// are then no longer sure, and a job that follows the prose must not fail on them.
func (p *parser) weighProse(rule *Rule) {
	reads := rule.Condition.Slots()
	if len(reads) == 0 || rule.Rejects || len(rule.Values) > 0 {
		return
	}
	then := plain(rule.Then)
	if rule.Rejects = refusesIt().MatchString(then); rule.Rejects {
		p.warn(Unchecked, rule.Line, wording.T("problem.may-reject", rule.ID))
	}
	for _, computed := range p.spec.Computed {
		if speaksOf(then, plain(computed.Name)) && !slices.Contains(p.spec.Sources(reads), computed.Slot) {
			computed.Assignments = append(computed.Assignments, Assignment{Rule: rule})
			p.warn(Unchecked, rule.Line, wording.T("problem.may-assign", rule.ID, computed.Name))
		}
	}
}

// speaksOf reports whether a name is the subject of a sentence, or is assigned in it.
func speaksOf(sentence, name string) bool {
	rest, isSubject := strings.CutPrefix(article().ReplaceAllString(sentence, ""), name)
	return isSubject && strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz0123456789_") == rest || strings.Contains(" "+sentence, " "+name+" =")
}

var clauseEnd = lazy.Regexp(`[,;、。]|\. | and `)

// keepSurplus hands a setting to a person if one of its clauses says more than the rules read from it.
func (p *parser) keepSurplus(setting Requirement, words string, understood func(clause string) bool) {
	if slices.ContainsFunc(clauseEnd().Split(words, -1), func(clause string) bool { return fold(clause) != "" && !understood(clause) }) {
		p.note(setting, setting.Text)
	}
}
