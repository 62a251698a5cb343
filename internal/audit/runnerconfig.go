package audit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/internal/lang/js/settings"
	"github.com/testvet/testvet/internal/workspace"
)

// runnerConfig is what the literals in a Vitest or Jest configuration say.
type runnerConfig struct {
	file         string
	setup        []string
	domSetup     string   // that of the first project with a DOM
	loadsJestDOM string   // the file that does
	thresholds   []string // the measures that have one
	alwaysCovers bool
	isProject    bool // of a configuration further up

	// These are set where a computed value could hide the answer.
	setupUnknown, thresholdsUnknown bool
}

// configRank is higher for the main configuration than for one such as vitest.browser.config.ts.
func configRank(file string) int {
	switch {
	case file == "":
		return 0
	case strings.Count(path.Base(file), ".") > 2:
		return 1
	}
	return 2
}

// configFile returns the nearest file that configures a runner for the package.
func (p *tools) configFile(runner string) string {
	for at := p.Package; at != nil; at = at.Parent {
		files := p.loader.Files
		scripted := slices.Concat(at.ScriptConfigs("test", runner), at.ScriptConfigs("test:unit", runner))
		best := ""
		for _, file := range slices.Concat(scripted, []string{files.MainConfig(at.Folder, runner)}, files.Configs(at.Folder, runner)) {
			if files.IsFile(file) && configRank(file) > configRank(best) {
				best = file
			}
		}
		if configRank(best) == 2 {
			return best
		}
		for _, suite := range settings.Around(p.loader.Files, p.loader.Parse, at.Folder) {
			if suite.Runner == runner && path.Dir(suite.File) == at.Folder && configRank(suite.File) == 2 && len(suite.Options) > 0 {
				return suite.File // package.json, or Vite's configuration with a test section
			}
		}
		if best != "" {
			return best
		}
	}
	return ""
}

func (p *tools) readRunnerConfig() runnerConfig {
	c := runnerConfig{file: p.configFile(p.runner)}
	if p.isWrapped() {
		c.file = cmp.Or(c.file, p.runnerOwner.File)
	}
	dir, read := path.Dir(c.file), false
	for _, suite := range settings.Around(p.loader.Files, p.loader.Parse, dir) {
		if suite.Runner != p.runner || c.file == "" {
			continue
		}
		if path.Dir(suite.File) == dir {
			read = read || suite.File == c.file
			c.readSetup(suite)
			c.readCoverage(suite)
			c.readPreset(p.loader, suite)
		} else if suite.Options["projects"] != nil || suite.Options["workspace"] != nil {
			c.isProject = true
			c.readCoverage(suite) // coverage is set for all projects at the top
		}
	}
	if c.file != "" && (!read || p.isWrapped() || p.isOpaque(c.file)) {
		c.setupUnknown, c.thresholdsUnknown = true, true
	}
	if setup := modules.Probe(p.loader.Files, path.Join(p.Folder, "src/setupTests")); setup != "" && p.runnerOwner.Declares("react-scripts") != "" {
		c.setup = append(c.setup, setup) // Create React App loads it unasked
	}
	seen := map[string]bool{}
	for _, setup := range c.setup {
		if c.loadsJestDOM == "" && p.importsPackage(setup, jestDOM, seen) {
			c.loadsJestDOM = setup
		}
	}
	return c
}

// isOpaque reports whether a configuration takes settings from where they cannot be read.
func (p *tools) isOpaque(file string) bool {
	if path.Base(file) == "package.json" {
		return false
	}
	if path.Ext(file) != ".json" {
		module := p.loader.Parsed(file)
		if module == nil || len(module.Unparsed) > 0 || slices.ContainsFunc(module.Imports, p.isSharedConfig) {
			return true
		}
	}
	top, _ := settings.Read(p.loader, file).(map[string]any)
	return top[settings.Spreads] != nil || isComputed(top["test"])
}

// isSharedConfig reports whether an import names settings in an installed package.
func (p *tools) isSharedConfig(module *model.Value) bool {
	name := module.Name
	return strings.Contains(strings.ReplaceAll(name, "tsconfig", ""), "config") && p.loader.Resolve(module.File().Path(), name) == "" &&
		!slices.Contains([]string{"vitest/config", "jest-config", "dotenv/config", "astro/config"}, name) && !strings.HasSuffix(name, ".json")
}

