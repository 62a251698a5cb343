package runner

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/internal/workspace/script"
)

// Scripted is an adapter whose runner a package's scripts may start. Its Detect begins with Planner.Called.
type Scripted interface {
	Adapter
	Entry() Entry
}

// Entry is how a runner shows in scripts.
type Entry struct {
	Ecosystem *Ecosystem
	Program   string // a word by which a script mentions it
	Match     func(tree *workspace.Tree, dir string, words []string) script.Match
	Grammar   Grammar
	// Locate returns the words that start a call's runner from the tool's folder, and sets Missing if it is not there.
	Locate func(tool *Tool, call script.Call) []string
}

// Ecosystem is what the runners of one package manager share.
type Ecosystem struct {
	Manifest, Stack string
	TestFiles       func(tree *workspace.Tree, dir string) []string // going by their names
}

// scripts is what the packages' scripts would start.
type scripts struct {
	interpreter *script.Interpreter
	read        []*script.Rehearsal // of the scripts that are named after tests
	tools       []*Tool
	refusals    []*Tool
	entered     map[script.Script]bool
	known       map[folderRunner]bool // a script has the say over the runner there, so it is not started bare
}

type folderRunner struct {
	dir    string
	runner Name
}

// Called returns the tools that scripts start, which the adapter completes.
func (p *Planner) Called(adapter Adapter) []*Tool {
	return Those(p.scripts.tools, func(tool *Tool) bool { return tool.Runner == adapter.Name() })
}

// Scripted reports whether a script says how a runner is started in a folder.
func (p *Planner) Scripted(adapter Adapter, dir string) bool {
	return p.scripts.known[folderRunner{dir, adapter.Name()}]
}

// HasTestScript reports whether a folder's tests are a test script's to run: its own, or that of its monorepo.
func (p *Planner) HasTestScript(dir string) bool {
	_, inMonorepo := p.monorepoScript(dir)
	return inMonorepo && len(p.Paths) == 0 ||
		slices.ContainsFunc(p.scripts.tools, func(tool *Tool) bool { return tool.Dir == dir && tool.Rank == OfTestScript })
}

// Mentioned reports whether one of a package's scripts names a file, and so may have to set something up for it.
func (p *Planner) Mentioned(dir, name string) bool {
	for _, text := range p.Tree.ManifestIn(dir).Scripts {
		if strings.Contains(text, name) {
			return true
		}
	}
	return false
}

func (p *Planner) scriptedIn(ecosystem *Ecosystem) (adapters []Scripted) {
	for _, adapter := range p.adapters {
		if scripted, ok := adapter.(Scripted); ok && (ecosystem == nil || scripted.Entry().Ecosystem == ecosystem) {
			adapters = append(adapters, scripted)
		}
	}
	return adapters
}

// readScripts rehearses each package's "test" script, and then the scripts that are named after other tests.
func (p *Planner) readScripts(ctx context.Context) {
	p.scripts.entered, p.scripts.known = map[script.Script]bool{}, map[folderRunner]bool{}
	p.scripts.interpreter = &script.Interpreter{Tree: p.Tree, Wants: p.Overlaps, Match: p.match}
	var ecosystems []*Ecosystem
	for _, adapter := range p.scriptedIn(nil) {
		if ecosystem := adapter.Entry().Ecosystem; !slices.Contains(ecosystems, ecosystem) {
			ecosystems = append(ecosystems, ecosystem)
		}
	}
	for _, ecosystem := range ecosystems {
		manifests := Those(p.Tree.Named(ecosystem.Manifest), func(file string) bool { return p.Overlaps(path.Dir(file)) && !p.IsExample(path.Dir(file)) })
		slices.SortStableFunc(manifests, func(a, b string) int { return int(Depth(a) - Depth(b)) })
		for _, manifest := range manifests {
			p.readTestScript(ctx, ecosystem, script.Script{Manifest: manifest, Name: "test"})
		}
		for _, manifest := range manifests {
			p.readOtherScripts(ctx, ecosystem, manifest)
		}
	}
}

