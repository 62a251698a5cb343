package settings

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/lang"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/internal/workspace"
)

// The runners whose configuration is read.
const (
	Vitest     = "vitest"
	Jest       = "jest"
	Playwright = "playwright"
	Cypress    = "cypress"
)

// Suite is a runner's configuration, or one project in it. Paths are from the root.
type Suite struct {
	Runner  string
	File    string
	Folder  string
	Setup   []string
	Aliases []modules.Alias
	Options map[string]any // as written, over those that a project inherits

	include, exclude patterns
}

// Lists reports whether the suite's own patterns name a file as a test.
func (s *Suite) Lists(file string) bool { return s.include.match(file) && !s.exclude.match(file) }

// MayRun reports whether a test file can belong to the suite.
func (s *Suite) MayRun(file string) bool {
	inside := s.Folder == "." || strings.HasPrefix(file, s.Folder+"/")
	return s.Lists(file) || s.include.empty() && inside && !s.exclude.match(file)
}

type aroundKey string

// Around returns the suites that are configured in a folder and above it, nearest first.
func Around(files *workspace.View, parse lang.Parser, folder string) []*Suite {
	return workspace.Share(files, aroundKey(folder), func(files *workspace.View) []*Suite {
		own := suitesIn(&modules.Loader{Files: files, Parse: parse}, folder)
		if folder == path.Dir(folder) {
			return own
		}
		return append(own, Around(files, parse, path.Dir(folder))...)
	})
}

// RunnerOf returns the runner that a file of this name configures, or "".
func RunnerOf(name string) string {
	switch tool := workspace.ConfiguredTool(name); tool {
	case Vitest, Jest, Playwright, Cypress:
		return tool
	case "vite":
		return Vitest
	}
	return ""
}

func suitesIn(loader *modules.Loader, folder string) []*Suite {
	var suites []*Suite
	read := func(file string) any { return readWithout(loader, file, "plugins") } // a workspace's own can be much of its source
	add := func(runner, file string, config any) {
		suites = append(suites, readSuites(loader.Files, Suite{Runner: runner, File: file, Folder: folder}, config)...)
	}
	for _, entry := range slices.Backward(loader.Files.List(folder)) { // vitest.config wins over vite.config
		if runner := RunnerOf(entry.Name); runner != "" && !entry.Folder {
			add(runner, path.Join(folder, entry.Name), read(path.Join(folder, entry.Name)))
		}
	}
	if manifest := loader.Files.ManifestIn(folder); manifest.Fault == nil {
		add(Jest, path.Join(folder, "package.json"), manifest.Fields["jest"])
		named := configsInScripts(manifest)
		for _, file := range slices.Sorted(maps.Keys(named)) {
			if !slices.ContainsFunc(suites, func(suite *Suite) bool { return suite.File == file }) {
				add(named[file], file, read(file))
			}
		}
	}
	return suites
}

// configsInScripts returns the runner of each file that a package's scripts name with --config.
func configsInScripts(manifest *workspace.Manifest) map[string]string {
	named := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(manifest.Scripts)) {
		for _, runner := range []string{Vitest, Jest, Playwright, Cypress} {
			for _, file := range manifest.ScriptConfigs(name, runner) {
				named[file] = runner
			}
		}
	}
	return named
}

// readSuites returns a configuration's projects, and then the configuration itself.
func readSuites(files *workspace.View, base Suite, config any) []*Suite {
	var suites []*Suite
	if workspace, ok := config.([]any); ok {
		for _, project := range workspace {
			suites = append(suites, readSuites(files, base, project)...)
		}
		return suites
	}
	object, ok := config.(map[string]any)
	if !ok {
		return nil
	}
	suite := base
	projects := object["projects"]
	switch suite.Runner {
	case Vitest:
		test, _ := object["test"].(map[string]any)
		if projects = test["projects"]; projects == nil {
			projects = test["workspace"]
		}
		suite.readVitest(files, object, test)
	case Jest:
		if object["rootDir"] != nil && base.Options == nil {
			suite.Folder = path.Dir(suite.File) // not that of the script that names the file
		}
		suite.readJest(files, object)
	case Playwright:
		suite.readPlaywright(object)
	case Cypress:
		return readCypress(files, base, object)
	}
	return append(readSuites(files, suite, projects), &suite)
}

func (s *Suite) inherit(options map[string]any) {
	s.Options = maps.Clone(s.Options)
	if s.Options == nil {
		s.Options = map[string]any{}
	}
	maps.Copy(s.Options, options)
}