func isComputed(value any) bool {
	switch value := value.(type) {
	case settings.Computed:
		return true
	case map[string]any:
		return value[settings.Spreads] != nil
	case []any:
		return slices.ContainsFunc(value, isComputed)
	}
	return false
}

func (c *runnerConfig) readSetup(suite *settings.Suite) {
	c.setup = append(c.setup, suite.Setup...)
	written, own := []any{suite.Options["setupFiles"], suite.Options["setupFilesAfterEnv"]}, 0
	for _, name := range workspace.Strings(written) {
		if strings.Contains(name, jestDOM) {
			c.loadsJestDOM = suite.File
		} else if strings.IndexAny(name, ".<") == 0 && !strings.Contains(name, "node_modules") {
			own++
		}
	}
	c.setupUnknown = c.setupUnknown || own > len(suite.Setup) || suite.Runner == jest && isComputed(suite.Options["projects"])
	c.setupUnknown = c.setupUnknown || isComputed(suite.Options) || isComputed(written)
	c.thresholdsUnknown = c.thresholdsUnknown || isComputed(suite.Options)
	environment := strings.Join(workspace.Strings([]any{suite.Options["environment"], suite.Options["testEnvironment"]}), " ")
	if c.domSetup == "" && len(suite.Setup) > 0 && strings.Contains(environment, "dom") {
		c.domSetup = suite.Setup[len(suite.Setup)-1]
	}
}

// readPreset reads a Jest preset of the project's own. That of a company may set anything.
func (c *runnerConfig) readPreset(loader *modules.Loader, suite *settings.Suite) {
	name, _ := suite.Options["preset"].(string)
	if strings.IndexAny(name, ".@<") != 0 {
		return
	}
	file := modules.Probe(loader.Files, path.Join(suite.Folder, strings.TrimPrefix(name, "<rootDir>")))
	preset, _ := settings.Read(loader, file).(map[string]any)
	spreads, _ := preset[settings.Spreads].([]any)
	unknown := preset == nil || slices.ContainsFunc(spreads, func(spread any) bool {
		from, _ := spread.(settings.Computed)
		return from.Module != "@nx/jest/preset" // it has no setup file and no thresholds
	})
	c.setupUnknown = c.setupUnknown || unknown || preset["setupFilesAfterEnv"] != nil
	c.thresholdsUnknown = c.thresholdsUnknown || unknown
	c.readCoverage(&settings.Suite{Runner: jest, Options: preset})
}

func (c *runnerConfig) readCoverage(suite *settings.Suite) {
	var groups []any
	if suite.Runner == vitest {
		coverage, _ := suite.Options["coverage"].(map[string]any)
		groups = []any{suite.Options["coverage"], coverage["thresholds"]} // before Vitest 1 they stood in the first
		c.alwaysCovers = c.alwaysCovers || coverage["enabled"] == true
	} else {
		threshold, _ := suite.Options["coverageThreshold"].(map[string]any)
		groups = []any{suite.Options["coverageThreshold"], threshold["global"]}
		c.alwaysCovers = c.alwaysCovers || suite.Options["collectCoverage"] == true
	}
	byPath, _ := groups[map[string]int{vitest: 1, jest: 0}[suite.Runner]].(map[string]any)
	for _, group := range byPath {
		if _, ok := group.(map[string]any); ok {
			groups = append(groups, group)
		}
	}
	for _, group := range groups {
		c.thresholdsUnknown = c.thresholdsUnknown || isComputed(group)
		figures, _ := group.(map[string]any)
		for _, measure := range coverageMeasures {
			if figure := figures[measure]; (figure != nil && figure != 0.0 || figures["100"] == true) && !slices.Contains(c.thresholds, measure) {
				c.thresholds = append(c.thresholds, measure)
			}
		}
	}
}

// importsPackage reports whether a setup file, or a file of the project that it imports, imports a package.
func (p *tools) importsPackage(file, name string, seen map[string]bool) bool {
	if seen[file] {
		return false
	}
	module := p.loader.Helper(file)
	if seen[file] = true; module == nil {
		return false
	}
	for _, imported := range module.Imports {
		if strings.HasPrefix(imported.Name, name) {
			return true
		}
		if next := p.loader.Resolve(file, imported.Name); next != "" && p.importsPackage(next, name, seen) {
			return true
		}
	}
	return false
}
