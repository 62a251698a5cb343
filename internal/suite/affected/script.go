package affected

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/internal/lang/js/settings"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/treesitter"
)

// scripts is what the graph knows of JavaScript and TypeScript.
type scripts struct {
	read    bool
	suites  []*settings.Suite // around any test
	aliases []modules.Alias   // of all of them, since a file may be loaded under each
	configs map[string]bool
}

var (
	commentLine = lazy.Regexp(`(?m)^\s*(?://.*|(?:/\*|\* )(?:[^*\n]|\*+[^*/\n])*)$`)
	imported    = lazy.Regexp("(?:^|[^\\w.$'\"`])(?:from\\s*|import\\s*|(?:import|require)\\s*\\(\\s*)[\"'`]([^\"'`\\s]+)[\"'`]")
	unmocked    = lazy.Regexp("(?:require|import)(?:Actual|Mock)(?:<[^\\n]*?>)?\\(\\s*[\"'`]([^\"'`\\s]+)[\"'`]")
	passed      = lazy.Regexp("[(=]\\s*[\"'`]([\\w@#~$.][^\"'`\\s]*)[\"'`]") // to vi.mock, require.resolve and their like
	relative    = lazy.Regexp("[\"'`](\\.\\.?(?:/[^\"'`\\n]*)?)[\"'`]")
	loads       = lazy.Regexp(`\b(?:import|require|require\.resolve|(?:require|import)(?:Actual|Mock))\s*(?:<[^\n]*?>)?\(`)
	loadsByName = lazy.Regexp("^\\s*(?:'[^'\\n]*'|\"[^\"\\n]*\"|`[^`$\\n]*`)\\s*[,)]")
	findsFiles  = lazy.Regexp(`\b(?:__dirname|__filename|import\.meta\.(?:url|dirname|filename|glob\w*|resolve)|require\.context|process\.cwd|(?:readdir|opendir|glob|globby)(?:Sync)?\s*\()`)
	startsOther = lazy.Regexp(`\b(?:child_process|worker_threads|execa|tinyexec|cross-spawn|shelljs|new Worker|(?:localhost|127\.0\.0\.1):\d)`)
	topHook     = lazy.Regexp(`(?m)^(?:before|after|setup|teardown|suiteSetup)\w*\(|^global(?:This)?\.`)
	autoImports = lazy.Regexp(`(?i)auto-?import|unplugin-vue-components|nuxt|vitest-pool-workers`)
)

// builtins are those of Node's modules that need no "node:".
const builtins = " assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain events fs http http2 https " +
	"inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder timers tls tty url util v8 vm worker_threads zlib "

func isSettings(file string) bool {
	name := path.Base(file)
	return workspace.ConfiguredTool(file) != "" && !strings.HasPrefix(name, "config.") || name[0] == '.' || strings.Contains(name, ".conf.")
}

// isData reports whether a file surely loads no code.
func isData(file string) bool {
	return slices.Contains([]string{".css", ".scss", ".less", ".svg", ".png", ".jpg", ".json", ".txt", ".md", ".yml", ".yaml", ".snap"}, path.Ext(file))
}

func snapshotOwner(file string) string {
	if name, isSnapshot := strings.CutSuffix(path.Base(file), ".snap"); isSnapshot && path.Base(path.Dir(file)) == "__snapshots__" {
		return path.Join(path.Dir(path.Dir(file)), name)
	}
	return ""
}

func (g *graph) readSuites() *scripts {
	s := &g.scripts
	if s.read {
		return s
	}
	s.read, s.configs = true, map[string]bool{}
	for test := range g.tests {
		if languageOf(test) != script {
			continue
		}
		for _, suite := range settings.Around(g.view, treesitter.Parse, path.Dir(test)) {
			if !slices.Contains(s.suites, suite) {
				s.suites, s.aliases, s.configs[suite.File] = append(s.suites, suite), append(s.aliases, suite.Aliases...), true
			}
		}
	}
	return s
}

// scriptSetup returns the configs of a job and of its projects, their setup files, and the mocks that need no import.
func (g *graph) scriptSetup(job *runner.Job) (files []string) {
	s := g.readSuites()
	configs := []string{job.Config}
	for _, suite := range s.suites {
		if suite.Runner == string(job.Runner) && slices.ContainsFunc(job.Files, func(file string) bool { return workspace.Within(file, path.Dir(suite.File)) }) {
			files, configs = append(files, suite.Setup...), append(configs, suite.File)
		}
	}
	for _, folder := range workspace.Upwards(job.Dir) {
		configs = append(configs, g.tree.In(folder, "babel.config.*", ".babelrc*", "postcss.config.*", ".mocharc*")...)
	}
	for _, config := range configs {
		if s.configs[config] = true; languageOf(config) == script {
			files = append(files, config)
		} else if path.Base(config) != "package.json" {
			files = append(files, g.namedIn(g.tree.Text(config), path.Dir(config))...)
		}
	}
	if job.Traits().Isolation == runner.PerRun { // a hook at the top of one file then holds for all
		files = append(files, runner.Those(job.AllFiles(), func(file string) bool { return topHook().MatchString(g.tree.Text(file)) })...)
	}
	return append(files, runner.Those(g.tree.Under(job.Dir), func(file string) bool { return inFolder(file, "__mocks__") })...)
}

