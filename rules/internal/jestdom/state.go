package jestdom

import (
	"slices"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/rules/internal/expectation"
)

// state is an on-or-off state of an element that has a matcher of its own.
type state struct {
	property, aria string   // either may be ""
	on, off, mixed string   // the matchers; without off, on is negated
	roles          []string // those that the matchers know; on any other element they always fail, or always pass
	since          string   // the version of jest-dom that brought the matchers, if a recent one did
}

var checkableRoles = []string{"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"}

func (s state) check(pass *rule.Pass) {
	if provides := pass.File.Dialect.Provides; s.since != "" && provides(module, "") && !provides(module, s.since) {
		return
	}
	for chain := range chains(pass) {
		if name := named(chain); name != "" && (name == s.property || name == s.aria) && isQueried(pass, chain.Subject) {
			span := chain.MatcherSpan()
			if chain.Not {
				span = chain.Focus()
			}
			instead, query := s.fromName(chain, name), nodeOf(pass, chain.Subject).Query
			if !slices.Contains(s.roles, roleOf(query)) && (name == s.aria || !findsField(query)) {
				instead.fix = noFix
			}
			instead.report(pass, chain, span, "`"+chain.Matcher+"` checks how `"+name+"` is written, not the element's state")
		}
		wanted, boolean := chain.Truth()
		if element := ownerOf(chain.Subject, s.property); element != nil && boolean && (!pass.Compat || !chain.Not) && isQueried(pass, element) {
			s.assert(element, wanted).report(pass, chain, chain.Focus(), "a failed check of `"+s.property+"` shows a boolean, not the element")
		}
	}
}

func (s state) assert(element *model.Value, on bool) better {
	if !on && s.off != "" {
		return better{element: element, matcher: s.off, fix: unsafeFix}
	}
	return better{element: element, not: !on, matcher: s.on, fix: unsafeFix}
}

// fromName translates toHaveAttribute(name, value) and toHaveProperty(name, value).
func (s state) fromName(chain expectation.Chain, name string) better {
	value := chain.Arg(1)
	switch {
	case name == s.aria && value.Is(model.String) && value.Name == "mixed" && s.mixed != "":
		return better{element: chain.Subject, not: chain.Not, matcher: s.mixed, fix: unsafeFix}
	case name == s.aria && value.Is(model.String) && (value.Name == "true" || value.Name == "false"):
		return s.unless(chain.Not || value.Name == "false", s.assert(chain.Subject, (value.Name == "true") != chain.Not))
	case name == s.property && chain.Matcher == "toHaveAttribute" && (value == nil || isEmptyString(value)):
		return s.unless(chain.Not, s.assert(chain.Subject, !chain.Not))
	case name == s.property && chain.Matcher == "toHaveProperty" && value.Is(model.Bool):
		on := (value.Num == 1) != chain.Not
		return s.unless(!on, s.assert(chain.Subject, on))
	}
	return better{element: chain.Subject, matcher: s.on}
}

// unless withholds the fix of a denial where the state has two spellings: the other one may be set.
func (s state) unless(denied bool, b better) better {
	if denied && s.aria != "" && s.mixed == "" {
		b.fix = noFix
	}
	return b
}
