package secret

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/testvet/testvet/internal/base/source"
)

// maxEntries ends the search, which goes level by level, in a folder that is no project.
const maxEntries = 200_000

// Load knows the secrets of this process's environment and command line, and those of the project
// at root: in every env file, ignored or not, in its scripts, and in testvet's and PHPUnit's
// configs. It walks the project, so call it once.
func Load(root string) *Masker {
	var names strings.Builder
	names.WriteString(root)
	var files []string
	for queue, seen := []string{root}, 0; len(queue) > 0 && seen < maxEntries; queue = queue[1:] {
		entries, _ := os.ReadDir(queue[0]) // the tests cannot read it either
		seen += len(entries)
		for _, entry := range entries {
			names.WriteString("\x00" + entry.Name())
			if file := filepath.Join(queue[0], entry.Name()); !entry.IsDir() && readerOf(entry.Name()) != nil {
				files = append(files, file)
			} else if entry.IsDir() && !slices.Contains([]string{".git", "node_modules", "vendor", ".venv", ".godot", ".next", ".cache", ".testvet"}, entry.Name()) {
				queue = append(queue, file)
			}
		}
	}
	m := (&Masker{root: root, names: names.String()}).WithSettings(os.Environ()...).With(os.Args[1:]...)
	for _, file := range files {
		if read, err := source.Read(file, file, source.MaxCodeSize); err == nil {
			readerOf(filepath.Base(file))(m, read.Text)
		}
	}
	return m
}

func readerOf(name string) func(*Masker, string) {
	switch {
	case strings.HasPrefix(name, ".env"), strings.HasSuffix(name, ".env"), name == ".dev.vars":
		return (*Masker).learnEnvFile
	case name == "package.json", name == "composer.json":
		return (*Masker).learnScripts
	case strings.HasPrefix(name, ".testvet.y"), strings.HasPrefix(name, "phpunit.") && strings.Contains(name, ".xml"), name == "cypress.env.json":
		return (*Masker).learnText
	}
	return nil
}

func (m *Masker) learnScripts(manifest string) {
	var parsed struct{ Scripts map[string]json.RawMessage }
	_ = json.Unmarshal([]byte(manifest), &parsed) // a broken manifest runs no script
	for _, script := range parsed.Scripts {
		lines := []string{""}
		if json.Unmarshal(script, &lines[0]) != nil {
			_ = json.Unmarshal(script, &lines) // Composer also takes a list
		}
		m.learnText(strings.Join(lines, "\n"))
	}
}

// learnEnvFile takes each value as written and as expanded, since loaders differ on "$".
func (m *Masker) learnEnvFile(text string) {
	const dollar = "\uE024"
	for _, setting := range statements(strings.ReplaceAll(text, "$", dollar)) {
		if value := strings.ReplaceAll(setting[1], dollar, "$"); !reference().MatchString(value) {
			m.learnSetting(setting[0], strings.Trim(value, "`"))
		}
	}
	expanded, _ := godotenv.Unmarshal(text) // as far as it can be read
	for name, value := range expanded {
		m.learnSetting(name, value)
	}
	m.learnText(text)
}

// ParseEnv returns the variables of an env file.
func ParseEnv(text string) map[string]string {
	settings := map[string]string{}
	for _, setting := range statements(text) {
		settings[setting[0]] = setting[1]
	}
	return settings
}

// statements parses one setting at a time, so that a bad line or a repeated name hides no other.
func statements(text string) (settings [][2]string) {
	const longestValue = 200 // lines
	lines := slices.Collect(strings.Lines(text))
	for first := 0; first < len(lines); first++ {
		for last := first; last < min(len(lines), first+longestValue); last++ {
			parsed, err := godotenv.Unmarshal(strings.Join(lines[first:last+1], ""))
			for name, value := range parsed {
				if name != "" {
					settings, first = append(settings, [2]string{name, value}), last
				}
			}
			if err == nil || len(parsed) > 0 || !strings.ContainsAny(lines[first], `"'`) {
				break
			}
		}
	}
	return settings
}
