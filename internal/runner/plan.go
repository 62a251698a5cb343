package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/config"
	"github.com/testvet/testvet/internal/workspace"
)

// Request says which tests to plan for.
type Request struct {
	Root    string   // absolute
	Paths   []string // files and folders; none means all
	Runners []Name   // none means all
	Args    []string // for the runners
	Tiers   []config.RunTier
	// Anywhere takes in the commands that name no paths, although Paths are given: they may run those.
	Anywhere bool

	Tree    *workspace.Tree // of Root, if the caller has read it
	Secrets *secret.Masker  // likewise
}

// Planner is what adapters learn of a plan while it is made.
type Planner struct {
	Request

	adapters []Adapter
	tools    []*Tool
	scripts  scripts
	secrets  func() *secret.Masker
	claims   map[string]*Tool // files that an earlier tool runs
	notices  []finding.Notice
	faults   []error
}

// Splitter is an adapter whose tests of one tier may need several processes.
type Splitter interface {
	Split(tool *Tool, members []Member) [][]Member
}

// Sorter is an adapter that can tell more than its path of a test that only a report names.
type Sorter interface {
	Sort(plan *Planner, file, name string) Member
}

// Notice tells the user of something that the plan could not see.
func (p *Planner) Notice(file, format string, arguments ...any) {
	p.notices = append(p.notices, finding.Notice{File: file, Message: fmt.Sprintf(format, arguments...)})
}

// Fail refuses the whole plan.
func (p *Planner) Fail(err error) { p.faults = append(p.faults, err) }

// NewTool returns a tool with what all have in common.
func (p *Planner) NewTool(adapter Adapter, dir, config, stack string) *Tool {
	return &Tool{
		Adapter: adapter, Runner: adapter.Name(), Tree: p.Tree, Dir: dir, Config: config, Stack: stack,
		Args: p.Args, Rank: Nearest - Depth(dir), plan: p,
	}
}

// Depth counts the folders from the root.
func Depth(dir string) Rank {
	if dir == "." {
		return 0
	}
	return Rank(1 + strings.Count(dir, "/"))
}

// Plan returns the jobs of all tiers in the order in which to run them. It asks installed runners for
// their files, which executes their config. Whoever runs a job calls Finish afterwards.
func Plan(ctx context.Context, adapters []Adapter, request Request) ([]*Job, []finding.Notice, error) {
	p := &Planner{Request: request, adapters: adapters, claims: map[string]*Tool{}}
	p.secrets = sync.OnceValue(func() *secret.Masker {
		if request.Secrets != nil {
			return request.Secrets
		}
		return secret.Load(request.Root)
	})
	if p.Tree == nil {
		p.Tree, p.notices = workspace.ReadTree(ctx, request.Root)
	}
	p.readScripts(ctx)
	for _, adapter := range adapters {
		if len(p.Runners) == 0 || slices.Contains(p.Runners, adapter.Name()) {
			p.tools = append(p.tools, adapter.Detect(ctx, p)...)
		}
	}
	if len(p.faults) > 0 {
		return nil, nil, errors.Join(p.faults...)
	}
	p.refuseDetours(ctx)
	p.tools = append(p.tools, p.scripts.refusals...)
	slices.SortStableFunc(p.tools, func(a, b *Tool) int { return int(a.Rank - b.Rank) })
	var jobs []*Job
	for _, tool := range p.tools {
		if p.Overlaps(tool.Dir) {
			tool.Members = tool.Adapter.List(ctx, tool, p)
			jobs = append(jobs, p.jobsOf(tool)...)
		}
	}
	slices.SortStableFunc(jobs, func(a, b *Job) int { return cmp.Or(a.Tier.Rank()-b.Tier.Rank(), strings.Compare(a.place(), b.place())) })
	return jobs, p.notices, ctx.Err()
}

// place sorts the jobs of scripts first, in their scripts' order, and the others by folder.
func (t *Tool) place() string {
	if t.origin != nil {
		return ""
	}
	return t.Dir
}

// Overlaps reports whether a folder may hold a test that was asked for.
func (p *Planner) Overlaps(dir string) bool {
	return p.Asked(dir) || slices.ContainsFunc(p.Paths, func(asked string) bool { return workspace.Within(asked, dir) })
}

// Asked reports whether a file or folder is among the paths.
func (p *Planner) Asked(file string) bool {
	return len(p.Paths) == 0 || slices.ContainsFunc(p.Paths, func(asked string) bool { return workspace.Within(file, asked) })
}

// Claim keeps later tools from running some files.
func (p *Planner) Claim(tool *Tool, files []string) {
	for _, file := range files {
		p.claims[file] = cmp.Or(p.claims[file], tool)
	}
}

