package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/suggest"
	"github.com/testvet/testvet/internal/lint/suppress"
	"github.com/testvet/testvet/rules"
)

// LookUp returns the rules that an id, an alias or a `family/*` names, or an error that suggests one.
func LookUp(name string) (named []*rule.Rule, err error) {
	name = strings.TrimSpace(name)
	for _, r := range rules.All() {
		names := []string{r.ID}
		if !isFamily(name) {
			names = append(names, r.Aliases...)
		}
		if slices.ContainsFunc(names, func(id string) bool { return suppress.Names(name, id) }) {
			named = append(named, r)
		}
	}
	if len(named) > 0 {
		return named, nil
	}
	var known []string
	for _, r := range rules.All() {
		known = append(append(known, r.ID, familyOf(r.ID)), r.Aliases...)
	}
	hint := cmp.Or(suggest.Hint(name, known), suggest.Hint(name+"/*", known), "; `testvet rules` lists them all")
	return nil, fmt.Errorf("unknown rule %q%s", name, hint)
}
