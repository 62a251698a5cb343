package runner

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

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
	tools    []*Tool
	refusals []*Tool
	entered  map[script.Script]bool
	known    map[folderRunner]bool // a script has the say over the runner there, so it is not started bare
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
	interpreter := &script.Interpreter{Tree: p.Tree, Wants: p.Overlaps, Match: p.match}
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
			p.readTestScript(ctx, interpreter, ecosystem, script.Script{Manifest: manifest, Name: "test"})
		}
		for _, manifest := range manifests {
			p.readOtherScripts(ctx, interpreter, ecosystem, manifest)
		}
	}
}

func (p *Planner) match(dir string, words []string) script.Match {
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

func (p *Planner) readTestScript(ctx context.Context, interpreter *script.Interpreter, ecosystem *Ecosystem, test script.Script) {
	if test.Text(p.Tree) == "" || p.scripts.entered[test] || p.IsExample(test.Dir()) {
		return
	}
	rehearsal := interpreter.Rehearse(ctx, test)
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
	isPlaceholder := len(rehearsal.Steps) == 0 && strings.HasPrefix(test.Text(p.Tree), "echo ")
	if len(rehearsal.Calls) == 0 && !isPlaceholder {
		p.refuse(rehearsal, ecosystem, ecosystem.TestFiles(p.Tree, test.Dir()))
	}
}

// monorepoScript returns the test script of the monorepo that a package is part of, if it does anything.
func (p *Planner) monorepoScript(dir string) (test script.Script, found bool) {
	for _, folder := range workspace.Upwards(dir)[1:] {
		test = script.Script{Manifest: path.Join(folder, "package.json"), Name: "test"}
		if text := test.Text(p.Tree); text == "" || strings.HasPrefix(text, "echo ") && !p.scripts.entered[test] {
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

// readOtherScripts takes one script for each runner and tier that the test script leaves open: the one with the shortest name.
func (p *Planner) readOtherScripts(ctx context.Context, interpreter *script.Interpreter, ecosystem *Ecosystem, manifest string) {
	if p.IsExample(path.Dir(manifest)) {
		return
	}
	names := Those(script.Names(p.Tree, manifest), func(name string) bool { return name != "test" && p.runsTests(name) })
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(min(0, TierOfLabel(b).Rank())-min(0, TierOfLabel(a).Rank()), len(a)-len(b))
	})
	var unread []*script.Rehearsal
	for _, name := range names {
		other := script.Script{Manifest: manifest, Name: name}
		if p.scripts.entered[other] {
			continue
		}
		rehearsal := interpreter.Rehearse(ctx, other)
		if len(rehearsal.Calls) == 0 {
			unread = append(unread, rehearsal)
		} else if !slices.ContainsFunc(rehearsal.Calls, func(call script.Call) bool { return p.isSettled(call, TierOfLabel(name)) }) {
			p.adopt(rehearsal, ecosystem, OfOtherScript)
		}
	}
	for _, rehearsal := range unread {
		for _, adapter := range p.scriptedIn(ecosystem) {
			mentions := slices.Contains(strings.FieldsFunc(rehearsal.Script.Text(p.Tree), isSeparator), adapter.Entry().Program)
			if mentions && !p.Scripted(adapter, path.Dir(manifest)) {
				p.refuse(rehearsal, ecosystem, nil).Tier = cmp.Or(TierOfLabel(rehearsal.Script.Name), map[bool]Tier{true: E2E}[adapter.Traits("").Browser])
				p.scripts.known[folderRunner{path.Dir(manifest), adapter.Name()}] = true
			}
		}
	}
}

func isSeparator(r rune) bool { return strings.ContainsRune(" '\"&;|()", r) }

// runsTests goes by a script's name, since any other script may do anything before and after its tests.
func (p *Planner) runsTests(name string) bool {
	parts := words(name)
	isPlain := func(word string) bool {
		return isTestWord(word) || TierOfLabel(word) != "" || slices.Contains([]string{"run", "ci", "cy", "pw", "headless", "js"}, word) ||
			slices.ContainsFunc(p.scriptedIn(nil), func(adapter Scripted) bool { return adapter.Entry().Program == word })
	}
	isInteractive := slices.ContainsFunc(parts, func(word string) bool {
		return slices.Contains([]string{"watch", "ui", "debug", "dev", "open", "headed", "update", "snapshots", "report", "prod", "production", "staging"}, word)
	})
	tells := slices.ContainsFunc(parts, func(word string) bool { return word != "run" && word != "ci" && word != "js" })
	return tells && !isInteractive && (len(Those(parts, isPlain)) == len(parts) || isTestWord(parts[0]))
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
	for _, call := range rehearsal.Calls {
		adapters := p.scriptedIn(nil)
		adapter := adapters[slices.IndexFunc(adapters, func(a Scripted) bool { return string(a.Name()) == call.Runner })]
		tool := p.NewTool(adapter, call.Dir, call.Script.Manifest, cmp.Or(adapter.Entry().Ecosystem, ecosystem).Stack)
		tier := cmp.Or(TierOfLabel(call.Script.Name), TierOfLabel(rehearsal.Script.Name))
		tool.Rank, tool.origin = rank, &origin{session: session, tier: tier}
		tool.bind(call)
		p.scripts.tools = append(p.scripts.tools, tool)
		if tier.Rank() <= Unit.Rank() || tool.Traits().Browser || !tool.Flags.Has("--config") {
			p.scripts.known[folderRunner{call.Dir, tool.Runner}] = true
		}
	}
}

// refuse stands in for a script in which no runner can be seen. Without files, it stands for the whole folder.
func (p *Planner) refuse(rehearsal *script.Rehearsal, ecosystem *Ecosystem, files []string) *Tool {
	why := fmt.Sprintf("in `%s` it sees no runner that it knows", rehearsal.Script.Text(p.Tree))
	if rehearsal.Fault != nil {
		why = rehearsal.Fault.Error()
	}
	tool := p.NewTool(refusal{files, rehearsal.Script.Name != "test"}, rehearsal.Script.Dir(), rehearsal.Script.Manifest, ecosystem.Stack)
	tool.Rank, tool.Guessed = Refused, true
	tool.Missing = fmt.Sprintf("testvet cannot follow %s, and does not guess what it does: %s\n"+
		"give the command that runs these tests as run.tiers[].command in .testvet.yml, with dir: %s", rehearsal.Script, why, tool.Dir)
	p.scripts.refusals = append(p.scripts.refusals, tool)
	return tool
}

// refusal is the adapter of a script that cannot be followed.
type refusal struct {
	files []string
	whole bool
}

func (refusal) Name() Name                               { return "script" }
func (refusal) Detect(context.Context, *Planner) []*Tool { return nil }
func (refusal) Command(*Job, Trial, string) Invocation   { return Invocation{} }
func (refusal) Read(*Job, *Reading)                      {}
func (refusal) Traits(string) Traits                     { return Traits{Opaque: true} }

func (r refusal) List(_ context.Context, tool *Tool, plan *Planner) []Member {
	replaced := slices.ContainsFunc(plan.tools, func(other *Tool) bool {
		return other.Rank == Configured && other.Dir == tool.Dir && (tool.Tier == "" || other.Tier == tool.Tier)
	})
	switch {
	case replaced:
		plan.Claim(tool, r.files)
		return nil
	case r.whole && plan.Asked(tool.Dir):
		return []Member{{}}
	}
	return MembersOf(r.files, "")
}

// Refusal says why some of the jobs cannot be run as the project runs them. Then none should be.
func Refusal(jobs []*Job) error {
	if at := slices.IndexFunc(jobs, func(job *Job) bool { return job.Rank == Refused }); at >= 0 {
		return fmt.Errorf("nothing was run: %s", jobs[at].Secrets().With(jobs[at].Missing).Mask(jobs[at].Missing))
	}
	return nil
}
