package analyzers

import (
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/suggest"
	"github.com/testvet/testvet/internal/lint/suppress"
	"github.com/testvet/testvet/rules"
)

// Settings choose what an analyzer reports. The zero value gives the warnings and errors of the
// recommended rules. Name its fields when you write one: later releases may add more.
type Settings struct {
	// Enable adds rules to the recommended ones, by id or as "family/*".
	Enable []string `json:"enable"`
	// Disable takes rules away. A rule's own id in Enable wins over its family here.
	Disable []string `json:"disable"`
	// Notes reports notes too. Drivers have no levels, so a note then fails the build.
	Notes bool `json:"notes"`
	// SleepHelpers names functions that wait for the time.Duration in their first argument. * matches any text.
	SleepHelpers []string `json:"sleep-helpers"`
	// AssertHelpers names functions that fail the test although they are not given its T.
	AssertHelpers []string `json:"assert-helpers"`
}

func (s *Settings) addFlags(flags *flag.FlagSet) {
	list := func(into *[]string, name, usage string) {
		flags.Func(name, usage+", separated by commas", func(value string) error {
			*into = slices.Concat(*into, strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' }))
			_, err := s.rules()
			return err
		})
	}
	list(&s.Enable, "enable", "`rules` to add, by id or as family/*")
	list(&s.Disable, "disable", "`rules` to take away, by id or as family/*")
	list(&s.SleepHelpers, "sleep-helpers", "`functions` that wait for the duration in their first argument")
	list(&s.AssertHelpers, "assert-helpers", "`functions` that fail the test")
	flags.BoolVar(&s.Notes, "notes", s.Notes, "report notes too")
}

func (s *Settings) rules() (enabled []rule.Enabled, err error) {
	var ids []string
	for _, r := range rules.All() {
		ids = append(ids, r.ID)
		names := func(name string) bool { return suppress.Names(name, r.ID) }
		wanted := r.Presets&rule.Recommended != 0 || slices.ContainsFunc(s.Enable, names)
		spared := slices.Contains(s.Enable, r.ID) && !slices.Contains(s.Disable, r.ID)
		if r.AppliesTo(model.Go) && wanted && (spared || !slices.ContainsFunc(s.Disable, names)) {
			enabled = append(enabled, rule.Enabled{Rule: r})
		}
	}
	for _, name := range slices.Concat(s.Enable, s.Disable) {
		if !slices.ContainsFunc(ids, func(id string) bool { return suppress.Names(name, id) }) {
			return nil, fmt.Errorf("unknown rule %q%s (`testvet rules` lists them)", name, suggest.Hint(name, ids))
		}
	}
	return enabled, nil
}
