// Package node has what the JavaScript runners share: how they show in a package and its scripts, and where they are installed.
package node

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/internal/workspace/script"
)

// Ecosystem is that of package.json.
var Ecosystem = &runner.Ecosystem{Manifest: "package.json", Stack: "node", TestFiles: TestFiles}

// Spec is how a runner shows in a project.
type Spec struct {
	Program string
	Module  string
	Grammar runner.Grammar // with the flag that names a config as --config, if need be by an alias
	// Starts reports whether a command with these arguments runs tests. Nil means always.
	Starts     func(arguments []string) bool
	ConfigFlag string // names a config; --config if empty
	Wrappable  bool   // other programs start it for a project, and pass their arguments on
	// Config returns the settings that it finds in a folder beyond PROGRAM.config.*, or "". It may be nil.
	Config func(tree *workspace.Tree, dir string, scripted bool) string
	// Implied reports whether a package without a config or a script is tested with it. It may be nil.
	Implied func(manifest *workspace.Manifest) bool
}

// Entry is how the runner shows in scripts.
func (s Spec) Entry() runner.Entry {
	return runner.Entry{Ecosystem: Ecosystem, Program: s.Program, Match: s.match, Grammar: s.Grammar, Locate: s.locate}
}

func (s Spec) match(tree *workspace.Tree, dir string, words []string) script.Match {
	first := filepath.ToSlash(words[0])
	isOwnFile := strings.Contains(first, "/") && !strings.Contains(first, "node_modules/") || !strings.Contains(first, "/") && path.Ext(first) != ""
	switch {
	case !isOwnFile && strings.TrimPrefix(script.ProgramName(first), "_") == s.Program && (s.Starts == nil || s.Starts(words[1:])):
		return script.Match{Length: 1}
	case !s.Wrappable:
	case isOwnFile:
		if s.isStartedBy(tree, tree.First(dir, first, first+".js", first+"/index.js")) {
			return script.Match{Length: 1, Wrapped: true}
		}
	default:
		at := slices.IndexFunc(words, func(word string) bool { return word == "test" || word == "test:unit" || word == "test-unit-js" })
		if (at == 1 || at == 2) && s.isBroughtBy(tree, dir, script.ProgramName(first)) {
			return script.Match{Length: at + 1, Wrapped: true}
		}
	}
	return script.Match{}
}

// isStartedBy reports whether a file of the project names the runner as a module or a program, and reads its own arguments.
func (s Spec) isStartedBy(tree *workspace.Tree, file string) bool {
	text := tree.Text(file)
	return slices.Contains(workspace.ScriptExtensions, path.Ext(file)) && strings.Contains(text, "argv") &&
		slices.ContainsFunc(quotedName().FindAllStringSubmatch(text, -1), func(match []string) bool { return match[1] == s.Program })
}

var quotedName = lazy.Regexp("(?:['\"`]|bin/|npx )([a-z]+)(?:-cli|\\.[cm]?js)?[/ '\"`]")

// isBroughtBy reports whether a program belongs to an installed package that depends on the runner, or on one that does.
func (s Spec) isBroughtBy(tree *workspace.Tree, dir, program string) bool {
	for _, folder := range workspace.Upwards(dir) {
		for _, name := range tree.ManifestIn(folder).Needed() {
			toolkit := tree.Installed(dir, name)
			_, hasOne := toolkit.Fields["bin"].(string)
			if hasOne && path.Base(name) != program || toolkit.Program(program) == "" {
				continue
			}
			peers, _ := toolkit.Fields["peerDependencies"].(map[string]any)
			if toolkit.Dependencies[s.Module] != "" || peers[s.Module] != nil || peers["react-scripts"] != nil && tree.Installed(dir, "react-scripts").Needs(s.Module) {
				return true
			}
		}
	}
	return false
}

func (s Spec) locate(tool *runner.Tool, call script.Call) []string {
	words := slices.Concat(call.Launcher, call.Program)
	if tool.Tree.Upward(tool.Dir, ".pnp.cjs") != "" {
		return append([]string{"yarn", "exec"}, words...)
	}
	at := len(call.Launcher)
	own := words[at : at+1]
	if !strings.ContainsAny(words[at], "./") {
		module := map[bool]string{false: s.Module, true: words[at]}[call.Wrapped]
		if own = Program(tool.Tree, tool.Dir, module, words[at]); own == nil {
			tool.Missing, own = notInstalled(tool, words[at]), []string{"node_modules/.bin/" + words[at]}
		}
	}
	words = slices.Concat(words[:at], own, words[at+1:])
	if at > 0 && !strings.Contains(words[0], "/") {
		if launcher := Program(tool.Tree, tool.Dir, words[0], words[0]); launcher != nil {
			words = slices.Concat(launcher, words[1:])
		}
	}
	return words
}

func notInstalled(tool *runner.Tool, program string) string {
	return fmt.Sprintf("%s is not installed; run `%s install` in %s", program, tool.Tree.PackageManager(tool.Dir), runner.FolderName(tool.Dir))
}

