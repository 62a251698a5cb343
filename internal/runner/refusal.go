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

// refuse stands in for a script in which no runner can be seen. Without files, it stands for the whole folder.
func (p *Planner) refuse(rehearsal *script.Rehearsal, ecosystem *Ecosystem, files []string) *Tool {
	tool := p.NewTool(refusal{files, rehearsal.Script.Name != "test"}, rehearsal.Script.Dir(), rehearsal.Script.Manifest, ecosystem.Stack)
	tool.refuse(rehearsal.Script, p.whyUnread(rehearsal))
	p.scripts.refusals = append(p.scripts.refusals, tool)
	return tool
}

func (p *Planner) whyUnread(rehearsal *script.Rehearsal) string {
	if rehearsal.Fault != nil {
		return p.secrets().With(rehearsal.Texts...).Mask(rehearsal.Fault.Error())
	}
	return fmt.Sprintf("in `%s` a program that it does not know may start tests", rehearsal.Script.Text(p.Tree))
}

func (t *Tool) refuse(from script.Script, why string) {
	t.Rank, t.Guessed = Refused, true
	t.Missing = fmt.Sprintf("testvet cannot follow %s, and does not guess what it does: %s\n"+
		"give the command that runs these tests as run.tiers[].command in .testvet.yml, with dir: %s", from, why, t.Dir)
}

// isReplaced reports whether a command in the config stands for a refused tool.
func (p *Planner) isReplaced(tool *Tool) bool {
	return slices.ContainsFunc(p.tools, func(other *Tool) bool {
		return other.Rank == Configured && other.Dir == tool.Dir && (tool.wholeTier() == "" || other.Tier == tool.wholeTier())
	})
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
	switch {
	case plan.isReplaced(tool):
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

// refuseDetours keeps tests from being started past a script that may have to set something up for them:
// bare, or through a script that is only a part of it.
func (p *Planner) refuseDetours(ctx context.Context) {
	p.tools = Those(p.tools, func(tool *Tool) bool {
		if _, scripted := tool.Adapter.(Scripted); !scripted || tool.Rank == OfTestScript || !p.Overlaps(tool.Dir) {
			return true
		}
		at := slices.IndexFunc(p.scripts.read, func(r *script.Rehearsal) bool { return p.mayHide(r, tool) })
		if at >= 0 {
			tool.refuse(p.scripts.read[at].Script, p.whyUnread(p.scripts.read[at]))
		} else if setter, found := p.onlyWithSettings(ctx, tool); found {
			tool.refuse(setter, fmt.Sprintf("it sets things up for %s, but is not named like a test script", tool.Runner))
		}
		return tool.Rank != Refused || !p.isReplaced(tool)
	})
}

// mayHide reports whether a script may start a tool's tests through a program that cannot be followed.
func (p *Planner) mayHide(r *script.Rehearsal, tool *Tool) bool {
	isBare, isOwn := tool.origin == nil, tool.Dir == r.Script.Dir()
	above, inMonorepo := p.monorepoScript(tool.Dir)
	if !isOwn && (!inMonorepo || above.Manifest != r.Script.Manifest || len(p.Paths) > 0) || !isBare && slices.Contains(r.Entered, tool.origin.session.Script) {
		return false
	}
	entry := tool.Adapter.(Scripted).Entry()
	isUnread := len(r.Calls) == 0 && path.Base(r.Script.Manifest) == entry.Ecosystem.Manifest
	onlyOpens := len(r.Steps) == 1 && strings.HasPrefix(r.Script.Text(p.Tree), entry.Program+" ") // as `cypress open`
	switch tier := cmp.Or(TierOfLabel(r.Script.Name), Unit); {
	case r.Script.Name != "test" && !p.isPlain(r.Script.Name):
		return false
	case isUnread && tier == cmp.Or(tool.wholeTier(), Unit) && (r.Script.Name == "test" || isBare && tier != Unit && !onlyOpens):
		return true
	case isBare:
		return p.passesOn(r, tool.Runner)
	}
	return p.hasArgument(r, func(words []string) bool {
		name, named := tool.origin.session.Script.Name, strings.TrimPrefix(words[0], "npm:")
		return named == name || strings.Contains(named, ":") && workspace.NameFits(name, named)
	})
}

// passesOn reports whether a script gives a runner's command to another program.
func (p *Planner) passesOn(r *script.Rehearsal, runner Name) bool {
	return p.hasArgument(r, func(words []string) bool {
		match := p.match(r.Script.Dir(), words)
		return match.Runner == string(runner) && !match.Wrapped
	})
}

// hasArgument tries each argument of a script's other programs, with those behind it. It passes over folders, as in `eslint e2e`.
func (p *Planner) hasArgument(r *script.Rehearsal, fits func(words []string) bool) bool {
	for _, step := range r.Steps {
		words := strings.FieldsFunc(step, isSeparator)
		for at := 1; at < len(words); at++ {
			if fits(words[at:]) && (slices.Contains(words, "run") || !p.Tree.IsFolder(path.Join(r.Script.Dir(), words[at]))) {
				return true
			}
		}
	}
	return false
}

func isSeparator(r rune) bool { return strings.ContainsRune(" '\"&;|()", r) }

// onlyWithSettings returns a script that starts a bare tool's runner, if all that do give it variables.
func (p *Planner) onlyWithSettings(ctx context.Context, tool *Tool) (setter script.Script, found bool) {
	if tool.origin != nil || p.Scripted(tool.Adapter, tool.Dir) {
		return setter, false
	}
	entry := tool.Adapter.(Scripted).Entry()
	manifest := path.Join(tool.Dir, entry.Ecosystem.Manifest)
	for _, name := range script.Names(p.Tree, manifest) {
		other := script.Script{Manifest: manifest, Name: name}
		if !strings.Contains(other.Text(p.Tree), entry.Program) {
			continue
		}
		for _, call := range p.scripts.interpreter.Rehearse(ctx, other).Calls {
			switch {
			case call.Runner != string(tool.Runner) || call.Dir != tool.Dir || strings.Contains(name, "cov"): // what measuring needs is no set-up
			case !call.SetsVariables():
				return setter, false
			case !found:
				setter, found = other, true
			}
		}
	}
	return setter, found
}

// wholeTier returns the tier of all the tool's tests, if its runner, config or script tells one.
func (t *Tool) wholeTier() Tier {
	if t.Traits().Browser {
		return E2E
	}
	return cmp.Or(t.Tier, t.ScriptTier())
}
