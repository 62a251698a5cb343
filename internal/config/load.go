package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/testvet/testvet/internal/base/source"
)

// FileName is the name that `testvet init` gives the file.
const FileName = ".testvet.yml"

// FileNames returns the names that the file is found under.
func FileNames() []string { return []string{FileName, ".testvet.yaml"} }

const maxSize = 1 << 20

// Find returns the nearest config file from dir up to root, or "". Both are absolute.
func Find(root, dir string) (string, error) {
	for ; ; dir = filepath.Dir(dir) {
		var found []string
		for _, name := range FileNames() {
			if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
				found = append(found, filepath.Join(dir, name))
			}
		}
		switch {
		case len(found) > 1:
			return "", fmt.Errorf("both %s and %s exist; keep one", found[0], filepath.Base(found[1]))
		case len(found) == 1:
			return found[0], nil
		case len(dir) <= len(root) || dir == filepath.Dir(dir):
			return "", nil
		}
	}
}

// Load reads the file at an absolute path; the path "" gives the zero Config. Its error has a
// line for each mistake. Paths in the result are relative to root.
func Load(root, file string) (*Config, error) {
	if file == "" {
		return &Config{}, nil
	}
	name := filepath.ToSlash(file)
	if relative, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(relative) {
		name = filepath.ToSlash(relative)
	}
	text, err := source.Read(file, name, maxSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return parse(text)
}

// Check returns the mistakes in the text of a config.
func Check(text string) error {
	_, err := parse(&source.File{Path: FileName, Text: text})
	return err
}

func parse(file *source.File) (*Config, error) {
	config := &Config{File: file.Path, Text: file.Text}
	d := &decoder{file: file.Path, folder: ".", budget: maxNodes}
	if filepath.IsLocal(file.Path) {
		d.folder = path.Dir(file.Path)
	}
	top, err := parseYAML(file)
	if err != nil || top == nil {
		return config, err
	}
	if err := checkVersion(file.Path, top); err != nil {
		return nil, err
	}
	d.decode(top, reflect.ValueOf(config).Elem(), "the file", "")
	if config.Baseline != "" && !filepath.IsAbs(config.Baseline) {
		config.Baseline = path.Join(d.folder, strings.ReplaceAll(config.Baseline, `\`, "/"))
	}
	if len(d.problems) > 0 {
		return nil, errors.Join(d.problems...)
	}
	return config, nil
}

// parseYAML returns nil for a file with nothing but comments.
func parseYAML(file *source.File) (top *yaml.Node, err error) {
	// The YAML reader would stop at a comment in a legacy encoding, and at spaces pasted from a web page.
	text := strings.ReplaceAll(strings.ToValidUTF8(file.Text, "\uFFFD"), "\u00A0", " ")
	stream := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		switch err := stream.Decode(&document); {
		case errors.Is(err, io.EOF):
			return top, nil
		case err != nil:
			return nil, syntaxError(file, err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case top != nil:
			return nil, fmt.Errorf("%s:%d: a second YAML document starts here; remove the --- above it", file.Path, document.Content[0].Line)
		default:
			top = document.Content[0]
		}
	}
}

func syntaxError(file *source.File, err error) error {
	loadErr, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fmt.Errorf("%s: it is not valid YAML: %w", file.Path, err)
	}
	number := min(max(loadErr.Mark.Line, 1), file.LineCount())
	line := file.Slice(file.Line(number))
	advice := "check the indentation, colons and quotes there and just above"
	switch indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]; {
	case strings.Contains(indent, "\t"):
		advice = "indent with spaces, not tabs"
	case strings.ContainsAny(line, "*@") && !strings.ContainsAny(line, `"'`):
		advice = "put quotes around a value that starts with * or @"
	}
	return fmt.Errorf("%s:%d: it is not valid YAML (%s); %s", file.Path, number, loadErr.Message, advice)
}

// checkVersion comes first, because a newer file's keys would look like typos.
func checkVersion(file string, top *yaml.Node) error {
	for i := 0; top.Kind == yaml.MappingNode && i+1 < len(top.Content); i += 2 {
		if key, value := top.Content[i], top.Content[i+1]; fold(key.Value) == "version" {
			if number, err := strconv.ParseFloat(value.Value, 64); err == nil && number > version {
				return fmt.Errorf("%s:%d: it has version %s, and this testvet reads up to %d; upgrade testvet", file, value.Line, value.Value, version)
			}
		}
	}
	return nil
}
