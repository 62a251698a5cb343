package main

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/testvet/testvet/analyzers"
	"github.com/testvet/testvet/internal/base/testenv"
)

// keepsPromises compares what the product offers with a list in testdata/promises, which only ever grows.
func keepsPromises(t *testing.T, list string, offered []string) {
	t.Helper()
	path := "../../testdata/promises/" + list + ".txt"
	offered = slices.Compact(slices.Sorted(slices.Values(offered)))
	for promise := range strings.Lines(readText(t, path)) {
		if _, kept := slices.BinarySearch(offered, strings.TrimSpace(promise)); !kept {
			t.Errorf("%q is gone, and users' programs may rest on it", strings.TrimSpace(promise))
		}
	}
	if !t.Failed() {
		testenv.Golden(t, path, strings.Join(offered, "\n")+"\n")
	}
}

func TestCommandsAndFlagsAreKept(t *testing.T) {
	t.Parallel()
	keepsPromises(t, "commands", offeredBy(t))
}

// offeredBy asks the shell completion for a command's flags, their values and its subcommands.
func offeredBy(t *testing.T, command ...string) (offered []string) {
	complete := func(words ...string) (choices []string) {
		output, _ := testvetIn(t, t.TempDir(), slices.Concat([]string{"__completeNoDesc"}, command, words)...)
		choices = strings.Fields(output)
		return choices[:len(choices)-1] // the last is a directive to the shell
	}
	line := func(words ...string) string {
		return strings.Join(slices.Concat([]string{"testvet"}, command, words), " ")
	}
	for _, flag := range complete("-") {
		offered = append(offered, line(flag))
		if slices.Contains([]string{"--format", "--fail-on", "--preset"}, flag) {
			for _, value := range complete(flag, "") {
				offered = append(offered, line(flag, value))
			}
		}
	}
	help, _ := testvetIn(t, t.TempDir(), append(slices.Clone(command), "--help")...)
	if strings.Contains(help, "Available Commands:") {
		for _, name := range complete("") {
			offered = append(offered, offeredBy(t, append(slices.Clone(command), name)...)...)
		}
	}
	return offered
}

func TestRuleIDsAreKept(t *testing.T) {
	t.Parallel()
	var listed struct {
		Rules []struct {
			ID      string
			Aliases []string
		}
	}
	decodeOutput(t, t.TempDir(), &listed, "rules", "--format", "json")
	var offered []string
	for _, rule := range listed.Rules {
		offered = append(append(offered, rule.ID), rule.Aliases...)
	}
	keepsPromises(t, "rules", offered)
}

func TestConfigKeysAreKept(t *testing.T) {
	t.Parallel()
	var schema map[string]any
	if err := json.Unmarshal([]byte(readText(t, "../../docs/testvet.schema.json")), &schema); err != nil {
		t.Fatal(err)
	}
	offered := schemaKeys("", schema)
	offered = append(offered, schemaKeys("rules.", schema["definitions"].(map[string]any)["rules"])...)
	keepsPromises(t, "config", offered)
}

func schemaKeys(prefix string, schema any) (keys []string) {
	node, isObject := schema.(map[string]any)
	if !isObject {
		return nil
	}
	properties, _ := node["properties"].(map[string]any)
	for key, property := range properties {
		keys = append(append(keys, prefix+key), schemaKeys(prefix+key+".", property)...)
	}
	alternatives, _ := node["anyOf"].([]any)
	for _, inner := range append(alternatives, node["items"], node["additionalProperties"]) {
		keys = append(keys, schemaKeys(prefix, inner)...)
	}
	return keys
}

func TestOutputFieldsAreKept(t *testing.T) {
	t.Setenv("CI", "true") // only there do reports count as those of the commit
	project := exampleProject(t)
	copyFolder(t, "../../testdata/manual", project)
	// Without this await, the flaky test has a cause that has a fix.
	flaky := project + "/src/Booking.test.tsx"
	if err := os.WriteFile(flaky, []byte(strings.Replace(readText(t, flaky), "await userEvent", "userEvent", 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	var offered []string
	for _, command := range [][]string{
		{"lint"}, {"rules"}, {"audit"}, {"debt", "list"},
		{"flaky", "--history", "ci-reports"}, {"run", "--from", "ci-reports/tuesday.xml"},
	} {
		var output any
		decodeOutput(t, project, &output, append(command, "--format", "json")...)
		offered = append(offered, fieldsOf(command[0]+" ", output)...)
	}
	keepsPromises(t, "fields", offered)
}

func decodeOutput(t *testing.T, folder string, into any, arguments ...string) {
	t.Helper()
	output, _ := testvetIn(t, folder, arguments...)
	if err := json.Unmarshal([]byte(output), into); err != nil {
		t.Fatalf("testvet %v: %v\n%s", arguments, err, output)
	}
}

func fieldsOf(path string, value any) (fields []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			fields = append(append(fields, path+"."+key), fieldsOf(path+"."+key, inner)...)
		}
	case []any:
		for _, inner := range value {
			fields = append(fields, fieldsOf(path+"[]", inner)...)
		}
	}
	return fields
}

// The manual shows one Go package. The others outside internal serve the commands, and change freely.
func TestGoAPIIsKept(t *testing.T) {
	t.Parallel()
	offered := []string{
		"var analyzers.Analyzer " + reflect.TypeOf(analyzers.Analyzer).String(),
		"analyzers.New " + reflect.TypeOf(analyzers.New).String(),
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[analyzers.Settings]()) {
		if field.IsExported() {
			offered = append(offered, "analyzers.Settings."+field.Name+" "+field.Type.String())
		}
	}
	keepsPromises(t, "api", offered)
}