// pathOf makes a path of the configuration relative to the root.
func (s *Suite) pathOf(written string) string {
	if rest, ok := strings.CutPrefix(written, RootMark); ok {
		return path.Clean(rest)
	}
	return path.Join(s.Folder, strings.TrimPrefix(written, "<rootDir>"))
}

func (s *Suite) moveTo(folders ...any) {
	for _, folder := range workspace.Strings(folders) {
		s.Folder = s.pathOf(folder)
	}
}

func (s *Suite) addSetup(files *workspace.View, lists ...any) {
	s.Setup = slices.Clone(s.Setup)
	for _, written := range workspace.Strings(lists) {
		if file := cmp.Or(modules.Probe(files, s.pathOf(written)), modules.Resolve(files, s.Folder, written, s.Aliases)); file != "" {
			s.Setup = append(s.Setup, file)
		}
	}
}

func (s *Suite) addAlias(pattern string, targets any) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return // it needs what RE2 lacks, so imports that it maps stay unresolved
	}
	for _, target := range workspace.Strings(targets) {
		s.Aliases = append(slices.Clip(s.Aliases), modules.Alias{Pattern: compiled, Target: s.pathOf(target)})
	}
}

func (s *Suite) readVitest(files *workspace.View, config, test map[string]any) {
	s.inherit(test)
	s.moveTo(config["root"], test["root"])
	resolve, _ := config["resolve"].(map[string]any)
	for _, aliases := range []any{test["alias"], resolve["alias"]} {
		byName, _ := aliases.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			s.addViteAlias(name, byName[name])
		}
		list, _ := aliases.([]any)
		for _, item := range list {
			s.addViteAlias(member(item, "find"), member(item, "replacement"))
		}
	}
	s.addSetup(files, test["setupFiles"])
	s.include.set(s, test["include"], false)
	s.exclude.set(s, test["exclude"], false)
}

func (s *Suite) addViteAlias(find, replacement any) {
	target, ok := replacement.(string)
	if name, isName := find.(string); ok && isName {
		s.addAlias("^"+regexp.QuoteMeta(strings.TrimSuffix(name, "/"))+"(/.*)?$", target+"/$1")
	} else if pattern, isPattern := find.(Regexp); ok && isPattern {
		s.addAlias("(?:"+string(pattern)+")(?P<rest>.*)", target+"/${rest}")
	}
}

func (s *Suite) readJest(files *workspace.View, config map[string]any) {
	s.inherit(config)
	s.moveTo(config["rootDir"])
	mapper, _ := config["moduleNameMapper"].(map[string]any)
	for _, pattern := range slices.Sorted(maps.Keys(mapper)) {
		s.addAlias(pattern, mapper[pattern])
	}
	for _, folder := range workspace.Strings([]any{config["modulePaths"], config["moduleDirectories"]}) {
		s.addAlias("^(.+)$", folder+"/$1")
	}
	s.addSetup(files, config["setupFiles"], config["setupFilesAfterEnv"])
	s.include.set(s, config["testMatch"], false)
	if config["testRegex"] != nil {
		s.include.set(s, config["testRegex"], true)
	}
	s.exclude.set(s, config["testPathIgnorePatterns"], true)
}

func (s *Suite) readPlaywright(config map[string]any) {
	s.inherit(config)
	if folder, ok := config["testDir"].(string); ok {
		s.Folder = path.Dir(s.File)
		s.moveTo(folder)
	}
	s.include.set(s, config["testMatch"], false)
	s.exclude.set(s, config["testIgnore"], false)
}

func readCypress(files *workspace.View, base Suite, config map[string]any) []*Suite {
	var suites []*Suite
	for _, kind := range []struct{ name, specs string }{
		{"e2e", "cypress/{e2e,integration}/**/*.{cy,spec}.*"},
		{"component", "**/*.cy.*"},
	} {
		suite := base
		own, _ := config[kind.name].(map[string]any)
		suite.inherit(config)
		suite.inherit(own)
		suite.include.set(&suite, kind.specs, false)
		suite.include.set(&suite, own["specPattern"], false)
		suite.exclude.set(&suite, own["excludeSpecPattern"], false)
		if support := suite.Options["supportFile"]; support != nil {
			suite.addSetup(files, support)
		} else {
			suite.addSetup(files, "./cypress/support/"+kind.name, "./cypress/support/index")
		}
		suites = append(suites, &suite)
	}
	return suites
}