// Program returns the arguments that start an installed package's program from a folder, or nil. npx would download one.
func Program(tree *workspace.Tree, dir, module, program string) []string {
	from := &runner.Tool{Tree: tree, Dir: dir}
	if file := tree.Installed(dir, module).Program(program); runtime.GOOS == "windows" && file != "" {
		return []string{"node", from.Local(file)} // the .cmd shim would hand our arguments to cmd.exe
	}
	if bin := tree.Upward(dir, "node_modules/.bin/"+program); bin != "" {
		return []string{from.Local(bin)}
	}
	if tree.Upward(dir, ".pnp.cjs") != "" {
		return []string{"yarn", "exec", program}
	}
	return nil
}

// Detect returns the tools that scripts start, and then those that only a config or a dependency tells of.
func (s Spec) Detect(adapter runner.Adapter, plan *runner.Planner) []*runner.Tool {
	tools := plan.Called(adapter)
	for _, tool := range tools {
		named := path.Join(tool.Dir, tool.Flags.Value("--config"))
		if !plan.Tree.IsFile(named) {
			tool.Config = cmp.Or(s.mainConfig(plan.Tree, tool.Dir, true), tool.Config)
			continue
		}
		if tool.Config = named; named != plan.Tree.MainConfig(tool.Dir, s.Program) {
			tool.Tier = cmp.Or(runner.TierOfLabel(path.Base(named)), tool.ScriptTier())
		}
	}
	for _, dir := range runner.Distinct(plan.Tree.Named("package.json", s.Program+".config.*"), path.Dir) {
		if !plan.IsExample(dir) {
			tools = append(tools, s.bare(adapter, plan, dir, tools)...)
		}
	}
	for _, tool := range tools {
		tool.PackageManager, tool.Version = plan.Tree.PackageManager(tool.Dir), s.version(tool)
	}
	return tools
}

func (s Spec) version(tool *runner.Tool) string {
	return cmp.Or(tool.Tree.Installed(tool.Dir, s.Module).Version, tool.Tree.Locked(tool.Dir, s.Module))
}

func (s Spec) mainConfig(tree *workspace.Tree, dir string, scripted bool) string {
	if config := tree.MainConfig(dir, s.Program); config != "" || s.Config == nil {
		return config
	}
	return s.Config(tree, dir, scripted)
}

// bare returns one tool for each config that names a tier and that no script names, and last the default one.
func (s Spec) bare(adapter runner.Adapter, plan *runner.Planner, dir string, known []*runner.Tool) (tools []*runner.Tool) {
	add := func(config string, tier runner.Tier) *runner.Tool {
		tool := plan.NewTool(adapter, dir, config, Ecosystem.Stack)
		tool.Tier, tool.Program = tier, s.locate(tool, script.Call{Program: []string{s.Program}})
		if adapter.Traits("").Browser {
			tool.Rank = runner.OfBrowser - runner.Depth(dir)
		} else if GathersProjects(tool) {
			tool.Rank = runner.Gathering + runner.Depth(dir)
		}
		tools = append(tools, tool)
		return tool
	}
	for _, config := range plan.Tree.Configs(dir, s.Program) {
		tier := runner.TierOfLabel(path.Base(config))
		isKnown := slices.ContainsFunc(known, func(tool *runner.Tool) bool {
			return tool.Config == config || tool.Dir == dir && tool.ScriptTier() == tier
		})
		switch {
		case tier == "" || isKnown || adapter.Traits("").Browser || plan.Mentioned(dir, path.Base(config)):
		case slices.ContainsFunc(known, func(tool *runner.Tool) bool { return tool.Dir == dir && tool.IsSetUp() }):
			plan.Notice(config, "its tests were left out, since the scripts set things up for %s and none names this config; add a test:%s script", s.Program, tier)
		default:
			tool := add(config, tier)
			tool.Flags = s.Grammar.Parse([]string{cmp.Or(s.ConfigFlag, "--config") + "=" + tool.Local(config)})
		}
	}
	config := s.mainConfig(plan.Tree, dir, false)
	hasUnitConfig := slices.ContainsFunc(tools, func(tool *runner.Tool) bool { return tool.Tier == runner.Unit })
	isImplied := s.Implied != nil && s.Implied(plan.Tree.ManifestIn(dir)) && !hasUnitConfig && !plan.HasTestScript(dir)
	if !plan.Scripted(adapter, dir) && (config != "" || isImplied) {
		add(cmp.Or(config, path.Join(dir, "package.json")), "")
	}
	return tools
}

var projectsKey = lazy.Regexp(`\b(projects|workspace)["']?\s*[:,]`)

// GathersProjects reports whether a tool's config is made of projects.
func GathersProjects(tool *runner.Tool) bool {
	return projectsKey().MatchString(tool.Tree.Text(tool.Config)) || len(tool.Tree.In(tool.Dir, string(tool.Runner)+".workspace.*")) > 0
}
