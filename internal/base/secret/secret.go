// Package secret keeps the values of secret-looking environment variables out of what testvet writes.
package secret

import (
	"encoding/base64"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

const (
	// A shorter value would match ordinary words and numbers.
	minLength = 6
	// Assertions cut long values short, so this much of a value's start is enough to know it by.
	knownBy = 16
)

// Masker replaces secrets with "***". The zero Masker knows none.
type Masker struct{ values []string }

// New picks the secrets out of NAME=VALUE settings, such as os.Environ().
func New(settings []string) *Masker {
	masker := &Masker{}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if address, err := url.Parse(value); err == nil && address.Host != "" && address.User != nil {
			password, _ := address.User.Password()
			masker.add(password)
		}
		if IsName(name) {
			masker.add(value)
		}
	}
	slices.SortFunc(masker.values, func(a, b string) int { return len(b) - len(a) })
	return masker
}

// IsName reports whether a variable's name suggests a secret.
func IsName(name string) bool {
	words := strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	if len(words) == 0 || name == "PWD" {
		return false
	}
	switch words[len(words)-1] {
	case "FILE", "PATH", "DIR", "SOCK", "URL", "URI", "HOST", "NAME", "USER", "USERNAME", "EMAIL", "DRIVER", "PROVIDER", "TYPE", "MODE":
		return slices.Contains(words, "WEBHOOK")
	}
	return slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "KEY", "KEYS", "APIKEY", "PASS", "PWD", "PAT", "AUTH", "AUTHORIZATION", "DSN", "SALT", "COOKIE", "JWT", "WEBHOOK":
			return true
		}
		return slices.ContainsFunc([]string{"SECRET", "TOKEN", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL"},
			func(part string) bool { return strings.Contains(word, part) })
	})
}

func (m *Masker) add(value string) {
	switch value = strings.TrimSpace(value); strings.ToLower(value) {
	case "password", "secret", "postgres", "testing", "example", "default", "enabled", "disabled":
		return // well-known stand-ins, which are also words in messages
	}
	if len(value) < minLength {
		return
	}
	quoted := strconv.Quote(value)
	markup := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;")
	forms := []string{value, quoted[1 : len(quoted)-1], url.QueryEscape(value), url.PathEscape(value), markup.Replace(value), base64.StdEncoding.EncodeToString([]byte(value))}
	for _, form := range append(forms, strings.Split(value, "\n")...) {
		if form = strings.TrimSpace(form); len(form) >= minLength && !slices.Contains(m.values, form) {
			m.values = append(m.values, form)
		}
	}
}

// Mask returns text without the secrets.
func (m *Masker) Mask(text string) string {
	for _, value := range m.values {
		start := value[:min(len(value), knownBy)]
		if !strings.Contains(text, start) {
			continue
		}
		var masked strings.Builder
		for at := strings.Index(text, start); at >= 0; at = strings.Index(text, start) {
			length := len(start)
			for length < len(value) && at+length < len(text) && text[at+length] == value[length] {
				length++
			}
			masked.WriteString(text[:at] + "***")
			text = text[at+length:]
		}
		text = masked.String() + text
	}
	return text
}

// Apply masks, in place, every exported string that can be reached from a pointer, except in
// fields named File, which must go on naming their file. The data must hold no cycle.
func (m *Masker) Apply(pointer any) {
	if len(m.values) > 0 {
		m.apply(reflect.ValueOf(pointer))
	}
}

func (m *Masker) apply(value reflect.Value) {
	switch value.Kind() {
	case reflect.String:
		if masked := m.Mask(value.String()); value.CanSet() && masked != value.String() {
			value.SetString(masked)
		}
	case reflect.Pointer:
		m.apply(value.Elem())
	case reflect.Slice:
		for i := range value.Len() {
			m.apply(value.Index(i))
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Type().Field(i); field.IsExported() && field.Name != "File" {
				m.apply(value.Field(i))
			}
		}
	default:
	}
}
