package runner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
)

// Manifest is what is needed of a package.json.
type Manifest struct {
	Version         string
	PackageManager  string
	Scripts         map[string]string
	Dependencies    map[string]string
	DevDependencies map[string]string
	Jest            json.RawMessage
	Bin             json.RawMessage
}

// Manifest reads a package.json; one that cannot be read is empty.
func (t *Tree) Manifest(file string) Manifest {
	var manifest Manifest
	_ = json.Unmarshal([]byte(t.Text(file)), &manifest) // fields of the wrong type are passed over
	return manifest
}

func (m Manifest) needs(name string) bool { return m.Dependencies[name]+m.DevDependencies[name] != "" }

// nodeRunner is how a runner shows in a project.
type nodeRunner struct {
	name    Name
	module  string
	configs []string // patterns of base names; the first is what it finds by itself
	flag    string   // names a config
	driver  driver
}

func nodeRunners() []nodeRunner {
	return []nodeRunner{
		{Playwright, "@playwright/test", []string{"playwright.config.*[jt]s"}, "--config", playwright{}},
		{Cypress, "cypress", []string{"cypress.config.*[jt]s"}, "--config-file", cypress{}},
		{Vitest, "vitest", []string{"vitest.config.*[jt]s", "vitest.*.config.*[jt]s", "vitest.config.*.*[jt]s"}, "--config", vitest{}},
		{Jest, "jest", []string{"jest.config.*[jt]s", "jest.*.config.*[jt]s", "jest.config.*.*[jt]s"}, "--config", jest{}},
	}
}

func detectNode(tree *Tree) []*Tool {
	var tools []*Tool
	for _, runner := range nodeRunners() {
		for _, folder := range distinct(tree.Named("package.json", runner.configs[0]), path.Dir) {
			tools = append(tools, runner.detect(tree, folder)...)
		}
	}
	// The first tool to list a file runs it: an e2e runner, whose files the others' default
	// patterns match too; then a config that gathers projects; then the nearest config.
	order := map[*Tool]int{}
	for _, tool := range tools {
		switch depth := strings.Count(path.Join("root", tool.Dir), "/"); {
		case tool.Runner == Playwright || tool.Runner == Cypress:
			order[tool] = -2000 - depth
		case gathersProjects(tree, tool):
			order[tool] = -1000 + depth
		default:
			order[tool] = -depth
		}
	}
	slices.SortStableFunc(tools, func(a, b *Tool) int { return order[a] - order[b] })
	return tools
}

var projectsKey = pattern(`\b(projects|workspace)["']?\s*[:,]`)

func gathersProjects(tree *Tree, tool *Tool) bool {
	return projectsKey().MatchString(tree.Text(tool.Config)) || tool.Runner == Vitest && len(tree.In(tool.Dir, "vitest.workspace.*")) > 0
}

// detect returns one tool for each config that names a tier, and last the default one.
func (r nodeRunner) detect(tree *Tree, folder string) []*Tool {
	manifestFile := path.Join(folder, "package.json")
	manifest := tree.Manifest(manifestFile)
	main := &Tool{Runner: r.name, Root: tree.Root, Dir: folder, Stack: "node", driver: r.driver}
	var others []*Tool
	addConfig := func(config string, tier Tier, from script) {
		if tier != "" && tree.Exists(config) && !slices.ContainsFunc(others, func(t *Tool) bool { return t.Config == config }) {
			tool := *main
			tool.Config, tool.tier, tool.env, tool.flags = config, tier, from.env, []string{r.flag + "=" + main.local(config)}
			others = append(others, &tool)
		}
	}
	scripts := scriptsOf(manifest, r.name)
	var plain *script
	for _, script := range scripts {
		tier := cmp.Or(tierOfLabel(path.Base(script.config)), tierOfLabel(script.name))
		if script.config != "" && tier != "" && !r.isDefault(script.config) {
			addConfig(path.Join(folder, script.config), tier, script)
		} else if plain == nil {
			plain = &script
		}
	}
	for _, config := range tree.In(folder, r.configs[1:]...) {
		addConfig(config, tierOfLabel(path.Base(config)), script{})
	}
	r.configure(tree, main, manifest, plain)
	hasUnitConfig := slices.ContainsFunc(others, func(t *Tool) bool { return t.tier == Unit })
	implied := plain != nil || r.implied(manifest)
	if main.Config != "" || implied && !hasUnitConfig {
		main.Config = cmp.Or(main.Config, manifestFile)
		others = append(others, main)
	}
	for _, tool := range others {
		r.install(tree, tool, plain != nil && plain.wrapper)
	}
	return others
}

