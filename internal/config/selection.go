package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/rules"
)

// Presets returns the names of the presets, the default first.
func Presets() []string { return []string{"recommended", "compat", "all"} }

// Selection is the rules that run on each path. It is safe for concurrent use.
type Selection struct {
	config *Config
	preset string
	only   []*rule.Rule
	lists  sync.Map // which overrides match -> []rule.Enabled
}

// Select applies the config to a preset; "" is the config's own. If only names rules, no others
// run, and these run even where the top of the config switches them off.
func (c *Config) Select(preset string, only []string) (*Selection, error) {
	s := &Selection{config: c, preset: cmp.Or(strings.ToLower(strings.TrimSpace(preset)), c.Preset, Presets()[0])}
	if !slices.Contains(Presets(), s.preset) {
		return nil, fmt.Errorf("unknown preset %q%s", preset, hintOrList(preset, Presets()))
	}
	var chosen []*rule.Rule
	for _, name := range only {
		if strings.TrimSpace(name) == "" {
			continue
		}
		named, err := LookUp(name)
		if err != nil {
			return nil, err
		}
		if isFamily(name) {
			named = s.choose(nil).membersMeant(named)
		}
		chosen = append(chosen, named...)
	}
	s.only = chosen
	return s, nil
}

// Compat reports whether the rules should mirror the ESLint plugins.
func (s *Selection) Compat() bool { return s.preset == "compat" }

// For returns the rules that run on a path. The caller must not change the result.
func (s *Selection) For(path string) []rule.Enabled {
	var matching []Override
	key := make([]byte, len(s.config.Overrides))
	for i, override := range s.config.Overrides {
		if path != "" && override.Files.Match(path) {
			matching, key[i] = append(matching, override), 1
		}
	}
	list, known := s.lists.Load(string(key))
	if !known {
		list, _ = s.lists.LoadOrStore(string(key), s.choose(matching).enabled())
	}
	return list.([]rule.Enabled)
}

// Anywhere returns the rules that run on some path.
func (s *Selection) Anywhere() (all []*rule.Rule) {
	variants := []choices{s.choose(nil)}
	for i := range s.config.Overrides {
		variants = append(variants, s.choose(s.config.Overrides[i:i+1]))
	}
	for _, r := range rules.All() {
		if slices.ContainsFunc(variants, func(c choices) bool { return c[r.ID].on }) {
			all = append(all, r)
		}
	}
	return all
}

// choices holds the state of each rule, by its id.
type choices map[string]*choice

type choice struct {
	on      bool
	level   finding.Level
	options any
}

func (s *Selection) choose(overrides []Override) choices {
	chosen := choices{}
	inPreset := map[string]rule.Preset{"recommended": rule.Recommended, "compat": rule.Compat}[s.preset]
	for _, r := range rules.All() {
		chosen[r.ID] = &choice{on: s.preset == "all" || r.Presets&inPreset != 0}
		if r.Options != nil {
			chosen[r.ID].options = r.Options()
		}
	}
	chosen.apply(s.config.Rules)
	for _, r := range s.only {
		chosen[r.ID].on = true
	}
	for _, override := range overrides {
		chosen.apply(override.Rules)
	}
	for id, c := range chosen {
		c.on = c.on && (s.only == nil || slices.ContainsFunc(s.only, func(r *rule.Rule) bool { return r.ID == id }))
	}
	return chosen
}

func (chosen choices) apply(settings Rules) {
	for _, s := range settings {
		named := s.rules
		if s.family {
			named = chosen.membersMeant(named)
		}
		for _, r := range named {
			c := chosen[r.ID]
			c.on, c.level = !s.off, cmp.Or(s.level, c.level)
			if r.ID == s.rules[0].ID {
				s.setOptions(c.options)
			}
		}
	}
}

// membersMeant returns those of a family that are on, or all if none is. Some rules that are off
// by default contradict each other, so naming a family must not bring them in.
func (chosen choices) membersMeant(family []*rule.Rule) []*rule.Rule {
	if on := slices.DeleteFunc(slices.Clone(family), func(r *rule.Rule) bool { return !chosen[r.ID].on }); len(on) > 0 {
		return on
	}
	return family
}

func (chosen choices) enabled() (list []rule.Enabled) {
	for _, r := range rules.All() {
		if c := chosen[r.ID]; c.on {
			list = append(list, rule.Enabled{Rule: r, Level: c.level, Options: c.options})
		}
	}
	return list
}
