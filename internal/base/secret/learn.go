package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
)

// New picks the secrets out of NAME=VALUE settings, such as os.Environ().
func New(settings []string) *Masker { return (&Masker{}).WithSettings(settings...) }

// WithSettings returns a Masker that also knows the secrets of some NAME=VALUE settings.
func (m *Masker) WithSettings(settings ...string) *Masker {
	more := m.clone()
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		more.learnSetting(name, value)
	}
	return more
}

// With returns a Masker that also knows the secrets typed in a command line or a script, given
// whole or word by word: TOKEN=..., --password ..., Authorization headers, URLs, connection strings.
func (m *Masker) With(words ...string) *Masker {
	more := m.clone()
	more.learnText(strings.Join(words, " "))
	for _, word := range words {
		if name, value, _ := strings.Cut(word, "="); len(words) > 1 && !strings.ContainsAny(name, " \t") {
			more.learnSetting(name, value) // the value may hold spaces
		}
	}
	return more
}

func (m *Masker) clone() *Masker {
	if m == nil {
		return &Masker{}
	}
	return &Masker{slices.Clip(m.forms), m.root, m.names}
}

func (m *Masker) learnSetting(name, value string) {
	if IsName(name) {
		m.add(value)
	}
	m.learnText(value)
}

const typedValue = `(?:\\?"([^"\n]*?)\\?"|'([^'\n]*)'|([^\s"';&]+))`

var (
	assignment  = lazy.Regexp(`([\w.-]+)(?:=|\\?": ?)` + typedValue)
	upperKey    = lazy.Regexp(`\b([A-Z][A-Z\d_]+|[Xx]-[\w-]+)(?:: +|" +value=)` + typedValue) // YAML, a header, phpunit.xml
	longFlag    = lazy.Regexp(`--((?i:[\w-]*(?:token|secret|password|passwd|passphrase|pass|key|auth))) +` + typedValue)
	shortFlag   = lazy.Regexp(`\b(?:(?:mysql\w*|mariadb\w*) [^\n;&|]*?-p|redis-cli [^\n;&|]*?-a +|sshpass -p *)` + typedValue)
	credentials = lazy.Regexp(`(?:^|[\s="']|://)([^\s:/@="']*):([^\s"']+)@[\w(\[/]|(?:-u|--user)[ =]["']?([^\s:"']+):([^\s"']+)`)
	tokenAsUser = lazy.Regexp(`://([\w.%~-]{12,})(?::|:x-oauth-basic)?@`)
	authScheme  = lazy.Regexp(`(?:\bBearer|(?i:authorization): *\w+) +([\w.~+/=-]+)`)
	dsnPassword = lazy.Regexp(`(?i)(?:^|;) *(?:password|pwd) *= *(?:\{([^}]*)\}|([^;\n]+);)`)
)

func (m *Masker) learnText(text string) {
	for _, match := range slices.Concat(upperKey().FindAllStringSubmatch(text, -1), longFlag().FindAllStringSubmatch(text, -1), assignment().FindAllStringSubmatch(text, -1)) {
		value := strings.Join(match[2:], "")
		if IsName(match[1]) && !strings.HasPrefix(value, "-") {
			m.addTyped(value)
		} else if strings.Contains(value, "=") { // URL=https://host/?key=...
			m.learnText(value)
		}
	}
	for _, match := range credentials().FindAllStringSubmatch(text, -1) {
		password := match[2] + match[4]
		if strings.HasPrefix(password, "//") { // the scheme was taken for the user
			_, password, _ = strings.Cut(password, ":")
		}
		m.addTyped(password)
	}
	for _, match := range slices.Concat(shortFlag().FindAllStringSubmatch(text, -1), tokenAsUser().FindAllStringSubmatch(text, -1),
		authScheme().FindAllStringSubmatch(text, -1), dsnPassword().FindAllStringSubmatch(text, -1)) {
		m.addTyped(strings.Join(match[1:], ""))
	}
}

// addTyped takes a value that may be percent-encoded, hold \n, or only refer to a variable.
func (m *Masker) addTyped(value string) {
	if reference().MatchString(value) {
		return
	}
	m.add(value)
	if decoded, err := url.PathUnescape(value); err == nil {
		m.add(decoded)
	}
	m.add(strings.ReplaceAll(value, `\n`, "\n"))
}