// implied reports whether a dependency alone means that the package is tested with the runner.
func (r nodeRunner) implied(manifest Manifest) bool {
	return r.name == Vitest && manifest.needs("vitest") && len(scriptsOf(manifest, Jest)) == 0 && manifest.Jest == nil ||
		r.name == Jest && manifest.needs("jest") && !manifest.needs("vitest")
}

func (r nodeRunner) isDefault(config string) bool {
	return path.Dir(config) == "." && nameFits(config, r.configs[0]) && strings.Count(path.Base(config), ".") == 2
}

func (r nodeRunner) configure(tree *Tree, tool *Tool, manifest Manifest, from *script) {
	for _, config := range tree.In(tool.Dir, r.configs[0], string(r.name)+".config.json") {
		if strings.Count(path.Base(config), ".") == 2 {
			tool.Config = config
		}
	}
	if tool.Config == "" && r.name == Jest && manifest.Jest != nil {
		tool.Config = path.Join(tool.Dir, "package.json")
	}
	if tool.Config == "" && r.name == Vitest && (from != nil || manifest.needs("vitest")) {
		tool.Config = cmp.Or(append(tree.In(tool.Dir, "vite.config.*[jt]s", "vitest.workspace.*"), "")...)
	}
	if from == nil {
		return
	}
	tool.env, tool.flags = from.env, from.flags
	if from.config != "" {
		tool.Config = path.Join(tool.Dir, from.config)
		tool.flags = append(tool.flags, r.flag+"="+from.config)
	}
}

// install finds the project's own copy of the runner. npx would download one.
func (r nodeRunner) install(tree *Tree, tool *Tool, reactScripts bool) {
	tool.PackageManager = tree.PackageManager(tool.Dir)
	tool.Version = tree.installed(tool.Dir, r.module).Version
	program, module := string(r.name), r.module
	if reactScripts {
		program, module = "react-scripts", "react-scripts"
	}
	if tool.program = tree.NodeProgram(tool.Dir, module, program); tool.program == nil {
		tool.Missing = fmt.Sprintf("%s is not installed; run `%s install` in %s", program, tool.PackageManager, folderName(tool.Dir))
		tool.program = []string{"node_modules/.bin/" + program}
	}
	if reactScripts {
		tool.program, tool.env = append(tool.program, "test"), append(tool.env, "CI=true")
	}
}

func folderName(folder string) string {
	if folder == "." {
		return "the project's root"
	}
	return folder
}

func (t *Tree) installed(folder, module string) Manifest {
	return t.Manifest(t.Upward(folder, "node_modules/"+module+"/package.json"))
}

// NodeProgram returns the arguments that start an installed package's program from a folder, or nil.
func (t *Tree) NodeProgram(folder, module, program string) []string {
	from := &Tool{Root: t.Root, Dir: folder}
	if runtime.GOOS == "windows" {
		// The .cmd shim would hand our arguments to cmd.exe.
		manifest := t.Upward(folder, "node_modules/"+module+"/package.json")
		var only string
		var several map[string]string
		if bin := t.Manifest(manifest).Bin; json.Unmarshal(bin, &only) == nil || json.Unmarshal(bin, &several) == nil {
			return []string{"node", from.local(path.Join(path.Dir(manifest), cmp.Or(only, several[program])))}
		}
	} else if bin := t.Upward(folder, "node_modules/.bin/"+program); bin != "" {
		return []string{from.local(bin)}
	}
	if t.Upward(folder, ".pnp.cjs") != "" {
		return []string{"yarn", "exec", program}
	}
	return nil
}

// PackageManager names what installs a folder's npm packages.
func (t *Tree) PackageManager(folder string) string {
	switch path.Base(t.Upward(folder, "pnpm-lock.yaml", "yarn.lock", "package-lock.json", "bun.lock")) {
	case "pnpm-lock.yaml":
		return "pnpm"
	case "yarn.lock":
		return "yarn"
	case "bun.lock":
		return "bun"
	case "package-lock.json":
		return "npm"
	}
	name, _, _ := strings.Cut(t.Manifest(t.Upward(folder, "package.json")).PackageManager, "@")
	return cmp.Or(name, "npm")
}

func (t *Tool) atLeast(version string) bool { return semver.Compare("v"+t.Version, "v"+version) >= 0 }
