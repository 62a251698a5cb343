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
	*stack.Package
	runner      string
	runnerOwner *stack.Package // which lists it
	bothRunners bool
	config      runnerConfig
	ci          stack.CI

	testFiles int // without end-to-end specs

	importsJestDOM, usesQueries, firesEvents bool

	loader      *modules.Loader
	testvet     *config.Config
	testvetFile string // a test file, or else the manifest, to ask the configuration about
}

func (p *tools) usesReact() bool {
	owner, _ := p.Sees(reactPackages...)
	return owner != nil
}

func (p *tools) rendersDOM() bool {
	owner, _ := p.Sees("@testing-library/dom", "@testing-library/vue", "@testing-library/svelte", "@testing-library/angular")
	return owner != nil || p.usesReact() || p.usesQueries
}

// read fills in the runner. The nearest manifest that lists one decides.
func (p *tools) read(repository *stack.Repository) {
	p.runnerOwner, _ = p.Sees(slices.Concat(runnerNames[vitest], runnerNames[jest])...)
	if p.runnerOwner != nil {
		hasVitest, hasJest := p.runnerOwner.Declares(runnerNames[vitest]...) != "", p.runnerOwner.Declares(runnerNames[jest]...) != ""
		p.bothRunners, p.runner = hasVitest && hasJest, vitest
		if !hasVitest || hasJest && configRank(p.configFile(repository, jest)) > configRank(p.configFile(repository, vitest)) {
			p.runner = jest
		}
	} else {
		p.runnerOwner, p.runner = p.wrappedRunner(repository)
	}
	if p.runner != "" {
		p.config = p.readRunnerConfig(repository)
	}
	p.ci = p.CI(stack.Runner{
		AlwaysCovers: p.config.alwaysCovers,
		Standalone:   stack.Within(p.config.file, p.Dir) && !p.config.isProject && len(repository.Starting("vitest.workspace.")) == 0,
	})
}

// wrappedRunner finds a runner that only a package of build scripts lists: one that is configured
// and locked, or the Jest of scripts that are known to run it.
func (p *tools) wrappedRunner(repository *stack.Repository) (*stack.Package, string) {
	for _, runner := range []string{vitest, jest} {
		if file := p.configFile(repository, runner); file != "" && p.Version(runner) != "" {
			return repository.PackageAt(path.Dir(file)), runner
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
	return p.Version(p.runner)
}

func (p *tools) plugin(family string) stack.Plugin {
	return p.LintPlugin(family, func(from, specifier string) (string, bool) {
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
func findEndToEnd(repository *stack.Repository, dir string) string {
	for _, p := range append(repository.PackagesUnder(dir), repository.PackageAt(dir)) {
		if _, name := p.Sees("@playwright/test", "cypress", "playwright"); name != "" && !isSample(p.Dir, dir) {
			return strings.Replace(name, "@playwright/test", settings.Playwright, 1)
		}
	}
	return ""
}

// endToEndOutside returns the configuration of an end-to-end suite beside or above a folder, or "".
func endToEndOutside(repository *stack.Repository, dir string) string {
	for _, file := range repository.Starting("") {
		name := path.Base(file)
		if (strings.HasPrefix(name, "playwright.config.") || strings.HasPrefix(name, "cypress.config.")) && !stack.Within(file, dir) && !isSample(path.Dir(file), ".") {
			return file
		}
	}
	return ""
}

func componentLibrary(packages []*tools) string {
	var found []string
	for _, library := range []struct{ name, prefix string }{
		{"MUI", "@mui/material"}, {"Material-UI", "@material-ui/core"}, {"Ant Design", "antd"}, {"Chakra UI", "@chakra-ui/react"},
		{"Mantine", "@mantine/core"}, {"Radix UI", "@radix-ui/"}, {"Radix UI", "radix-ui"}, {"Headless UI", "@headlessui/react"},
		{"Base UI", "@base-ui"}, {"React Aria", "react-aria"}, {"React Bootstrap", "react-bootstrap"}, {"Fluent UI", "@fluentui/"},
		{"Blueprint", "@blueprintjs/core"}, {"PrimeReact", "primereact"}, {"Semantic UI", "semantic-ui-react"}, {"Carbon", "@carbon/react"},
	} {
		if !slices.Contains(found, library.name) && slices.ContainsFunc(packages, func(p *tools) bool { return p.DeclaresPrefix(library.prefix) }) {
			found = append(found, library.name)
		}
	}
	return strings.Join(found, ", ")
}
