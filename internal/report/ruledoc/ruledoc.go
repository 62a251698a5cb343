// Package ruledoc describes the rules: for `testvet rules`, `testvet explain` and editors.
package ruledoc

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/config"
)

var languageNames = map[model.Lang]string{model.JS: "JS/TS", model.Go: "Go", model.PHP: "PHP", model.GDScript: "GDScript"}

// Page returns a rule's whole page as Markdown.
func Page(r *rule.Rule) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n\n%s.\n\n", r.ID, strings.TrimSuffix(r.Summary, "."))
	fmt.Fprintf(&page, "- Level: %s\n- Presets: %s\n", r.Level, strings.Join(presets(r), ", "))
	fmt.Fprintf(&page, "- Languages: %s\n", strings.Join(languages(r), ", "))
	if r.Fixable {
		page.WriteString("- Offers a fix\n")
	}
	if len(r.Aliases) > 0 {
		fmt.Fprintf(&page, "- Also known as: `%s`\n", strings.Join(r.Aliases, "`, `"))
	}
	fmt.Fprintf(&page, "\n%s\n", strings.TrimSpace(strings.ReplaceAll(r.Page, "\r\n", "\n")))
	if options := config.OptionsOf(r); len(options) > 0 && !strings.Contains(r.Page, "\n## Options") {
		page.WriteString("\n## Options\n\n")
		for _, option := range options {
			value, _ := json.Marshal(option.Default) // options are plain data
			fmt.Fprintf(&page, "- `%s` (default `%s`): %s\n", option.Key, value, option.Description)
		}
	}
	return page.String()
}

// ForTerminal sets Markdown's headings in bold, and indents its code under the name of its file or language.
func ForTerminal(page string, style terminal.Style) string {
	var out strings.Builder
	inCode := false
	for line := range strings.Lines(page) {
		switch {
		case strings.HasPrefix(line, "```"):
			inCode = !inCode
			if tag, fileName, _ := strings.Cut(strings.Trim(line, "` \n"), " "); tag != "" {
				out.WriteString("  " + style.Dim(cmp.Or(fileName, tag)) + "\n")
			}
		case inCode:
			out.WriteString("    " + line)
		case strings.HasPrefix(line, "#"):
			out.WriteString(style.Bold(strings.Trim(line, "# \n")) + "\n")
		default:
			out.WriteString(line)
		}
	}
	return out.String()
}

// byFamily keeps the order in which the families first occur, and sorts within each.
func byFamily(rules []*rule.Rule) []*rule.Rule {
	rank := func(r *rule.Rule) int {
		family := r.ID[:strings.IndexByte(r.ID, '/')+1]
		return slices.IndexFunc(rules, func(other *rule.Rule) bool { return strings.HasPrefix(other.ID, family) })
	}
	return slices.SortedFunc(slices.Values(rules), func(a, b *rule.Rule) int {
		if order := rank(a) - rank(b); order != 0 {
			return order
		}
		return strings.Compare(a.ID, b.ID)
	})
}

func presets(r *rule.Rule) (names []string) {
	if r.Presets&rule.Recommended != 0 {
		names = append(names, "recommended")
	}
	if r.Presets&rule.Compat != 0 {
		names = append(names, "compat")
	}
	return append(names, "all")
}

func languages(r *rule.Rule) (names []string) {
	for _, lang := range rule.EveryLang {
		if r.AppliesTo(lang) {
			names = append(names, languageNames[lang])
		}
	}
	return names
}
