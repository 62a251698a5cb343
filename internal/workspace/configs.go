package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/workspace/shell"
)

// ScriptExtensions are those of JavaScript and TypeScript source, in the order that imports try them.
var ScriptExtensions = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"}

// ConfiguredTool returns the tool whose settings a file has by its name, or "": "x" for x.config.ts,
// x.e2e.config.js, x.config.unit.mjs, x.workspace.ts and x-e2e.json, but not for x.config.test.ts.
func ConfiguredTool(file string) string {
	name, extension := path.Base(file), path.Ext(file)
	if extension != ".json" && (!slices.Contains(ScriptExtensions, extension) || !strings.Contains(name, "config") && !strings.Contains(name, "workspace")) {
		return ""
	}
	words := strings.FieldsFunc(strings.TrimSuffix(name, extension), func(r rune) bool { return r == '.' || r == '-' })
	config := slices.Index(words, "config")
	if len(words) == 0 || name[0] == '.' || slices.Index(words, "test") > config || config < 0 && extension != ".json" && !slices.Contains(words, "workspace") {
		return ""
	}
	return words[0]
}

// IsMainConfig reports whether a file is named as the one that its tool finds by itself: x.config.ts.
func IsMainConfig(file string) bool {
	tool := ConfiguredTool(file)
	return tool != "" && path.Base(file) == tool+".config"+path.Ext(file)
}

// Configs returns all the files in a folder that are named as a JavaScript tool's settings, sorted.
func (v *View) Configs(folder, tool string) (files []string) {
	for _, entry := range v.List(folder) {
		if !entry.Folder && strings.HasPrefix(entry.Name, tool) && ConfiguredTool(entry.Name) == tool {
			files = append(files, path.Join(folder, entry.Name))
		}
	}
	return files
}

// MainConfig returns the settings that a tool finds by itself in a folder, or "". Of several, it takes the last.
func (v *View) MainConfig(folder, tool string) string {
	for _, file := range slices.Backward(v.Configs(folder, tool)) {
		if IsMainConfig(file) {
			return file
		}
	}
	return ""
}

// ScriptConfigs returns the files that one of the package's scripts gives a tool with --config.
func (m *Manifest) ScriptConfigs(script, tool string) (files []string) {
	if !strings.Contains(m.Scripts[script], tool) || !strings.Contains(m.Scripts[script], "-c") {
		return nil // lint need not parse it
	}
	commands, _ := shell.Commands(m.Scripts[script]) // what no shell can read starts no tool
	for _, command := range commands {
		start := slices.IndexFunc(command.Words, func(word string) bool { return strings.TrimSuffix(path.Base(word), ".js") == tool })
		for i := start; start >= 0 && i < len(command.Words); i++ {
			flag, file, joined := strings.Cut(command.Words[i], "=")
			if !joined && i+1 < len(command.Words) {
				file = command.Words[i+1]
			}
			if file != "" && (flag == "--config" || flag == "-c" || flag == "--config-file") {
				files = append(files, path.Join(m.Folder, file))
			}
		}
	}
	return files
}
