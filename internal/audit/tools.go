package audit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/analysis/rule"
	"github.com/testvet/testvet/internal/audit/stack"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/internal/lang/js/settings"
	"github.com/testvet/testvet/internal/workspace"
)

const (
	vitest  = settings.Vitest
	jest    = settings.Jest
	jestDOM = "@testing-library/jest-dom"
)

var (
	reactPackages = []string{"react", "next", "@remix-run/react", "preact", "@testing-library/preact"}
	runnerNames   = map[string][]string{vitest: {"vitest", "vite-plus"}, jest: {"jest", "react-scripts"}}
)

// tools is a package with what its configuration says.
type tools struct {
	*workspace.Package
	runner      string
	runnerOwner *workspace.Package // which lists it
	bothRunners bool
	config      runnerConfig
	ci          stack.CI

	testFiles int // without end-to-end specs

	importsJestDOM, usesQueries, firesEvents, hasSpecs bool

	stack       *stack.Stack
	loader      *modules.Loader
	testvet     *config.Config
	testvetFile string // a test file, or else the manifest, to ask the configuration about
}

// has reports whether the package, or one around it, lists one of some dependencies.
func (p *tools) has(names ...string) bool {
	owner, _ := p.Sees(names...)
	return owner != nil
}

func (p *tools) usesReact() bool { return p.has(reactPackages...) }

func (p *tools) rendersDOM() bool {
	return p.usesQueries || p.usesReact() || p.has("@testing-library/dom", "@testing-library/vue", "@testing-library/svelte", "@testing-library/angular")
}

// isEndToEndOnly reports whether Playwright or Cypress is all that the package tests with.
func (p *tools) isEndToEndOnly() bool {
	return p.testFiles == 0 && p.runnerOwner != p.Package && (p.hasSpecs || p.runner == "" && p.has("@playwright/test", "cypress"))
}

func (p *tools) installer() string { return p.stack.Files.Installer(p.Folder) }

// read fills in the runner. The nearest manifest that lists one decides.
func (p *tools) read(tree *workspace.Tree) {
	p.runnerOwner, _ = p.Sees(slices.Concat(runnerNames[vitest], runnerNames[jest])...)
	if p.runnerOwner != nil {
		hasVitest, hasJest := p.runnerOwner.Declares(runnerNames[vitest]...) != "", p.runnerOwner.Declares(runnerNames[jest]...) != ""
		p.bothRunners, p.runner = hasVitest && hasJest, vitest
		if !hasVitest || hasJest && configRank(p.configFile(jest)) > configRank(p.configFile(vitest)) {
			p.runner = jest
		}
	} else {
		p.runnerOwner, p.runner = p.wrappedRunner()
	}
	if p.runner != "" {
		p.config = p.readRunnerConfig()
	}
	p.ci = p.stack.CI(p.Package, stack.Runner{
		AlwaysCovers: p.config.alwaysCovers,
		Standalone:   workspace.Within(p.config.file, p.Folder) && !p.config.isProject && len(tree.Starting("vitest.workspace.")) == 0,
	})
}

// wrappedRunner finds a runner that only a package of build scripts lists: one that is configured
// and locked, or the Jest of scripts that are known to run it.
func (p *tools) wrappedRunner() (*workspace.Package, string) {
	for _, runner := range []string{vitest, jest} {
		if file := p.configFile(runner); file != "" && p.stack.Files.Locked(p.Folder, runner) != "" {
			return p.stack.Packages.At(path.Dir(file)), runner
		}
	}
	if owner, _ := p.Sees("tsdx", "dts-cli", "kcd-scripts", "razzle", "@backstage/cli"); owner != nil {
		return owner, jest
	}
	return nil, ""
}

func (p *tools) isWrapped() bool { return p.runnerOwner.Declares(runnerNames[p.runner]...) == "" }

func (p *tools) version() string {
	if p.runner == vitest && p.runnerOwner.Declares(vitest) == "" && !p.isWrapped() {
		return "" // a wrapper's version is not the runner's
	}
	return p.stack.Files.Locked(p.Folder, p.runner)
}

func (p *tools) plugin(family string) stack.Plugin {
	return p.stack.LintPlugin(p.Package, family, func(from, specifier string) (string, bool) {
		file := p.loader.Resolve(from, specifier)
		return file, file != ""
	})
}

// testvetRuns returns the file that sets testvet up with a family of rules, or "".
func (p *tools) testvetRuns(family string) string {
	by := cmp.Or(p.testvet.File, p.ci.Lints)
	selection, err := p.testvet.Select("", nil)
	if err != nil || !slices.ContainsFunc(selection.For(p.testvetFile), func(on rule.Enabled) bool { return strings.HasPrefix(on.Rule.ID, family+"/") }) {
		return ""
	}
	return by
}

// findEndToEnd looks for a framework in the packages under a folder and in those around it.
func findEndToEnd(packages workspace.Packages, dir string) string {
	for _, p := range append(packages.Under(dir), packages.At(dir)) {
		if _, name := p.Sees("@playwright/test", "cypress", "playwright"); name != "" && !isSample(p.Folder, dir) {
			return strings.Replace(name, "@playwright/test", settings.Playwright, 1)
		}
	}
	return ""
}

// endToEndOutside returns the configuration of an end-to-end suite beside or above a folder, or "".
func endToEndOutside(tree *workspace.Tree, dir string) string {
	for _, file := range tree.Named("playwright.config.*", "cypress.config.*") {
		if !workspace.Within(file, dir) && !isSample(path.Dir(file), ".") {
			return file
		}
	}
	return ""
}

// componentLibrary names the packages with which tests render components.
func componentLibrary(packages []*tools) string {
	libraries := []string{
		"@testing-library/react", "@testing-library/preact", "@testing-library/react-native", "@testing-library/vue", "@testing-library/svelte",
		"@testing-library/angular", "vitest-browser-react", "vitest-browser-vue", "vitest-browser-svelte", "@playwright/experimental-ct-react",
		"@cypress/react", "enzyme", "react-test-renderer", "@vue/test-utils",
	}
	return strings.Join(slices.DeleteFunc(libraries, func(library string) bool {
		return !slices.ContainsFunc(packages, func(p *tools) bool { return p.has(library) })
	}), ", ")
}