func (g *graph) scriptUses(file, text string) (used []string) {
	text, folder := commentLine().ReplaceAllString(text, ""), path.Dir(file)
	if g.readSuites().configs[file] || isSettings(file) && g.view.IsFile(path.Join(folder, "package.json")) {
		used = g.namedIn(text, folder)
		if autoImports().MatchString(text) {
			g.doubt(file, "adds imports that the source does not show")
		}
	} else if found := findsFiles().FindString(text); found != "" {
		g.doubt(file, fmt.Sprintf("finds files as it runs (%s)", strings.TrimRight(found, " (")))
	} else if found := startsOther().FindString(text); found != "" {
		g.doubt(file, fmt.Sprintf("may start or call other code (%s)", found))
	}
	for _, call := range loads().FindAllStringIndex(text, -1) {
		if !loadsByName().MatchString(text[call[1]:min(len(text), call[1]+1000)]) {
			g.doubt(file, "imports a computed name")
		}
	}
	for _, match := range slices.Concat(imported().FindAllStringSubmatch(text, -1), unmocked().FindAllStringSubmatch(text, -1)) {
		found := g.resolve(folder, match[1])
		if used = append(used, found...); found == nil && !g.isElsewhere(folder, match[1]) {
			g.doubt(file, fmt.Sprintf("imports %q from nowhere that is known", match[1]))
		}
	}
	for _, match := range slices.Concat(relative().FindAllStringSubmatch(text, -1), passed().FindAllStringSubmatch(text, -1)) {
		if strings.Contains(match[1], "/") && strings.Trim(match[1], "./") != "" && !g.scripts.configs[file] {
			used = append(used, g.resolve(folder, match[1])...)
		}
	}
	if snapshot := path.Join(folder, "__snapshots__", path.Base(file)+".snap"); g.changed[snapshot] {
		used = append(used, snapshot)
	}
	return used
}

// resolve returns every file of the project that a specifier may name.
func (g *graph) resolve(folder, specifier string) (found []string) {
	specifier, _, _ = strings.Cut(specifier, "?")
	if specifier == "" {
		return nil
	}
	add := func(file string) {
		if file != "" {
			found = append(append(found, file), g.spellings(file)...)
		}
	}
	for _, alias := range g.scripts.aliases {
		if match := alias.Pattern.FindStringSubmatchIndex(specifier); match != nil {
			target := path.Clean(string(alias.Pattern.ExpandString(nil, alias.Target, specifier, match)))
			add(modules.Probe(g.view, target))
			found = append(found, g.spellings(target)...)
		}
	}
	file := modules.Resolve(g.view, folder, specifier, nil)
	add(file)
	target := path.Join(folder, specifier)
	switch isRelative := specifier[0] == '.'; {
	case isRelative && g.view.IsFile(target):
		add(target)
	case isRelative && g.view.IsFile(path.Join(target, "package.json")):
		found = append(found, g.wholePackage(target))
	case isRelative:
		found = append(found, g.spellings(target)...)
	case file != "":
		home := g.view.Manifest(g.view.Upward(path.Dir(file), "package.json"))
		if specifier[0] == '#' || packageOf(specifier) == home.Name {
			found = append(found, g.wholePackage(home.Folder))
		}
	}
	return found
}

// wholePackage stands for what a package exports, which depends on conditions and on its build.
func (g *graph) wholePackage(folder string) string {
	return g.group("npm "+folder, func() []string {
		manifest := path.Join(folder, "package.json")
		return runner.Those(g.tree.Under(folder), func(file string) bool {
			return languageOf(file) == script && !g.tests[file] && !isSettings(file) && !workspace.IsSample(file) && g.view.Upward(path.Dir(file), "package.json") == manifest
		})
	})
}

func packageOf(specifier string) string {
	name, rest, _ := strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		rest, _, _ = strings.Cut(rest, "/")
		return name + "/" + rest
	}
	return name
}

// isElsewhere reports whether an import that names no source of the project surely needs none.
func (g *graph) isElsewhere(folder, specifier string) bool {
	name := packageOf(specifier)
	if strings.HasPrefix(specifier, "node:") || strings.Contains(builtins, " "+name+" ") {
		return true
	}
	if isData(specifier) {
		return true // a change to one of these runs every test
	}
	versions, isDeclared := g.view.Dependency(folder, name)
	isLinked := slices.ContainsFunc([]string{"file:", "link:", "workspace:", "portal:", "."}, func(prefix string) bool { return strings.HasPrefix(versions, prefix) })
	isMember := slices.ContainsFunc(workspace.Upwards(folder), func(at string) bool { return g.view.Members(at)[name] != nil || g.view.ManifestIn(at).Name == name })
	return specifier[0] != '.' && !isLinked && !isMember && (isDeclared || g.view.Installed(folder, name).Fault == nil)
}
