package auditreport

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/tools/txtar"

	"github.com/testvet/testvet/internal/audit"
)

// project is a folder's files by name.
type project map[string]string

type change func(project)

func healthy(t *testing.T, changes ...change) string {
	t.Helper()
	archive, err := txtar.ParseFile("../../../testdata/audit/healthy.txtar")
	if err != nil {
		t.Fatal(err)
	}
	p, root := project{}, t.TempDir()
	for _, file := range archive.Files {
		p[file.Name] = string(file.Data)
	}
	for _, apply := range changes {
		apply(p)
	}
	for name, text := range p {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func put(name, text string) change { return func(p project) { p[name] = text } }

func remove(names ...string) change {
	return func(p project) {
		for _, name := range names {
			delete(p, name)
		}
	}
}

func replace(name, old, with string) change {
	return func(p project) {
		if !strings.Contains(p[name], old) {
			panic(name + " does not hold " + old)
		}
		p[name] = strings.Replace(p[name], old, with, 1)
	}
}

func uninstall(name string) change { return replace("package.json", `"`+name+`"`, `"not-`+name+`"`) }

const imports = `import { act, fireEvent, render, screen, waitFor } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { expect, test, vi } from 'vitest'
import { Order } from './order'
`

// doing adds a test with some statements.
func doing(statements ...string) change {
	return put("src/added.test.tsx", imports+
		"test('is added', async () => {\n  const view = render(<Order />)\n  "+strings.Join(statements, "\n  ")+"\n})\n")
}

// amongMany adds enough test files to make one of them an exception.
func amongMany(p project) {
	for i := range 20 {
		p[fmt.Sprintf("src/sum%d.test.ts", i)] = "import { expect, test } from 'vitest'\ntest('adds', () => expect(sum(1)).toBe(1))\n"
	}
}

// besideSibling moves the project into a monorepo, next to a copy of itself with some changes.
func besideSibling(changes ...change) change {
	return func(p project) {
		own, sibling := project{}, project{}
		for name, text := range p {
			if !strings.HasPrefix(name, ".github") {
				own[name], sibling[name] = text, text
				delete(p, name)
			}
		}
		for _, apply := range changes {
			apply(sibling)
		}
		for folder, files := range map[string]project{"apps/a/": own, "apps/b/": sibling} {
			for name, text := range files {
				p[folder+name] = text
			}
		}
		p["package.json"] = `{"workspaces": ["apps/*"], "scripts": {"test": "npm test --workspaces"}}`
	}
}

var schema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	return compiler.Compile("../../../docs/audit.schema.json")
})

// run audits a folder, saves the files and holds findings.json to the schema.
func run(t *testing.T, dir string, adjust ...func(*audit.Options)) *audit.Report {
	t.Helper()
	options := audit.Options{Dir: dir, WorkingDir: dir, Thresholds: audit.DefaultThresholds()}
	for _, apply := range adjust {
		apply(&options)
	}
	report, err := audit.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	if err := Save(report); err != nil {
		t.Fatal(err)
	}
	contract, err := schema()
	if err != nil {
		t.Fatal(err)
	}
	saved, err := jsonschema.UnmarshalJSON(strings.NewReader(savedText(t, report, "findings.json")))
	if err != nil {
		t.Fatal(err)
	}
	if err := contract.Validate(saved); err != nil {
		t.Errorf("findings.json breaks the schema: %v", err)
	}
	return report
}

func savedText(t *testing.T, report *audit.Report, name string) string {
	t.Helper()
	text, err := os.ReadFile(Path(report, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func checkOf(t *testing.T, report *audit.Report, id string) audit.Check {
	t.Helper()
	for _, check := range report.Checks {
		if check.ID == audit.IDPrefix+id {
			return check
		}
	}
	t.Fatalf("there is no check %s", id)
	return audit.Check{}
}