func (p *Planner) match(dir string, words []string) script.Match {
	if last := words[len(words)-1]; last == "--version" || last == "--help" {
		return script.Match{}
	}
	for _, adapter := range p.scriptedIn(nil) {
		if match := adapter.Entry().Match(p.Tree, dir, words); match.Length > 0 {
			match.Runner = string(adapter.Name())
			return match
		}
	}
	return script.Match{}
}

// IsExample reports whether a folder is a project that only shows the repository's own in use, and was not asked for.
func (p *Planner) IsExample(dir string) bool {
	folders := workspace.Upwards(dir)
	at := slices.IndexFunc(folders, func(folder string) bool {
		return workspace.NameFits(folder, "example", "examples", "demo", "demos", "samples", "playground", "playgrounds", "sandbox")
	})
	return at >= 0 && !slices.ContainsFunc(p.Paths, func(asked string) bool { return workspace.Within(asked, folders[at]) }) &&
		slices.ContainsFunc(p.scripts.tools, func(tool *Tool) bool {
			return tool.Dir != dir && workspace.Within(dir, tool.origin.session.Script.Dir())
		})
}

func (p *Planner) readTestScript(ctx context.Context, ecosystem *Ecosystem, test script.Script) {
	if p.scripts.entered[test] || p.IsExample(test.Dir()) {
		return
	}
	if fault := p.Tree.Manifest(test.Manifest).Fault; fault != nil {
		p.refuse(&script.Rehearsal{Script: test, Fault: fault}, ecosystem, ecosystem.TestFiles(p.Tree, test.Dir()))
	}
	if test.IsPlaceholder(p.Tree) {
		return
	}
	rehearsal := p.scripts.interpreter.Rehearse(ctx, test)
	if above, decides := p.monorepoScript(test.Dir()); decides && len(p.Paths) == 0 {
		for _, call := range rehearsal.Calls {
			p.scripts.known[folderRunner{call.Dir, Name(call.Runner)}] = true
		}
		if len(rehearsal.Calls) > 0 && !slices.ContainsFunc(p.scripts.tools, func(tool *Tool) bool { return tool.Dir == above.Dir() }) {
			p.Notice(test.Manifest, "its tests were left out, since %s does not run them; name the folder to run them", above)
		}
		return
	}
	p.adopt(rehearsal, ecosystem, OfTestScript)
	if p.scripts.read = append(p.scripts.read, rehearsal); len(rehearsal.Calls) == 0 {
		p.refuse(rehearsal, ecosystem, ecosystem.TestFiles(p.Tree, test.Dir()))
	}
}

// monorepoScript returns the test script of the monorepo that a package is part of, if it does anything.
func (p *Planner) monorepoScript(dir string) (test script.Script, found bool) {
	for _, folder := range workspace.Upwards(dir)[1:] {
		test = script.Script{Manifest: path.Join(folder, "package.json"), Name: "test"}
		if test.IsPlaceholder(p.Tree) {
			continue
		}
		for _, member := range p.Tree.Members(folder) {
			if member.Folder == dir {
				return test, true
			}
		}
	}
	return test, false
}

// readOtherScripts takes one script for each runner and tier that the test script leaves open: the one with
// the shortest name, or the plainly named one that sets something up around it.
func (p *Planner) readOtherScripts(ctx context.Context, ecosystem *Ecosystem, manifest string) {
	if p.IsExample(path.Dir(manifest)) {
		return
	}
	names := Those(script.Names(p.Tree, manifest), func(name string) bool { return name != "test" && p.runsTests(name) })
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(min(0, TierOfLabel(b).Rank())-min(0, TierOfLabel(a).Rank()), len(a)-len(b))
	})
	var rehearsals, unread []*script.Rehearsal
	for _, name := range names {
		if other := (script.Script{Manifest: manifest, Name: name}); !p.scripts.entered[other] {
			rehearsals = append(rehearsals, p.scripts.interpreter.Rehearse(ctx, other))
		}
	}
	p.scripts.read = append(p.scripts.read, rehearsals...)
	for _, rehearsal := range rehearsals {
		isWrapped := slices.ContainsFunc(rehearsals, func(outer *script.Rehearsal) bool {
			return outer != rehearsal && p.isPlain(outer.Script.Name) && len(outer.Calls) == len(rehearsal.Calls) && slices.Contains(outer.Entered, rehearsal.Script)
		})
		switch {
		case p.scripts.entered[rehearsal.Script]:
		case len(rehearsal.Calls) == 0:
			unread = append(unread, rehearsal)
		case !isWrapped && !slices.ContainsFunc(rehearsal.Calls, func(call script.Call) bool { return p.isSettled(call, TierOfLabel(rehearsal.Script.Name)) }):
			p.adopt(rehearsal, ecosystem, OfOtherScript)
		}
	}
	for _, rehearsal := range unread {
		for _, adapter := range p.scriptedIn(ecosystem) {
			endsEarly := rehearsal.Fault != nil && strings.Contains(rehearsal.Script.Text(p.Tree), adapter.Entry().Program)
			if (endsEarly || p.passesOn(rehearsal, adapter.Name())) && !p.Scripted(adapter, path.Dir(manifest)) {
				p.refuse(rehearsal, ecosystem, nil).Tier = cmp.Or(TierOfLabel(rehearsal.Script.Name), map[bool]Tier{true: E2E}[adapter.Traits("").Browser])
				p.scripts.known[folderRunner{path.Dir(manifest), adapter.Name()}] = true
			}
		}
	}
}

