package runner

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/base/finding"
	"github.com/testvet/testvet/internal/config"
)

// Request says which tests to plan for.
type Request struct {
	Root    string   // absolute
	Paths   []string // files and folders; none means all
	Runners []Name   // none means all
	Args    []string // for the runners
	Tiers   []config.RunTier
	Shard   Shard
}

// Shard is one of Count parts of the tests, counted from 1. The zero Shard is all of them.
type Shard struct{ Index, Count int }

// ParseShard reads "2/5".
func ParseShard(text string) (Shard, error) {
	left, right, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(left))
	count, countErr := strconv.Atoi(strings.TrimSpace(right))
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return Shard{}, fmt.Errorf("%q is not a shard; write i/n with i from 1 to n, such as 2/5", text)
	}
	return Shard{index, count}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

type planner struct {
	Request
	tree    *Tree
	claimed map[string]bool // files that an earlier tool runs
	notices []finding.Notice
	dealt   int // files or packages dealt to shards so far
}

func (p *planner) notice(file, format string, arguments ...any) {
	p.notices = append(p.notices, finding.Notice{File: file, Message: fmt.Sprintf(format, arguments...)})
}

// Plan returns the jobs of all tiers in the order in which to run them; no test is in two.
// It asks installed JavaScript runners for their files, which executes their config.
func Plan(ctx context.Context, request Request) ([]*Job, []finding.Notice, error) {
	tree, notices := ReadTree(ctx, request.Root)
	plan := &planner{Request: request, tree: tree, claimed: map[string]bool{}, notices: notices}
	custom, err := detectCustom(tree, request.Tiers)
	if err != nil {
		return nil, nil, err
	}
	var jobs []*Job
	for _, tool := range slices.Concat(custom, detectNode(tree), detectPHP(tree), detectGo(tree), detectGodot(tree)) {
		if plan.wants(tool) {
			tool.members = tool.driver.list(ctx, tool, plan)
			jobs = append(jobs, plan.jobsOf(tool)...)
		}
	}
	slices.SortStableFunc(jobs, func(a, b *Job) int {
		return cmp.Or(a.Tier.rank()-b.Tier.rank(), strings.Compare(a.Dir, b.Dir))
	})
	return slices.DeleteFunc(jobs, func(job *Job) bool { return !plan.shard(job) }), plan.notices, ctx.Err()
}

func (p *planner) wants(tool *Tool) bool {
	if len(p.Runners) > 0 && !slices.Contains(p.Runners, tool.Runner) {
		return false
	}
	return len(p.Paths) == 0 || slices.ContainsFunc(p.Paths, func(asked string) bool {
		return Within(asked, tool.Dir) || Within(tool.Dir, asked)
	})
}

func (p *planner) asked(file string) bool {
	return len(p.Paths) == 0 || slices.ContainsFunc(p.Paths, func(asked string) bool { return Within(file, asked) })
}

// splitter is a driver whose tests of one tier may need several processes.
type splitter interface {
	split(tool *Tool, members []member) [][]member
}

// TierOfReported sorts a test that only a report tells of, as Plan would as far as that is possible
// without starting its runner. label is the report's file name, which decides if testvet chose it.
func TierOfReported(tree *Tree, rules []config.RunTier, runner Name, label, file, name string) Tier {
	plan := &planner{Request: Request{Tiers: rules}, tree: tree}
	reported := member{file: file}
	if runner == Go {
		reported.test, _, _ = strings.Cut(name, "/")
		_, reported.tier, _ = plan.tagsFor(file, tree.Text(file))
	}
	if runner == Playwright || runner == Cypress {
		reported.tier = E2E
	}
	if saved := strings.Contains(label, "-shard-"); saved && tierOfLabel(label) != "" || reported.tier == "" && tierOfPath(file) == "" {
		reported.tier = tierOfLabel(label)
	}
	return plan.tierOf(&Tool{Runner: runner}, reported)
}

func (p *planner) jobsOf(tool *Tool) []*Job {
	tiers := map[string]Tier{}
	for _, m := range tool.members {
		if tier := p.tierOf(tool, m); tier.rank() > tiers[m.key()].rank() {
			tiers[m.key()] = tier
		}
	}
	byTier := map[Tier][]member{}
	for _, m := range tool.members {
		if tool.Runner == Custom || !p.claimed[m.file] && p.asked(m.file) {
			byTier[tiers[m.key()]] = append(byTier[tiers[m.key()]], m)
		}
	}
	for _, m := range tool.members {
		p.claimed[m.file] = true
	}
	var jobs []*Job
	for _, tier := range Tiers() {
		parts := [][]member{byTier[tier]}
		if splitter, ok := tool.driver.(splitter); ok {
			parts = splitter.split(tool, byTier[tier])
		}
		for _, part := range parts {
			if len(part) > 0 {
				job := &Job{Tool: tool, Tier: tier, args: p.Args}
				job.assign(part)
				jobs = append(jobs, job)
			}
		}
	}
	return jobs
}

func (j *Job) assign(members []member) {
	j.own = members
	j.Files = slices.DeleteFunc(filesOf(members), func(file string) bool { return file == "" })
	j.foreign = setOf(distinct(j.members, member.key))
	for _, m := range members {
		delete(j.foreign, m.key())
	}
}

// tierOf asks the config, then the runner's own grouping, then folder and name.
func (p *planner) tierOf(tool *Tool, m member) Tier {
	for _, rule := range p.Tiers {
		if tool.Runner != Custom && rule.Paths.Match(m.file) {
			return Tier(rule.Tier)
		}
	}
	return cmp.Or(m.tier, tool.tier, tierOfPath(m.file), tierOfFunction(m.test), Unit)
}

// shard narrows a job to the requested shard, and reports whether anything is left.
func (p *planner) shard(job *Job) bool {
	if p.Shard.Count < 2 {
		return true
	}
	if job.shardsItself(p.Shard.Count) {
		job.Shard = p.Shard
		return true
	}
	unit := func(m member) string { return m.file }
	if job.Runner == Go {
		unit = func(m member) string { return path.Dir(m.file) }
	}
	mine := map[string]bool{}
	for _, name := range distinct(job.own, unit) {
		mine[name] = p.dealt%p.Shard.Count == p.Shard.Index-1
		p.dealt++
	}
	job.assign(slices.DeleteFunc(job.own, func(m member) bool { return !mine[unit(m)] }))
	return len(job.own) > 0
}

func (j *Job) shardsItself(count int) bool {
	switch j.Runner {
	case Vitest, Jest, Playwright, Codeception:
		return len(j.Files) >= count // Vitest refuses more shards than files
	case Custom:
		return strings.Contains(strings.Join(j.program, " "), "{shard}")
	}
	return false
}
