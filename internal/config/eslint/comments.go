package eslint

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/treesitter"
)

func extensions() []string { return []string{"js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"} }

// Lints reports whether a file is of a kind that ESLint is used on.
func Lints(file string) bool {
	return slices.Contains(append(extensions(), "vue", "svelte", "astro"), strings.TrimPrefix(path.Ext(file), "."))
}

// Rewritten is a file without the comments that make ESLint fail once the plugins are gone.
type Rewritten struct {
	Text     string
	Comments int      // how many were changed
	Dropped  []string // a line for each setting in them that testvet's comments cannot hold
}

// RewriteComments takes the plugins' rules out of a file's ESLint comments, and says the same in
// testvet's comments for the rules that it has.
func RewriteComments(file *source.File, plugins []string) (Rewritten, error) {
	mentioned := slices.ContainsFunc(plugins, func(plugin string) bool { return strings.Contains(file.Text, plugin+"/") })
	if !mentioned || !strings.Contains(file.Text, "eslint") {
		return Rewritten{Text: file.Text}, nil
	}
	tree, err := treesitter.Parse(file.Path, file.Text)
	if err != nil {
		return Rewritten{}, fmt.Errorf("its comments were not read (%w); check them by hand", err)
	}
	r := rewriter{file: file, plugins: plugins, header: true, enables: strings.Contains(file.Text, "eslint-enable")}
	var text strings.Builder
	var copied uint32
	for node := range tree.Root().Descendants() {
		if node.Kind() != "comment" {
			r.header = r.header && (node.Index() == 0 || node.Kind() == "hash_bang_line")
			continue
		}
		span := node.Span()
		span.Hi = span.Lo + uint32(len(strings.TrimRight(node.Text(), "\r")))
		replacement, changed := r.rewrite(span)
		if !changed {
			continue
		}
		if r.Comments++; replacement == "" {
			span, replacement = r.removal(node, span)
		}
		text.WriteString(file.Text[copied:max(copied, span.Lo)] + replacement)
		copied = span.Hi
	}
	r.Text = text.String() + file.Text[copied:]
	return r.Rewritten, nil
}

type rewriter struct {
	Rewritten
	file    *source.File
	plugins []string
	header  bool     // no code has come yet
	enables bool     // the file may end a range
	open    []string // the rules of the ranges that have begun
}

var (
	directive = regexp.MustCompile(`(?s)^\s*(eslint(?:-disable(?:-next-line|-line)?|-enable)?)(\s.*)?$`)
	reason    = regexp.MustCompile(`(?s)\s-{2,}\s.*`)
)

// rewrite returns what stands for a comment: testvet's part, then what is left of ESLint's.
func (r *rewriter) rewrite(comment source.Span) (replacement string, changed bool) {
	opening, body, closing := "// ", r.file.Slice(comment)[2:], ""
	if strings.HasPrefix(r.file.Slice(comment), "/*") {
		opening, body, closing = "/* ", strings.TrimSuffix(body, "*/"), " */"
	}
	parts := directive.FindStringSubmatch(body)
	if parts == nil || parts[1] == "eslint" && closing == "" {
		return "", false
	}
	verb, why := parts[1], strings.TrimRight(reason.FindString(parts[2]), " \t\r\n")
	kept, ids, taken := r.divide(verb, reason.ReplaceAllString(parts[2], ""), comment)
	endsAll := verb == "eslint-enable" && !taken && len(kept) == 0 && len(r.open) > 0
	if endsAll {
		ids = slices.Clone(r.open)
	} else if !taken {
		return "", false
	}
	ours := r.ourDirective(verb, ids)
	theirs := opening + strings.TrimSpace(verb+" "+strings.Join(kept, ", ")) + why + closing
	switch stays := len(kept) > 0 || endsAll; {
	case stays && ours != "":
		return "/* " + ours + " */ " + theirs, true
	case stays:
		return theirs, true
	case ours != "":
		return opening + ours + why + closing, true
	}
	return "", true
}

