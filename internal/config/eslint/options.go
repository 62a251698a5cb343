package eslint

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/config"
)

func (s *Settings) addOptions(name string, r *rule.Rule, given []any) {
	for _, item := range given {
		options, isObject := item.(map[string]any)
		if own := config.OptionsOf(r); !isObject && len(own) == 1 { // as in no-dom-import: [error, react]
			options = map[string]any{own[0].Key: item}
		} else if !isObject {
			s.drop(name, "option", item)
		}
		for _, key := range slices.Sorted(maps.Keys(options)) {
			s.addOption(name, r, key, options[key])
		}
	}
}

func (s *Settings) addOption(name string, r *rule.Rule, key string, value any) {
	switch key {
	case "assertFunctionNames", "assertFunctionPatterns":
		for _, pattern := range listOf(value) {
			if helper := helperPattern(fmt.Sprint(pattern), key == "assertFunctionPatterns"); helper == "" {
				s.drop(name, key, pattern)
			} else if helper != "expect" && helper != "assert" { // testvet knows these, and when they check nothing
				s.helpers["assert"] = appendNew(s.helpers["assert"], helper)
			}
		}
		return
	case "allowConditional": // conditional skips are always allowed
		return
	case "maxSize":
		key = "maxLines"
	}
	own := config.OptionsOf(r)
	at := slices.IndexFunc(own, func(o config.Option) bool {
		return strings.EqualFold(strings.ReplaceAll(o.Key, "-", ""), strings.ReplaceAll(key, "-", ""))
	})
	// Newer versions of ESLint print each option's default too.
	isEmpty := slices.Contains([]string{"false", "null", "[]", "{}", `""`}, asJSON(value))
	switch {
	case at >= 0 && asJSON(own[at].Default) == asJSON(value):
	case at >= 0 && config.Check(asJSON(map[string]any{"rules": map[string]any{r.ID: map[string]any{key: value}}})) == nil:
		s.entries[r.ID].options[own[at].Key] = value
	case !isEmpty:
		s.drop(name, key, value)
	}
}

func (s *Settings) drop(name, key string, value any) {
	s.Dropped = appendNew(s.Dropped, fmt.Sprintf("%s: %s %s", name, key, asJSON(value)))
}

var namePattern = regexp.MustCompile(`^\*?[\w$][\w$*]*$`)

// helperPattern turns a pattern for a whole callee, or a regular expression, into one for its last
// name. It returns "" if there is none.
func helperPattern(pattern string, isRegexp bool) string {
	if isRegexp {
		pattern = strings.NewReplacer(".*^", "", "$.*", "", ".*", "*").Replace(".*" + pattern + ".*")
	} else {
		pattern = pattern[strings.LastIndexByte(pattern, '.')+1:]
	}
	if pattern = strings.ReplaceAll(pattern, "**", "*"); !namePattern.MatchString(pattern) {
		return ""
	}
	return pattern
}
