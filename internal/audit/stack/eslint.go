package stack

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/testvet/testvet/internal/analysis/syntax"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/treesitter"
)

// Plugin is what a package's lint configuration says of an ESLint plugin.
type Plugin struct {
	Config    string   // ESLint's nearest configuration file, if any
	Legacy    bool     // it is not a flat one
	EnabledIn string   // the file that turns on a preset or rule of it, if any
	Installed bool     // for the package, or for the shared configuration that enables it
	Unread    []string // files and shared configurations that could enable it too
}

// Resolver finds the repository's file that a module specifier names.
type Resolver func(from, specifier string) (file string, ok bool)

// LintPlugin looks for a plugin, named without "eslint-plugin-", in flat and legacy ESLint
// configuration and in oxlint's, which loads the same plugins.
func (s *Stack) LintPlugin(p *workspace.Package, name string, resolve Resolver) Plugin {
	search := pluginSearch{stack: s, name: name, resolve: resolve, seen: map[string]bool{}}
	for at := p; at != nil; at = at.Parent {
		flat := s.tree.Starting(path.Join(at.Folder, "eslint.config."))
		configs := slices.Concat(flat, s.tree.Starting(path.Join(at.Folder, ".eslintrc")))
		if at.Fields["eslintConfig"] != nil {
			configs = append(configs, at.File)
		}
		if search.Config == "" && len(configs) > 0 {
			search.Config, search.Legacy = configs[0], len(flat) == 0
		}
		configs = slices.Concat(configs, s.tree.Starting(path.Join(at.Folder, ".oxlintrc")), s.tree.Starting(path.Join(at.Folder, "oxlint.config.")))
		if at.Declares("vite-plus") != "" { // it takes oxlint's settings from there
			configs = append(configs, s.tree.Starting(path.Join(at.Folder, "vite.config."))...)
		}
		for _, config := range configs {
			search.file(config)
		}
		if len(flat) > 0 || search.isRoot {
			break // only legacy files cascade
		}
	}
	owner, _ := p.Sees("eslint-plugin-" + name)
	if owner == nil && search.EnabledIn != "" {
		owner, _ = s.Packages.At(path.Dir(search.EnabledIn)).Sees("eslint-plugin-" + name)
	}
	if owner == nil && len(search.Unread) > 0 && s.lockLacks(p, "eslint-plugin-"+name) {
		search.Unread = nil // no configuration can enable what is not installed
	}
	search.Installed = search.Installed || owner != nil
	return search.Plugin
}

// lockLacks reports whether a package has a lock file in text, and that never mentions a dependency.
func (s *Stack) lockLacks(p *workspace.Package, name string) bool {
	lock := s.Files.Text(s.Files.LockFile(p.Folder))
	return lock != "" && !strings.Contains(lock, name)
}

type pluginSearch struct {
	Plugin
	stack   *Stack
	name    string
	resolve Resolver
	seen    map[string]bool
	isRoot  bool
}

func (s *pluginSearch) file(file string) {
	if s.seen[file] || s.EnabledIn != "" {
		return
	}
	s.seen[file] = true
	tree := s.parse(file)
	if tree == nil {
		s.Unread = append(s.Unread, file)
		return
	}
	module, bindings := "eslint-plugin-"+s.name, map[string]bool{}
	for node := range tree.Root().Descendants() {
		switch text := unquoted(node); {
		case node.Kind() == "member_expression" && node.Field("property").Text() == "configs":
			object := node.Field("object").Text()
			if bindings[strings.TrimSuffix(object, ".default")] || strings.Contains(object, module) {
				s.EnabledIn = file
			}
		case node.Kind() == "pair" && unquoted(node.Field("key")) == "root":
			s.isRoot = node.Field("value").Text() == "true"
		case node.Kind() != "string":
		case text == module:
			collectBindings(node, bindings)
		default:
			s.literal(file, node, text)
		}
	}
}