// divide sorts a comment's list into the entries that stay with ESLint and the rules that testvet must ignore.
func (r *rewriter) divide(verb, list string, comment source.Span) (kept, ids []string, taken bool) {
	entries := strings.Split(list, ",")
	if verb == "eslint" {
		entries = ruleSettings(list)
	}
	for _, entry := range entries {
		entry = strings.Trim(entry, ", \t\r\n")
		name, setting, _ := strings.Cut(entry, ":")
		if name = strings.Trim(name, `"' `); !belongs(name, r.plugins) {
			if entry != "" {
				kept = append(kept, entry)
			}
			continue
		}
		taken = true
		for _, counterpart := range counterparts(name) {
			if verb != "eslint" || switchesOff.MatchString(setting) {
				ids = appendNew(ids, counterpart.ID)
			} else {
				r.Dropped = append(r.Dropped, fmt.Sprintf("%s:%d: %s", r.file.Path, r.file.LineOf(comment.Lo), strings.Join(strings.Fields(entry), " ")))
			}
		}
	}
	return kept, ids, taken
}

var (
	switchesOff  = regexp.MustCompile(`^[\s\["']*(off|0)\b`)
	settingToken = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[\w@/.-]+)(?:\s*:)?|[\[\]{}]`)
)

// ruleSettings splits `a/b: "off", c: ["error", {d: 1}]` before each rule's name. ESLint needs no commas there.
func ruleSettings(list string) (entries []string) {
	start, depth := 0, 0
	for _, at := range settingToken.FindAllStringIndex(list, -1) {
		switch token := list[at[0]:at[1]]; {
		case token == "[" || token == "{":
			depth++
		case token == "]" || token == "}":
			depth--
		case depth == 0 && strings.HasSuffix(token, ":"):
			entries, start = append(entries, list[start:at[0]]), at[0]
		}
	}
	return append(entries, list[start:])
}

func (r *rewriter) ourDirective(verb string, ids []string) string {
	if len(ids) == 0 {
		return ""
	}
	ours := strings.Replace(verb, "eslint-disable", "ignore", 1)
	switch {
	case verb == "eslint" || verb == "eslint-disable" && r.header && !r.enables:
		ours = "ignore-file"
	case verb == "eslint-disable":
		ours = "ignore-start"
		for _, id := range ids {
			r.open = appendNew(r.open, id)
		}
	case verb == "eslint-enable":
		ours = "ignore-end"
		r.open = slices.DeleteFunc(r.open, func(id string) bool { return slices.Contains(ids, id) })
	}
	return "testvet:" + ours + " " + strings.Join(ids, ", ")
}

// removal widens a comment to the spaces, the JSX braces and the line that go with it.
func (r *rewriter) removal(node syntax.Node, span source.Span) (widened source.Span, replacement string) {
	text, inJSX := r.file.Text, node.Parent().Kind() == "jsx_expression"
	if braces := (source.Span{Lo: span.Lo - 1, Hi: span.Hi + 1}); inJSX && text[braces.Lo] == '{' && strings.HasPrefix(text[span.Hi:], "}") {
		// After text the braces stay, since the line breaks around them would turn into a space.
		if before := strings.TrimSpace(text[:braces.Lo]); strings.HasSuffix(before, ">") || strings.HasSuffix(before, "}") {
			span = braces
		}
	}
	before, after := strings.TrimRight(text[:span.Lo], " \t"), strings.TrimLeft(text[span.Hi:], " \t")
	rest := strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n")
	startsLine, endsLine := before == "" || strings.HasSuffix(before, "\n"), after == "" || rest != after
	switch {
	case startsLine && endsLine:
		return source.Span{Lo: uint32(len(before)), Hi: uint32(len(text) - len(rest))}, ""
	case endsLine:
		return source.Span{Lo: uint32(len(before)), Hi: uint32(len(text) - len(after))}, ""
	case uint32(len(before)) < span.Lo || startsLine:
		return source.Span{Lo: span.Lo, Hi: uint32(len(text) - len(after))}, ""
	case inJSX:
		return span, ""
	}
	return span, " " // it may be all that parts two words
}
