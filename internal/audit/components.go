package audit

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/lang/js/reach"
	"github.com/testvet/testvet/internal/workspace"
)

var (
	componentExport = lazy.Regexp(`^(?:export )?(?:default )?(?:async )?(?:function|class|const) ([A-Z][A-Za-z0-9]*[a-z][A-Za-z0-9]*)\b`)
	notProduct      = lazy.Regexp(`\.(stories|story|test|spec|cy|d|test-d|bench|fixture)\.[^/]+$|` +
		`(^|/)(__\w+__|\.\w+|tests?|testing|test-?[uU]tils|mocks|fixtures|stories|chromatic|demos?|examples?|e2e|cypress|templates)(/|\.\w+$)|` +
		`^(docs|docusaurus|website|playground|benchmarks?)/`)
)

func isScript(file string) bool {
	return slices.Contains(workspace.ScriptExtensions, path.Ext(file))
}

// findComponents lists the component modules among sources, and follows imports from the tests
// to see which are reached. relative gives a file's path inside its package.
func findComponents(graph reach.Graph, sources, tests []string, relative func(string) string) []Component {
	reached := map[string]bool{}
	for queue := slices.Clone(tests); len(queue) > 0; queue = queue[1:] {
		if !reached[queue[0]] {
			reached[queue[0]], queue = true, append(queue, graph.Imports(queue[0])...)
		}
	}
	var components []Component
	importers := map[string]int{}
	for _, file := range sources {
		if _, isTest := slices.BinarySearch(tests, file); isTest || notProduct().MatchString(relative(file)) {
			continue
		}
		for _, imported := range graph.Imports(file) {
			importers[imported]++
		}
		if src, err := graph.Files.Read(file); err == nil && !strings.HasSuffix(file, "ts") {
			if component, ok := componentIn(file, src.Text); ok {
				component.reached = reached[file]
				components = append(components, component)
			}
		}
	}
	for i := range components {
		components[i].Importers = importers[components[i].Path]
	}
	return components
}

// componentIn finds a capitalised function, class or constant in a module that exports something
// and holds JSX. One that is named like the file is the best guess at what it is about.
func componentIn(file, text string) (Component, bool) {
	if !strings.Contains(text, "/>") && !strings.Contains(text, "</") || !strings.Contains(text, "export") {
		return Component{}, false
	}
	found, number, best := Component{Path: file}, 0, 0
	spelled := strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(file))
	for line := range strings.Lines(text) {
		if number++; line[0] == ' ' || line[0] == '\t' {
			continue
		}
		match := componentExport().FindStringSubmatch(line)
		if match == nil || strings.Contains(line, "createContext") {
			continue
		}
		score, name := 1, strings.ToLower(match[1])
		if strings.HasPrefix(line, "export") {
			score++
		}
		if strings.Contains(spelled, "/"+name+".") || strings.Contains(spelled, "/"+name+"/index.") {
			score += 2
		}
		if score > best {
			best, found.Name, found.Line = score, strings.Clone(match[1]), number
		}
	}
	return found, best > 0
}
