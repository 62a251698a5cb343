package affected

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/suite/classify"
	"github.com/testvet/testvet/internal/workspace"
)

type language int

const (
	none language = iota
	script
	golang
	php
)

func languageOf(file string) language {
	switch extension := path.Ext(file); {
	case slices.Contains(workspace.ScriptExtensions, extension), extension == ".vue", extension == ".svelte":
		return script
	case extension == ".go":
		return golang
	case extension == ".php":
		return php
	}
	return none
}

// graph says which files may use which. It goes by the text, so that an edge too many is its only
// mistake. A node that starts with a zero byte stands for a group of files.
type graph struct {
	tree    *workspace.Tree
	view    *workspace.View
	tests   map[string]bool
	changed map[string]bool

	uses, users map[string][]string
	doubts      map[string]string // why a file may use any other
	explored    map[string]bool
	named       map[string][]string // the changed files by base name
	around      map[string][]string // the changed files by each folder that holds them

	scripts  scripts
	packages packages
	classes  map[string][]string
}

func newGraph(tree *workspace.Tree, jobs []*runner.Job, changed []string) *graph {
	g := &graph{
		tree: tree, view: tree.Record(), tests: map[string]bool{}, changed: runner.SetOf(changed),
		uses: map[string][]string{}, users: map[string][]string{}, doubts: map[string]string{}, explored: map[string]bool{},
		named: map[string][]string{}, around: map[string][]string{},
	}
	for _, job := range jobs {
		for _, file := range job.AllFiles() {
			g.tests[file] = true
		}
	}
	for _, file := range changed {
		g.named[path.Base(file)] = append(g.named[path.Base(file)], file)
		for _, folder := range workspace.Upwards(path.Dir(file)) {
			g.around[folder] = append(g.around[folder], file)
		}
	}
	return g
}

func (g *graph) link(from string, used []string) {
	slices.Sort(used)
	g.explored[from], g.uses[from] = true, slices.Compact(used)
	for _, file := range g.uses[from] {
		g.users[file] = append(g.users[file], from)
		g.explore(file)
	}
}

// group returns the node for some files, which are listed only once.
func (g *graph) group(name string, files func() []string) string {
	if name = "\x00" + name; !g.explored[name] {
		g.explored[name] = true
		g.link(name, files())
	}
	return name
}

func (g *graph) doubt(file, why string) { g.doubts[file] = cmp.Or(g.doubts[file], why) }

func (g *graph) explore(file string) {
	if g.explored[file] || isData(file) || g.changed[file] { // what uses a changed file runs anyway
		return
	}
	g.explored[file] = true
	if languageOf(file) == none {
		g.doubt(file, "is in a language whose imports are not traced")
		return
	}
	read, err := g.tree.Read(file)
	if _, isListed := slices.BinarySearch(g.tree.Under("."), file); err != nil || !isListed {
		g.doubt(file, "is generated or cannot be read")
		return
	}
	used := g.mentioned(file, read.Text)
	switch languageOf(file) {
	case script:
		used = append(used, g.scriptUses(file, read.Text)...)
	case golang:
		used = append(used, g.goUses(file, read.Text)...)
	default:
		used = append(used, g.phpUses(file, read.Text)...)
	}
	if target, err := filepath.EvalSymlinks(g.tree.Abs(file)); err == nil && target != g.tree.Abs(file) {
		g.doubt(file, "is a link")
	}
	g.link(file, used)
}

var (
	pathLiteral = lazy.Regexp("[\"'`]([\\w@.*/-]*[\\w.*/])[\"'`]")
	word        = lazy.Regexp(`[\w@.][\w@./-]*`)
)

// mentioned returns the changed files that a file may read: those that one of its strings names by path or by
// folder, and prose by its name or extension too. Imports are the languages' to follow.
func (g *graph) mentioned(file, text string) (found []string) {
	isForeign := func(other string) bool { return languageOf(other) != languageOf(file) && snapshotOwner(other) == "" }
	for _, match := range pathLiteral().FindAllStringSubmatch(text, -1) {
		literal := match[1]
		if strings.HasPrefix(literal, ".") && path.Ext(literal) == literal || strings.Contains(literal, "*.") {
			found = append(found, runner.Those(g.around["."], func(other string) bool { return isProse(other) && path.Ext(other) == path.Ext(literal) })...)
		}
		found = append(found, runner.Those(g.named[path.Base(literal)], isForeign)...)
		for _, folder := range workspace.Upwards(path.Dir(file)) {
			named := path.Join(folder, literal)
			if g.changed[named] {
				found = append(found, named)
			} else if named != "." && strings.Trim(literal, "./") != "" {
				found = append(found, runner.Those(g.around[named], isForeign)...)
			}
		}
	}
	return found
}

// reachesProduct reports whether a test uses any code but that of tests.
func (g *graph) reachesProduct(test string) bool {
	seen := map[string]bool{test: true}
	for queue := []string{test}; len(queue) > 0; queue = queue[1:] {
		for _, used := range g.uses[queue[0]] {
			if languageOf(used) != none && !g.tests[used] && !classify.IsTestCode(used) {
				return true
			} else if !seen[used] {
				seen[used], queue = true, append(queue, used)
			}
		}
	}
	return false
}

// setup returns what a job's runner may load for every test: the files that its command and config name.
func (g *graph) setup(job *runner.Job) []string {
	text := g.tree.Text(job.Config)
	switch path.Base(job.Config) {
	case "package.json": // whose other fields name the whole product
		own, _ := json.Marshal(g.tree.Manifest(job.Config).Fields[string(job.Runner)]) // it was decoded from JSON
		text = string(own)
	case "composer.json", "go.mod":
		text = ""
	}
	_, steps := job.Script()
	var files []string
	if slices.ContainsFunc(job.Files, func(file string) bool { return languageOf(file) == script }) {
		files = g.scriptSetup(job)
	}
	if slices.ContainsFunc(job.Files, func(file string) bool { return languageOf(file) == php }) {
		files = append(files, g.phpSetup(job, text)...)
	}
	files = append(files, g.namedIn(strings.Join(slices.Concat(job.Flags.Words(), job.Env, job.Args, steps), " "), job.Dir)...)
	return append(files, g.namedIn(text, path.Dir(job.Config))...)
}

// namedIn returns the source files, other than tests, that the words of a text name from a folder.
func (g *graph) namedIn(text, folder string) (files []string) {
	for _, name := range word().FindAllString(text, -1) {
		if strings.ContainsAny(name, "./") {
			files = append(files, g.spellings(path.Join(folder, name))...)
		}
	}
	return runner.Those(files, func(file string) bool { return !g.tests[file] })
}

// spellings returns the source files that a path may stand for: x.js may be x.ts, and x may be x.ios.js.
func (g *graph) spellings(name string) []string {
	if languageOf(name) == script {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return runner.Those(g.tree.Starting(name), func(file string) bool {
		rest := file[len(name):]
		isOwn := rest == "" || rest == path.Ext(file)
		return languageOf(file) != none && (isOwn || rest[0] == '.' && !strings.Contains(rest, "/") && !g.tests[file])
	})
}