var (
	reference = lazy.Regexp(`^\$(?:[({].*|[A-Z_][A-Z\d_]*$)|^\{\w+\}$|^\*+$`)
	camelCase = lazy.Regexp(`([a-z])([A-Z])`)
	wordLike  = lazy.Regexp(`^(?:(?:[A-Z]?[a-z]{1,14}|[A-Z]{1,14})(?:[-_. ]?[A-Z][a-z]{2,14}|[-_. ][a-z]{1,14}|[-_. ][A-Z]{1,14}){0,2}[-_]?\d{0,4}|\d{6,9})$`)
)

// IsName reports whether a variable's, flag's or parameter's name suggests a secret.
func IsName(name string) bool {
	words := strings.FieldsFunc(strings.ToUpper(camelCase().ReplaceAllString(name, "${1}_$2")), func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	if len(words) == 0 || name == "PWD" {
		return false
	}
	switch words[len(words)-1] {
	case "FILE", "PATH", "DIR", "SOCK", "URL", "URI", "HOST", "NAME", "USER", "USERNAME", "EMAIL", "DRIVER", "PROVIDER", "TYPE", "MODE",
		"TTL", "TIMEOUT", "EXPIRY", "LIFETIME", "LENGTH", "LIMIT", "PREFIX", "DOMAIN", "ENDPOINT", "ALGORITHM", "GUARD", "ENABLED", "TESTS":
		return slices.Contains(words, "WEBHOOK")
	}
	return slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "KEY", "KEYS", "PASS", "PWD", "PW", "PAT", "AUTH", "AUTHORIZATION", "DSN", "SALT", "COOKIE", "JWT", "WEBHOOK", "SIG", "SIGNATURE":
			return true
		}
		return slices.ContainsFunc([]string{"SECRET", "TOKEN", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "APIKEY", "ACCESSKEY", "PRIVATEKEY"},
			func(part string) bool { return strings.Contains(word, part) })
	})
}

func (m *Masker) add(value string) {
	switch value = strings.TrimSpace(value); strings.ToLower(value) {
	case "password", "secret", "postgres", "testing", "example", "default", "enabled", "disabled", "bearer", "localhost":
		return // well-known stand-ins, which are also words in messages
	}
	if len(value) < minLength || m.knows(value) || m.isFile(value) {
		return
	}
	for _, text := range slices.Concat(spellings(value), strings.Split(value, "\n")) {
		if text = strings.TrimSpace(text); len(text) >= minLength && !m.knows(text) && (text == value || !strings.HasPrefix(text, "-----")) {
			m.forms = append(m.forms, form{text, wordLike().MatchString(text), strings.Contains(m.names, text)})
		}
	}
}

func (m *Masker) knows(text string) bool {
	return slices.ContainsFunc(m.forms, func(known form) bool { return known.text == text })
}

// isFile spares a variable that only says where a key is kept.
func (m *Masker) isFile(value string) bool {
	if !strings.ContainsAny(value, "/.") {
		return false
	}
	if !filepath.IsAbs(value) {
		value = filepath.Join(m.root, value)
	}
	_, err := os.Stat(value)
	return err == nil
}

// spellings returns a value as programs quote and encode it.
func spellings(value string) []string {
	inner := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	asJSON, _ := json.Marshal(value) // a string always marshals
	percent := strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
	all := []string{
		value, inner(strconv.Quote(value)), inner(string(asJSON)), strings.ReplaceAll(inner(strconv.Quote(value)), "/", `\/`),
		strings.ReplaceAll(value, "'", `'\''`), strings.ReplaceAll(value, "'", `\'`),
		percent, url.QueryEscape(value), url.PathEscape(value), url.User(value).String(),
		strings.NewReplacer("%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(percent), // encodeURIComponent
		html.EscapeString(value), strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;").Replace(value),
		hex.EncodeToString([]byte(value)), base64.StdEncoding.EncodeToString([]byte(value)),
	}
	// Inside longer Base64, as in a Basic header, a value starts at one of three offsets.
	for offset := range 3 {
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			encoded := encoding.EncodeToString(append(make([]byte, offset), value...))
			all = append(all, encoded[(offset*8+5)/6:(offset+len(value))*8/6])
		}
	}
	return all
}
