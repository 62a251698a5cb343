//go:build unix

package main

import (
	"encoding/json"
	"encoding/xml"
	"os/exec"
	"strings"
	"testing"

	"github.com/testvet/testvet/internal/base/testenv"
)

func TestNamesStayTextInEveryFormat(t *testing.T) {
	const odd = "\x1b[2J\n::error::x ##[error]<img src=x>]]>&%0A\u202E"
	root := t.TempDir()
	title, _ := json.Marshal(odd)
	code := "import { screen } from '@testing-library/react'\ntest(" + string(title) + ", () => {\n" +
		"  expect(screen.queryByText('\x1b[2J ##[error] <img src=x>')).toBeTruthy()\n})\n"
	testenv.WriteFile(t, root, "--fix"+odd+".test.js", code)
	testenv.WriteFile(t, root, "::warning::"+odd+".test.js", "\x00\x01\x02\x03")

	inLog := func(text string, commands int) bool {
		return !strings.ContainsAny(text, "\x1b\u202E") && !strings.Contains(text, "##[") && strings.Count("\n"+text, "\n::") == commands
	}
	isJSON := func(text string) bool { return json.Valid([]byte(text)) && !strings.Contains(text, "\x1b") }
	isXML := func(text string) bool {
		return xml.Unmarshal([]byte(text), new(any)) == nil && !strings.Contains(text, "<img")
	}
	for format, inert := range map[string]func(string) bool{
		"text":   func(text string) bool { return inLog(text, 0) },
		"github": func(text string) bool { return inLog(text, 2) && strings.Count(text, "\n") == 2 },
		"html":   func(text string) bool { return !strings.Contains(text, "<img") },
		"json":   isJSON, "sarif": isJSON, "gitlab": isJSON, "checkstyle": isXML, "junit": isXML,
	} {
		command := exec.CommandContext(t.Context(), "testvet", "lint", "--no-cache", "--notes", "--fail-on", "note", "--format", format, "--", ".", "--fix"+odd+".test.js")
		command.Dir = root
		output, _ := command.CombinedOutput()
		if text := string(output); command.ProcessState.ExitCode() != 1 || !strings.Contains(text, "prefer-presence-queries") || !inert(text) {
			t.Errorf("%s: %v\n%q", format, command.ProcessState, text)
		}
	}
}