// runsTests goes by a script's name, since any other script may do anything before and after its tests.
func (p *Planner) runsTests(name string) bool {
	parts := words(name)
	isInteractive := slices.ContainsFunc(parts, func(word string) bool {
		return slices.Contains([]string{"watch", "ui", "debug", "dev", "open", "headed", "update", "snapshots", "report", "prod", "production", "staging"}, word)
	})
	tells := slices.ContainsFunc(parts, func(word string) bool { return word != "run" && word != "ci" && word != "js" })
	return tells && !isInteractive && (p.isPlain(name, "ci") || isTestWord(parts[0]))
}

// isPlain reports whether a script's name says only which tests it runs, apart from some more words.
func (p *Planner) isPlain(name string, more ...string) bool {
	return !slices.ContainsFunc(words(name), func(word string) bool {
		return !isTestWord(word) && TierOfLabel(word) == "" && !slices.Contains(append(more, "run", "cy", "pw", "headless", "js"), word) &&
			!slices.ContainsFunc(p.scriptedIn(nil), func(adapter Scripted) bool { return adapter.Entry().Program == word })
	})
}

// isSettled reports whether an earlier script has the say over a call's runner in its folder, for a tier.
func (p *Planner) isSettled(call script.Call, tier Tier) bool {
	if tier.Rank() <= Unit.Rank() {
		return p.scripts.known[folderRunner{call.Dir, Name(call.Runner)}]
	}
	return slices.ContainsFunc(p.scripts.tools, func(tool *Tool) bool {
		return tool.Dir == call.Dir && string(tool.Runner) == call.Runner && (tool.origin.tier == tier || tool.Traits().Browser && tier == E2E)
	})
}

func (p *Planner) adopt(rehearsal *script.Rehearsal, ecosystem *Ecosystem, rank Rank) {
	for _, entered := range rehearsal.Entered {
		p.scripts.entered[entered] = len(rehearsal.Calls)+len(rehearsal.Steps) > 0
	}
	session := rehearsal.Session()
	secrets := sync.OnceValue(func() *secret.Masker { return p.secrets().With(slices.Concat(rehearsal.Texts, rehearsal.Steps)...) })
	for _, call := range rehearsal.Calls {
		adapters := p.scriptedIn(nil)
		adapter := adapters[slices.IndexFunc(adapters, func(a Scripted) bool { return string(a.Name()) == call.Runner })]
		tool := p.NewTool(adapter, call.Dir, call.Script.Manifest, cmp.Or(adapter.Entry().Ecosystem, ecosystem).Stack)
		tier := cmp.Or(TierOfLabel(call.Script.Name), TierOfLabel(rehearsal.Script.Name))
		tool.Rank, tool.origin = rank, &origin{session: session, tier: tier, secrets: secrets}
		tool.bind(call)
		p.scripts.tools = append(p.scripts.tools, tool)
		if tier.Rank() <= Unit.Rank() || tool.Traits().Browser || !tool.Flags.Has("--config") {
			p.scripts.known[folderRunner{call.Dir, tool.Runner}] = true
		}
	}
}
