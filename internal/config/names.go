package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/suggest"
	"github.com/testvet/testvet/internal/suppress"
)

type knownRule struct {
	ID, Summary string
	Aliases     []string
	Options     func() any
}

func catalogue() []*knownRule { return nil }

// lookUp returns the rules that an id, an alias or a `family/*` names, or an error that suggests one.
func lookUp(name string) (named []*knownRule, err error) {
	name = strings.TrimSpace(name)
	var known []string
	for _, r := range catalogue() {
		names := []string{r.ID}
		if !isFamily(name) {
			names = append(names, r.Aliases...)
		}
		if slices.ContainsFunc(names, func(id string) bool { return suppress.Names(name, id) }) {
			named = append(named, r)
		}
		known = append(append(known, names...), familyOf(r.ID))
	}
	if len(named) > 0 {
		return named, nil
	}
	hint := cmp.Or(suggest.Hint(name, known), suggest.Hint(name+"/*", known), "; `testvet rules` lists them all")
	return nil, fmt.Errorf("unknown rule %q%s", name, hint)
}