// Taken reports whether a file is another tool's to run. A test script that runs a file twice means it.
func (p *Planner) Taken(file string, tool *Tool) bool {
	first := p.claims[file]
	return first != nil && (tool.Guessed || tool.Rank != OfTestScript || first.origin == nil || first.origin.session != tool.origin.session)
}

// Configures reports whether a script's tool, or one that an earlier adapter found, has a config.
func (p *Planner) Configures(config string) bool {
	return slices.ContainsFunc(slices.Concat(p.tools, p.scripts.tools), func(t *Tool) bool { return t.Config == config })
}

// HasTool reports whether a folder has a tool for just one tier.
func (p *Planner) HasTool(dir string, tier Tier) bool {
	return slices.ContainsFunc(p.tools, func(t *Tool) bool { return t.Dir == dir && tier != "" && t.givenTier() == tier })
}

func (t *Tool) givenTier() Tier {
	if t.origin != nil && t.Rank != OfTestScript {
		return cmp.Or(t.Tier, t.origin.tier)
	}
	return t.Tier
}

// TierOfReported sorts a test that only a report tells of, as Plan would as far as that is possible
// without starting its runner. label is the report's file name, which decides if testvet chose it.
func TierOfReported(adapter Adapter, tree *workspace.Tree, rules []config.RunTier, label, file, name string) Tier {
	p, reported := &Planner{Request: Request{Tiers: rules, Tree: tree}}, Member{File: file}
	if sorter, ok := adapter.(Sorter); ok {
		reported = sorter.Sort(p, file, name)
	}
	if adapter.Traits("").Browser {
		reported.Tier = E2E
	}
	if saved := strings.Contains(label, "-shard-"); saved && TierOfLabel(label) != "" || reported.Tier == "" && TierOfPath(file) == "" {
		reported.Tier = TierOfLabel(label)
	}
	return p.tierOf(&Tool{}, reported)
}

func (p *Planner) jobsOf(tool *Tool) []*Job {
	// The runner decides whether it is a fault that a script, or a choice by changes, has no tests.
	if len(tool.Members) == 0 && p.Asked(tool.Dir) && (tool.Rank == OfTestScript || tool.Uses(tool.Traits().ChangeFlags...)) {
		tool.Members = []Member{{}}
	}
	members := Those(tool.Members, func(m Member) bool { return m.File == "" || p.Asked(m.File) && !p.Taken(m.File, tool) })
	if slices.ContainsFunc(members, func(m Member) bool { return p.claims[m.File] != nil }) {
		tool.variant = tool.origin.label()
	}
	p.Claim(tool, tool.AllFiles())
	byTier := p.sortIntoTiers(tool, members)
	var jobs []*Job
	for _, tier := range Tiers() {
		parts := [][]Member{byTier[tier]}
		if splitter, ok := tool.Adapter.(Splitter); ok && len(byTier[tier]) > 0 {
			parts = splitter.Split(tool, byTier[tier])
		}
		for _, part := range Those(parts, func(part []Member) bool { return len(part) > 0 }) {
			job := &Job{Tool: tool, Tier: tier}
			job.assign(part)
			jobs = append(jobs, job)
		}
	}
	return jobs
}

func (p *Planner) sortIntoTiers(tool *Tool, members []Member) map[Tier][]Member {
	tiers, first := map[string]Tier{}, Contract
	for _, m := range members {
		tier := p.tierOf(tool, m)
		tiers[m.Key()], first = Tiers()[max(tier.Rank(), tiers[m.Key()].Rank())], Tiers()[min(tier.Rank(), first.Rank())]
	}
	if tool.Guessed && tool.Missing == "" { // to filter by a guess would drop the tests that it missed
		return map[Tier][]Member{first: members}
	}
	byTier := map[Tier][]Member{}
	for _, m := range members {
		byTier[tiers[m.Key()]] = append(byTier[tiers[m.Key()]], m)
	}
	return byTier
}

// tierOf asks the config, then the runner's own grouping, then folder and name.
func (p *Planner) tierOf(tool *Tool, m Member) Tier {
	for _, rule := range p.Tiers {
		if m.File != "" && rule.Paths.Match(m.File) {
			return Tier(rule.Tier)
		}
	}
	var ofScript Tier
	if tool.origin != nil {
		ofScript = tool.origin.tier
	}
	if tool.Adapter != nil && tool.Traits().Browser {
		ofScript = E2E
	}
	return cmp.Or(m.Tier, tool.Tier, TierOfPath(m.File), tierOfFunction(m.Test), ofScript, Unit)
}
