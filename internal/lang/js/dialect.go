package js

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/link"
	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang/js/apis"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/internal/lang/js/settings"
	"github.com/testvet/testvet/internal/workspace"
)

func attachDialect(file *model.File, loader *modules.Loader) {
	suites := settings.Around(loader.Files, loader.Parse, path.Dir(file.Path()))
	for _, suite := range suites {
		loader.Aliases = append(loader.Aliases, suite.Aliases...)
	}
	table := &apis.Table{Runner: runnerOf(file, loader, suites)}
	table.Product = product{loader}.row
	if table.Runner == "" {
		table.Jasmine = slices.ContainsFunc([]string{"jasmine", "jasmine-core"}, func(name string) bool {
			_, found := loader.Files.Dependency(path.Dir(file.Path()), name)
			return found
		})
	}
	advice := adviser{file: file, files: loader.Files, runner: table.Runner}
	dialect := &model.Dialect{
		Runner:        table.Runner,
		API:           table.API,
		Canonical:     table.Canonical,
		Guess:         table.Guess,
		Matcher:       apis.Matcher,
		Import:        loader.Import,
		TypesOnly:     strings.Contains(path.Base(file.Path()), "-d.") || isUnder(file.Path(), "type-tests", "typetests", "__typetests__", "test-d"),
		Advice:        advice.advise,
		Provides:      advice.provides,
		IsWholeMarkup: isWholeMarkup,
		IsOwnModule:   isOwnModule,
		Frontend:      loader,

		UtilityClasses:      apis.UtilityClasses,
		HasUtilityFramework: apis.HasUtilityFramework,
	}
	if advice.imports("should") && advice.isSince("should", "7") && !advice.imports("chai") {
		dialect.Matcher = apis.ShouldMatcher
	}
	file.Dialect = dialect
	var setup []string
	if index := slices.IndexFunc(suites, func(s *settings.Suite) bool { return s.Runner == table.Runner && s.MayRun(file.Path()) }); index >= 0 {
		setup = suites[index].Setup
		applyOptions(dialect, suites[index].Options)
	}
	if len(setup) == 0 && table.Runner == settings.Jest {
		setup = conventionalSetup(loader.Files, file.Path())
	}
	for _, path := range setup {
		addSetup(dialect, loader, path)
	}
	addSideEffectImports(dialect, loader, file)
	dialect.Define = (&extensions{file: file, loader: loader}).define
}

func runnerOfModule(specifier string) string {
	switch {
	case specifier == "vitest":
		return settings.Vitest
	case specifier == "@jest/globals":
		return settings.Jest
	case specifier == "playwright/test", strings.HasPrefix(specifier, "@playwright/"):
		return settings.Playwright
	case specifier == "node:test", specifier == "bun:test":
		return strings.TrimSuffix(specifier, ":test")
	case specifier == "tap": // whose tests are written as tape's are
		return "tape"
	case specifier == "mocha", specifier == "ava", specifier == "tape":
		return specifier
	}
	return ""
}

// runnerOf goes by what the file itself shows, then by the nearest configuration, then by dependencies.
func runnerOf(file *model.File, loader *modules.Loader, suites []*settings.Suite) string {
	if runner := runnerInSource(file, loader); runner != "" {
		return runner
	}
	for _, suite := range suites {
		if suite.Lists(file.Path()) && suite.Runner != settings.Playwright {
			return suite.Runner
		}
	}
	if strings.Contains(file.Path(), ".cy.") || strings.Contains("/"+file.Path(), "/cypress/") {
		return settings.Cypress
	}
	for _, folder := range workspace.Upwards(path.Dir(file.Path())) {
		manifest := loader.Files.ManifestIn(folder)
		for _, runner := range []string{settings.Vitest, settings.Jest, "react-scripts", "mocha"} {
			if manifest.Declares(runner) != "" {
				return strings.Replace(runner, "react-scripts", settings.Jest, 1)
			}
		}
	}
	for _, suite := range suites {
		if suite.Runner == settings.Jest || suite.Runner == settings.Vitest && len(suite.Options) > 0 {
			return suite.Runner
		}
	}
	return ""
}

