// Package eslint moves a project from ESLint's test plugins to testvet: its settings, and its comments.
package eslint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/rules"
)

// Plugins returns the prefixes of the test plugins' rules.
func Plugins() []string {
	return []string{"testing-library", "jest-dom", "jest", "vitest", "playwright", "cypress"}
}

// belongs reports whether a rule is one of these plugins'. Vitest's is registered with and without an @.
func belongs(name string, plugins []string) bool {
	plugin, _, hasPlugin := strings.Cut(strings.TrimPrefix(name, "@"), "/")
	return hasPlugin && slices.Contains(plugins, plugin)
}

// counterparts returns the rules that stand for one of ESLint's.
func counterparts(name string) []*rule.Rule {
	if !belongs(name, Plugins()) || strings.HasSuffix(name, "*") {
		return nil
	}
	named, _ := config.LookUp(name) // an error means that there are none
	return named
}

// level is a severity, by ESLint's numbers.
type level int

const (
	off level = iota
	warning
	failure
)

func (l level) String() string { return [...]string{"off", "warning", "error"}[l] }

// Settings gathers what `eslint --print-config` prints for one or more files.
type Settings struct {
	// Missing holds the rules that are on in ESLint and that testvet does not have.
	Missing []string
	// Dropped holds a line for each option that was not carried over.
	Dropped []string

	entries map[string]*entry   // by testvet's id
	helpers map[string][]string // by the key under `helpers`
}

type entry struct {
	level   level
	options map[string]any // by testvet's key
}

// Add reads the output for one file. Where outputs or rules disagree, the stricter level holds.
func (s *Settings) Add(printed string) error {
	content, err := decode(printed)
	if err != nil {
		return err
	}
	if s.entries == nil {
		s.entries, s.helpers = map[string]*entry{}, map[string][]string{}
	}
	found := false
	for _, name := range slices.Sorted(maps.Keys(content.Rules)) {
		if belongs(name, Plugins()) {
			found = true
			if err := s.addRule(name, listOf(content.Rules[name])); err != nil {
				return err
			}
		}
	}
	if !found {
		return errors.New("it sets no rule of a test plugin; give `eslint --print-config` the path of a test file")
	}
	for _, name := range listOf(content.Settings["testing-library/custom-renders"]) {
		if name, isText := name.(string); isText && name != "off" {
			s.helpers["render"] = appendNew(s.helpers["render"], name)
		}
	}
	return nil
}

type printedConfig struct {
	Rules    map[string]any
	Settings map[string]any
	// Only a config file has these, and its rules are just a part of those in force.
	Extends, Overrides any
}

func decode(printed string) (content printedConfig, err error) {
	const advice = "write it with `npx eslint --print-config TEST_FILE > eslint.json`"
	if strings.TrimSpace(printed) == "undefined" {
		return content, errors.New("ESLint printed `undefined`, as it does for a file that it ignores; give it a test file that it lints")
	}
	// npm and Yarn print lines of their own around a script's output.
	start := max(strings.Index("\n"+printed, "\n{"), 0)
	if err := json.NewDecoder(strings.NewReader(printed[start:])).Decode(&content); err != nil {
		return content, fmt.Errorf("it is not the JSON that ESLint prints (%w); %s", err, advice)
	}
	if content.Extends != nil || content.Overrides != nil {
		return content, errors.New("it is a config file, and lacks the rules that `extends` and `overrides` bring; " + advice)
	}
	return content, nil
}

func (s *Settings) addRule(name string, setting []any) error {
	at := -1
	if len(setting) > 0 {
		at = slices.Index([]string{"0", "1", "2", "off", "warn", "error"}, strings.ToLower(fmt.Sprint(setting[0])))
	}
	if at < 0 {
		return fmt.Errorf("the level of %s is not off, warn or error; print the config again", name)
	}
	severity, named := level(at%3), counterparts(name)
	if len(named) == 0 && severity != off {
		s.Missing = appendNew(s.Missing, name)
	}
	for _, r := range named {
		e := cmp.Or(s.entries[r.ID], &entry{options: map[string]any{}})
		s.entries[r.ID], e.level = e, max(e.level, severity)
		if severity != off {
			s.addOptions(name, r, setting[1:])
		}
	}
	return nil
}

// Carried counts the rules that ESLint's settings switch on.
func (s *Settings) Carried() (count int) {
	for _, e := range s.entries {
		if e.level != off {
			count++
		}
	}
	return count
}

// Config returns the text of a config file.
func (s *Settings) Config() string {
	var own, shared, unchecked, helpers strings.Builder
	for _, r := range slices.SortedFunc(slices.Values(rules.All()), func(a, b *rule.Rule) int { return cmp.Compare(a.ID, b.ID) }) {
		switch e := s.entries[r.ID]; {
		case e != nil && len(r.Langs) > 1:
			e.write(&shared, r.ID, "      ")
		case e != nil:
			e.write(&own, r.ID, "  ")
		case r.Presets == rule.Compat:
			fmt.Fprintf(&unchecked, "  %s: off\n", r.ID)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.helpers)) {
		fmt.Fprintf(&helpers, "  %s: %s\n", key, asJSON(s.helpers[key]))
	}
	section := func(head, body string) string {
		if body == "" {
			return ""
		}
		return head + body
	}
	return "version: 1\n\n# compat reports what the ESLint plugins do; recommended, only what is worth acting on.\npreset: compat\n" +
		section("\nrules:\n", own.String()+section("  # In the preset, but not in your ESLint config.\n", unchecked.String())) +
		section("\n# These rules check other languages too, of which ESLint's settings say nothing.\n"+
			"overrides:\n  - files: [\"*.{"+strings.Join(extensions(), ",")+"}\", \"*.snap\"]\n    rules:\n", shared.String()) +
		section("\nhelpers:\n", helpers.String())
}

func (e *entry) write(to *strings.Builder, id, indent string) {
	if len(e.options) == 0 {
		fmt.Fprintf(to, "%s%s: %s\n", indent, id, e.level)
		return
	}
	fmt.Fprintf(to, "%s%s:\n%s  level: %s\n", indent, id, indent, e.level)
	for _, key := range slices.Sorted(maps.Keys(e.options)) {
		fmt.Fprintf(to, "%s  %s: %s\n", indent, key, asJSON(e.options[key]))
	}
}

// asJSON spells a value on one line, in a form that is YAML too.
func asJSON(value any) string {
	text, _ := json.Marshal(value) // the values came from JSON
	return string(text)
}

// listOf lets a lone value stand for a list of one.
func listOf(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
