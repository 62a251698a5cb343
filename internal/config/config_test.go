package config

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/base/testenv"
	"github.com/testvet/testvet/rules"
)

func mustParse(t testing.TB, text string) *Config {
	t.Helper()
	config, err := parse(&source.File{Path: FileName, Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func version1(t testing.TB) string {
	data, err := os.ReadFile("testdata/version1.yml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// state spells what a selection does with one rule on a path.
func state(s *Selection, path, id string) string {
	enabled := s.For(path)
	at := slices.IndexFunc(enabled, func(e rule.Enabled) bool { return e.Rule.ID == id })
	if at < 0 {
		return "off"
	}
	text := cmp.Or(enabled[at].Level, enabled[at].Rule.Level).String()
	if enabled[at].Options != nil {
		text += fmt.Sprint(" ", reflect.ValueOf(enabled[at].Options).Elem().Field(0))
	}
	return text
}

func TestVersion1OpensHoweverItWasSaved(t *testing.T) {
	for _, encoding := range []source.Encoding{{}, {BOM: true}, {UTF16: binary.LittleEndian, BOM: true}} {
		root := t.TempDir()
		testenv.WriteFile(t, root, "web/"+FileName, string(encoding.Encode(strings.ReplaceAll(version1(t), "\n", "\r\n"))))
		file, _ := Find(root, filepath.Join(root, "web", "src"))
		config, err := Load(root, file)
		if err != nil {
			t.Fatal(err)
		}
		selection, _ := config.Select("", nil)
		got := fmt.Sprintln(config.Baseline, config.Helpers, config.ReportUnusedIgnores, config.Tests.Match("web/checks/a.ts"),
			config.Exclude.Match("web/a/fixtures/b.ts"), state(selection, "web/a.ts", "snapshot/too-large"),
			state(selection, "web/e2e/a.ts", "snapshot/too-large"), state(selection, "web/e2e/a.ts", "flaky/fixed-wait"))
		if want := "web/ci/accepted.json {[pauseFor] [renderApp] [ensure*]} true true true error 50 note 50 off\n"; got != want {
			t.Errorf("%+v:\n got %swant %s", encoding, got, want)
		}
	}
}

func TestSelection(t *testing.T) {
	for _, c := range []struct{ text, preset, only, id, want string }{
		{"", "", "", "jest-dom/prefer-checked", "off"},
		{"preset: Compat", "", "", "jest-dom/prefer-checked", "warning"},
		{"preset: all", "recommended", "", "jest-dom/prefer-checked", "off"},
		{"Rules: {Flaky/Fixed-Wait: WARN}", "", "", "flaky/fixed-wait", "warning"},
		{"rules: {flaky/fixed-wait: false}", "", "", "flaky/fixed-wait", "off"},
		{"rules: {playwright/no-wait-for-timeout: 2}", "", "", "flaky/fixed-wait", "error"},
		{"rules: {flaky/fixed-wait: error, flaky/*: off}", "", "", "flaky/fixed-wait", "error"},
		{"rules: {jest-dom/*: note}", "", "", "jest-dom/prefer-checked", "note"},
		{"rules: {testing-library/*: error}", "", "", "testing-library/no-container", "error"},
		{"rules: {testing-library/*: error}", "", "", "testing-library/no-test-id-queries", "off"},
		{"rules: {snapshot/too-large: [error, {maxLines: '7'}]}", "", "", "snapshot/too-large", "error 7"},
		{"rules: {testing-library/no-dom-import: [warn, vue]}", "", "", "testing-library/no-dom-import", "warning vue"},
		{"rules: &a {flaky/fixed-wait: note}\noverrides: {files: '*.ts', rules: {<<: *a}}", "", "", "flaky/fixed-wait", "note"},
		{"rules: {flaky/fixed-wait: off}", "", "flaky/fixed-wait", "flaky/fixed-wait", "warning"},
		{"overrides: [{files: a.ts, rules: {flaky/fixed-wait: off}}]", "", "flaky/fixed-wait", "flaky/fixed-wait", "off"},
		{"rules: {flaky/fixed-wait: error}", "", " jest-dom/*,", "flaky/fixed-wait", "off"},
		{"rules:\n\u00A0 flaky/fixed-wait:\u00A0note", "", "", "flaky/fixed-wait", "note"},
		{"---\n# caf\xe9\nrules:\n...\n", "", "", "flaky/fixed-wait", "warning"},
	} {
		selection, err := mustParse(t, c.text).Select(c.preset, strings.Split(c.only, ","))
		if err != nil {
			t.Fatal(err)
		}
		if got := state(selection, "src/a.ts", c.id); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestGlobs(t *testing.T) {
	globs := mustParse(t, `exclude: [fixtures/, ./e2e, 'old\*.ts', "*.{gen,min}.ts", "app/[id]", "!e2e/keep.ts"]`).Exclude
	for path, want := range map[string]bool{
		"a/fixtures/b/c.ts": true, "e2e/a.ts": true, "old/a.ts": true, "a/b.gen.ts": true, "app/[id]/a.ts": true,
		"fixtures.ts": false, "a/e2e/a.ts": false, "old/a/b.ts": false, "e2e/keep.ts": false,
	} {
		if globs.Match(path) != want {
			t.Errorf("%s: got %v", path, !want)
		}
	}
}

func TestMistakesNameTheLineAndTheWayOut(t *testing.T) {
	for text, want := range map[string]string{
		"version: 1\nrule: {}":                              `:2: unknown key "rule" in the file; did you mean "rules"?`,
		"helpers:\n  banana: a":                             `:2: unknown key "banana" in helpers; use one of sleep, render, assert`,
		"rules:\n\n  fixed-wait: off":                       `:3: unknown rule "fixed-wait"; did you mean "flaky/fixed-wait"?`,
		"rules:\n  flaky: off":                              `did you mean "flaky/*"?`,
		"rules:\n  flaky/fixed-wait: eror":                  `:2: unknown level "eror" for flaky/fixed-wait; did you mean "error"?`,
		"rules:\n  snapshot/too-large:\n    max-line: 5":    `:3: unknown key "max-line" in snapshot/too-large; did you mean "max-lines"?`,
		"rules:\n  snapshot/too-large: {max-lines: many}":   `:2: max-lines must be a whole number`,
		"rules:\n  jest-dom/*: {strict: true}":              `which has no options`,
		"rules:\n  flaky/fixed-wait:off":                    `:2: rules must hold ` + "`key: value`",
		"rules: {jest/no-large-snapshots: [1, maxSize: 9]}": `"maxSize" does not exist here; use max-lines`,
		"preset: compact":                                   `:1: preset must be one of recommended, compat, all, not "compact"; did you mean "compat"?`,
		"preset: all\npreset: compat":                       `:2: "preset" is already set on line 1`,
		"overrides:\n  - rules: {}":                         `:2: this entry of overrides lacks "files"`,
		"exclude:\n  - a/[b":                                `:2: pattern "a/[b" has a [ or { that is not closed`,
		"exclude:\n  - **/a":                                `put quotes around`,
		"exclude:\n  - !keep.ts":                            `put quotes around`,
		"rules:\n\tflaky/fixed-wait: off":                   `indent with spaces`,
		"preset: all\n---\npreset: compat":                  `a second YAML document`,
		"future: true\nversion: 2":                          `:2: it has version 2, and this testvet reads up to 1; upgrade testvet`,
		"helpers: &a {<<: [*a, *a]}":                        `use fewer YAML aliases`,
		"report-unused-ignores: maybe\npresets: all\nx: \n": `:2: unknown key "presets"`,
	} {
		if _, err := parse(&source.File{Path: FileName, Text: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestTwoFilesInOneFolderAreRefused(t *testing.T) {
	root := testenv.Project(t, "-- .testvet.yml --\n-- .testvet.yaml --\n")
	if _, err := Find(root, root); err == nil || !strings.Contains(err.Error(), "keep one") {
		t.Errorf("got %v", err)
	}
}

func asJSON(t *testing.T, value any) any {
	data, err := json.Marshal(value)
	if err == nil {
		value, err = jsonschema.UnmarshalJSON(strings.NewReader(string(data)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", asJSON(t, Schema())); err != nil {
		t.Fatal(err)
	}
	compiled := compiler.MustCompile("schema.json")
	uncommented := regexp.MustCompile(`(?m)^# `).ReplaceAllString(Template(), "")
	for text, valid := range map[string]bool{
		version1(t): true, SchemaComment + "\n" + Template(): true, uncommented: true,
		"rules: {testing-library/no-node-access: [warn, {allowContainerFirstChild: true}]}": true,
		"rule: {}": false, "rules: {flaky/fixed-wiat: error}": false, "rules: {snapshot/too-large: {max-lines: many}}": false,
	} {
		var document any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		_, readErr := parse(&source.File{Path: FileName, Text: text})
		if schemaErr := compiled.Validate(asJSON(t, document)); (readErr == nil) != valid || (schemaErr == nil) != valid {
			t.Errorf("%q: the reader says %v, the schema %v", text, readErr, schemaErr)
		}
	}
}

func TestEveryKeyAndOptionIsDescribed(t *testing.T) {
	if data, _ := json.Marshal(Schema()); strings.Contains(string(data), `"description":""`) {
		t.Error("a field of Config or of a rule's options has no doc tag")
	}
	for _, r := range rules.All() {
		if r.Options != nil && len(OptionsOf(r)) != reflect.TypeOf(r.Options()).Elem().NumField() {
			t.Errorf("an option of %s has no yaml tag", r.ID)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(version1(f))
	f.Add("rules: &a {<<: *a, flaky/*: [*a]}")
	f.Fuzz(func(t *testing.T, text string) {
		config, err := parse(&source.File{Path: FileName, Text: text})
		if err != nil {
			if !strings.HasPrefix(err.Error(), FileName+":") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		selection, err := config.Select("", nil)
		if err != nil || len(selection.For("a/b.ts")) > len(rules.All()) {
			t.Errorf("an accepted config selects nothing sound: %v", err)
		}
	})
}