func runnerInSource(file *model.File, loader *modules.Loader) string {
	for _, module := range file.Imports {
		if runner := runnerOfModule(module.Name); runner != "" {
			return runner
		}
	}
	for _, member := range file.Members {
		if member.X.Is(model.Global) {
			switch member.X.Name {
			case "cy":
				return settings.Cypress
			case "vi":
				return settings.Vitest
			case "jest":
				return settings.Jest
			}
		}
	}
	// The test function may come through the project's own fixtures.
	file.Dialect = &model.Dialect{API: func(model.Symbol) *model.API { return nil }, Import: loader.Import}
	for _, variable := range file.Vars {
		if variable.In == file.Root && (variable.Name == "test" || variable.Name == "it") {
			module := link.NewResolver(file).Origin(variable.Only()).Symbol.Module
			if runnerOfModule(module) == "" && module != "" && wrapsPlaywright(file, module) {
				return settings.Playwright
			}
			return runnerOfModule(module)
		}
	}
	return ""
}

// wrapsPlaywright recognises a package that hands on Playwright's test, by its name or by what only that test has.
func wrapsPlaywright(file *model.File, module string) bool {
	return strings.Contains(module, "playwright") || slices.ContainsFunc(file.Members, func(member *model.Value) bool {
		return member.X.Is(model.Ref) && member.X.Name == "test" && (member.Name == "step" || member.Name == "use" || member.Name == "info")
	}) || slices.ContainsFunc(file.Vars, func(fixture *model.Var) bool {
		return fixture.Name == "page" && fixture.Only().Is(model.Member) && fixture.In.IsParam(fixture.Only().X) && fixture.In.Value.PassedTo().CalleeName() == "test"
	})
}

func applyOptions(dialect *model.Dialect, options map[string]any) {
	for _, option := range []struct{ name, restores string }{
		{"restoreMocks", apis.Spies}, {"resetMocks", apis.Spies}, {"mockReset", apis.Spies},
		{"unstubEnvs", apis.StubbedEnv}, {"unstubGlobals", apis.StubbedVars},
	} {
		if options[option.name] == true {
			dialect.Settings = append(dialect.Settings, &model.API{Effects: model.Restore, Covers: []string{option.restores}})
		}
	}
	timers, _ := options["fakeTimers"].(map[string]any)
	if legacy := options["timers"]; timers["enableGlobally"] == true || legacy == "fake" || legacy == "modern" || legacy == "legacy" {
		dialect.Settings = append(dialect.Settings, apis.FakeTimers(timers["advanceTimers"] == true))
	}
	dialect.SharedProcess = options["isolate"] == false
}

// conventionalSetup finds the file that Create React App loads without being told.
func conventionalSetup(files *workspace.View, test string) []string {
	if before, _, ok := strings.Cut("/"+test, "/src/"); ok {
		if setup := modules.Probe(files, path.Join(".", before, "src/setupTests")); setup != "" {
			return []string{setup}
		}
	}
	return nil
}

func addSetup(dialect *model.Dialect, loader *modules.Loader, path string) {
	setup := loader.Parsed(path)
	if setup != nil && !slices.Contains(dialect.Setup, setup) {
		dialect.Setup = append(dialect.Setup, setup)
		addSideEffectImports(dialect, loader, setup)
	}
}

// addSideEffectImports treats `import './setup'` as a setup file, unless it is product code.
func addSideEffectImports(dialect *model.Dialect, loader *modules.Loader, file *model.File) {
	for _, module := range file.Imports {
		statement := module.Node().Parent()
		bare := statement.Kind() == "import_statement" && !statement.Child("import_clause").Exists()
		if !bare && statement.Kind() != "expression_statement" {
			continue
		}
		if path := loader.Resolve(file.Path(), module.Name); path != "" {
			if helper := loader.Helper(path); helper != nil && !helper.Product {
				addSetup(dialect, loader, path)
			}
		}
	}
}
