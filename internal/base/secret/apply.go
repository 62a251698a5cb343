package secret

import (
	"encoding/json"
	"html"
	"reflect"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
)

// roleOf goes by the name of a field, in Go, JSON or XML.
func roleOf(field string) role {
	switch strings.ToLower(field) {
	case "file", "files", "filename", "filepath", "path", "paths", "dir", "folder", "root", "rootdir", "testdir", "fullfile", "package", "importpath", "failedbuild",
		"commit", "changes", "fingerprint", "rule":
		return place
	case "id", "name", "names", "titles", "fullname", "fulltitle", "ancestortitles", "test", "variant", "projectname", "class", "classname", "function", "hooksuite",
		"tier", "runner", "status", "expectedstatus", "state", "kind", "type", "action", "change", "category", "hunt", "scope", "packagemanager", "coveragetool", "version":
		return identity
	case "command", "reproduce", "args":
		return command
	}
	return prose
}

// Apply masks, in place, the exported strings that can be reached from a pointer. It goes by the
// names of fields: a path (File, Path, Dir) never changes, and a name (Name, ID, Tier) only if it
// holds a secret that could be nothing else. Nor does a string type of its own, such as a status.
func (m *Masker) Apply(pointer any) {
	if m != nil {
		applier{m, map[any]bool{}}.apply(reflect.ValueOf(pointer), prose)
	}
}

type applier struct {
	*Masker
	visited map[any]bool
}

func (a applier) apply(value reflect.Value, as role) {
	switch value.Kind() {
	case reflect.String:
		if value.CanSet() && value.Type() == reflect.TypeFor[string]() {
			if masked := a.mask(value.String(), as); masked != value.String() {
				value.SetString(masked)
			}
		}
	case reflect.Pointer:
		if !value.IsNil() && !a.visited[value.Interface()] {
			a.visited[value.Interface()] = true
			a.apply(value.Elem(), as)
		}
	case reflect.Interface:
		if !value.IsNil() && value.CanSet() {
			value.Set(a.applyToCopy(value.Elem(), as))
		}
	case reflect.Map:
		for key, element := range value.Seq2() {
			value.SetMapIndex(key, a.applyToCopy(element, as))
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < value.Len() && value.Type().Elem().Kind() > reflect.Complex128; i++ {
			a.apply(value.Index(i), as)
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Type().Field(i); field.IsExported() {
				a.apply(value.Field(i), roleOf(field.Name))
			}
		}
	default:
	}
}

func (a applier) applyToCopy(value reflect.Value, as role) reflect.Value {
	settable := reflect.New(value.Type()).Elem()
	settable.Set(value)
	a.apply(settable, as)
	return settable
}

var (
	xmlPiece     = lazy.Regexp(`<!\[CDATA\[(?s:.*?)\]\]>|<(?:[^>"']|"[^"]*"|'[^']*')*>|[^<]+`)
	xmlAttribute = lazy.Regexp(`[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*')`)
	jsonPiece    = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"(?:\s*:)?|(?m:^[^\s"{}\[\]].*)`)
)

// MaskReport masks a runner's report, in XML, JSON or plain text, so that it still reads as the same
// tests with the same outcomes.
func (m *Masker) MaskReport(text string) string {
	start := strings.TrimLeft(text, "\uFEFF \t\r\n")
	switch {
	case strings.HasPrefix(start, "<"):
		return xmlPiece().ReplaceAllStringFunc(text, m.maskXML)
	case strings.HasPrefix(start, "{"):
		return m.maskJSON(text)
	}
	return m.Mask(text)
}

func (m *Masker) maskXML(piece string) string {
	escaped := func(text string, as role) string {
		plain := html.UnescapeString(text)
		if masked := m.mask(plain, as); masked != plain {
			return html.EscapeString(masked)
		}
		return text
	}
	if text, isData := strings.CutPrefix(piece, "<![CDATA["); isData {
		return "<![CDATA[" + m.Mask(text)
	}
	if strings.HasPrefix(piece, "<!--") {
		return m.Mask(piece)
	}
	if piece[0] != '<' {
		return escaped(piece, prose)
	}
	return xmlAttribute().ReplaceAllStringFunc(piece, func(attribute string) string {
		open, end := strings.IndexAny(attribute, `"'`)+1, len(attribute)-1
		as := max(identity, roleOf(strings.TrimRight(attribute[:open-1], "= \t\r\n")))
		if strings.HasPrefix(attribute, "message") || strings.HasPrefix(attribute, "value") {
			as = prose
		}
		return attribute[:open] + escaped(attribute[open:end], as) + attribute[end:]
	})
}

func (m *Masker) maskJSON(text string) string {
	as := prose
	return jsonPiece().ReplaceAllStringFunc(text, func(piece string) string {
		if piece[0] != '"' { // a line that something else printed into the stream
			return m.Mask(piece)
		}
		if key, isKey := strings.CutSuffix(piece, ":"); isKey {
			if key = strings.Trim(key, "\" \t\r\n"); key == "title" {
				key = "name"
			}
			as = roleOf(key)
			return piece
		}
		var plain string
		if json.Unmarshal([]byte(piece), &plain) != nil {
			return m.Mask(piece)
		}
		masked := m.mask(plain, as)
		if masked == plain {
			return piece
		}
		quoted, _ := json.Marshal(masked) // a string always marshals
		return string(quoted)
	})
}
