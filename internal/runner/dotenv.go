package runner

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/secret"
)

// ParseSetting reads one line of an env file.
func ParseSetting(line string) (name, value string, ok bool) {
	name, value, ok = strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if !ok || !isSetting(name+"=") {
		return "", "", false
	}
	if value != "" && (value[0] == '"' || value[0] == '\'') {
		value, _, _ = strings.Cut(value[1:], value[:1])
	} else {
		value, _, _ = strings.Cut(" "+value, " #")
	}
	return name, strings.TrimSpace(value), true
}

// Settings returns the variables of an env file.
func (t *Tree) Settings(file string) map[string]string {
	settings := map[string]string{}
	for line := range strings.Lines(t.Text(file)) {
		if name, value, ok := ParseSetting(line); ok {
			settings[name] = value
		}
	}
	return settings
}

// Secrets knows those of our environment, and of the env files that tests in some folders load.
func Secrets(root string, folders ...string) *secret.Masker {
	tree, settings := &Tree{Root: root}, os.Environ()
	for _, folder := range slices.Compact(append([]string{"."}, folders...)) {
		for _, name := range []string{".env", ".env.local", ".env.test", ".env.test.local", ".env.testing"} {
			for variable, value := range tree.Settings(path.Join(folder, name)) {
				settings = append(settings, variable+"="+value)
			}
		}
	}
	return secret.New(settings)
}