func (s *pluginSearch) literal(file string, node syntax.Node, text string) {
	switch {
	case strings.HasPrefix(text, "plugin:"+s.name+"/"):
		s.EnabledIn = file
	case strings.HasPrefix(text, s.name+"/") && node.FieldName() == "key":
		if turnsOn(node.Parent().Field("value")) {
			s.EnabledIn = file
		}
	case text == "react-app/jest" && s.name == "testing-library": // Create React App's preset brings the plugin
		s.EnabledIn, s.Installed = file, true
	case strings.HasPrefix(path.Base(file), "eslint.config.") && isExtended(node) && node.Parent().Kind() == "array":
		if strings.HasPrefix(text, s.name+"/") { // a flat file extends only its plugins' presets by name
			s.EnabledIn = file
		}
	case path.Base(text) == "package.json":
	case isImported(node) || isExtended(node):
		if shared, ok := s.sharedConfig(file, text); ok {
			s.file(shared)
		} else if !isKnownConfig(text) && (namesConfig(text) || isExtended(node) && !strings.Contains(text, ":")) {
			s.Unread = append(s.Unread, text)
		}
	}
}

func (s *pluginSearch) sharedConfig(from, name string) (string, bool) {
	if beside := path.Join(path.Dir(from), name); strings.HasPrefix(name, ".") && s.stack.Files.IsFile(beside) {
		return beside, true
	}
	for _, specifier := range []string{name, "eslint-config-" + name, name + "/eslint-config"} {
		if file, ok := s.resolve(from, specifier); ok {
			return file, true
		}
	}
	return "", false
}

// namesConfig reports whether an import is named as shared settings are, such as @acme/config/eslint.
func namesConfig(specifier string) bool {
	parts := strings.Split(specifier, "/")
	return strings.Contains(specifier, "eslint-config") || slices.Contains(parts[1:], "eslint") ||
		strings.HasPrefix(specifier, "@") && len(parts) > 1 && parts[1] == "config"
}

// isKnownConfig reports whether a public configuration is known to leave test plugins alone.
func isKnownConfig(name string) bool {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "eslint-config-"), "/")
	return slices.Contains([]string{"prettier", "next", "airbnb", "airbnb-base", "airbnb-typescript", "standard", "turbo", "react-app"}, name)
}

// parse reads data files as JavaScript too, so that one search serves all.
func (s *pluginSearch) parse(file string) *syntax.Tree {
	text, ok := s.stack.read(file)
	if !ok {
		return nil
	}
	as := file
	switch extension := path.Ext(file); {
	case path.Base(file) == "package.json":
		section, _ := json.Marshal(s.stack.Files.Manifest(file).Fields["eslintConfig"]) // it was decoded from JSON
		as, text = "data.js", "("+string(section)+")"
	case strings.HasSuffix(extension, "js") || strings.HasSuffix(extension, "ts"):
	case strings.HasPrefix(extension, ".json") || strings.IndexAny(strings.TrimSpace(text), "{/") == 0:
		as, text = "data.js", "("+text+"\n)"
	default:
		var data any
		err := yaml.Unmarshal([]byte(text), &data)
		converted, _ := json.Marshal(data)
		if as, text = "data.js", "("+string(converted)+")"; err != nil {
			text = "("
		}
	}
	tree, err := treesitter.Parse(as, text)
	if err != nil || len(tree.Errors) > 0 {
		s.stack.Files.Problem(file, "it cannot be parsed, so its lint rules are unknown; check its syntax")
		return nil
	}
	return tree
}

func unquoted(node syntax.Node) string { return strings.Trim(node.Text(), `"'`) }

func collectBindings(specifier syntax.Node, bindings map[string]bool) {
	for node := specifier; node.Exists(); node = node.Parent() {
		if kind := node.Kind(); kind == "import_statement" || kind == "variable_declarator" {
			for name := range node.First().Descendants() {
				bindings[name.Text()] = true
			}
			return
		}
	}
}

func turnsOn(setting syntax.Node) bool {
	if setting.Kind() == "array" {
		setting = setting.First()
	}
	return unquoted(setting) != "off" && unquoted(setting) != "0"
}

func isImported(specifier syntax.Node) bool {
	callee := specifier.Parent().Parent().Field("function").Text()
	return specifier.FieldName() == "source" || callee == "require" || callee == "require.resolve" || callee == "import"
}

func isExtended(name syntax.Node) bool {
	holder := name.Parent()
	if holder.Kind() == "array" {
		holder = holder.Parent()
	}
	return name.FieldName() != "key" && unquoted(holder.Field("key")) == "extends" ||
		strings.HasSuffix(holder.Parent().Field("function").Text(), ".extends")
}
