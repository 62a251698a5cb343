package runner

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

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

// Divisible reports whether a part of the job can run. To pick one by a guess could leave tests out of every part.
func (j *Job) Divisible() bool { return !j.Guessed && !j.Traits().Opaque && len(j.Files) > 0 }

// UnitOf names the least that a shard takes with a member: its file, its package, or the whole job.
func (j *Job) UnitOf(m Member) string {
	switch {
	case !j.Divisible():
		return fmt.Sprintf("the %s tests of %s in %s", j.Tier, j.Runner, FolderName(j.Dir))
	case j.Traits().Isolation == PerPackage:
		return path.Dir(m.File)
	}
	return m.File
}

// Units returns those of the job's members, sorted.
func (j *Job) Units() []string { return Distinct(j.Own, j.UnitOf) }

// Only returns a copy of the job with some of its units, or nil if that leaves none.
func (j *Job) Only(units map[string]bool) *Job {
	members := Those(j.Own, func(m Member) bool { return units[j.UnitOf(m)] })
	if len(members) == 0 {
		return nil
	}
	part := *j
	part.assign(members)
	return &part
}

// Deal returns the shard's part of the jobs. The costliest unit goes first, each to the shard that
// has the least so far. Shards that are given the same jobs and costs have no unit in common.
func (s Shard) Deal(jobs []*Job, cost func(unit string) int64) (dealt []*Job) {
	if s.Count < 2 {
		return jobs
	}
	type card struct {
		job  int
		unit string
		cost int64
	}
	var cards []card
	mine := make([]map[string]bool, len(jobs))
	for at, job := range jobs {
		mine[at] = map[string]bool{}
		for _, unit := range Those(job.Units(), func(string) bool { return !job.Traits().Shards }) {
			cards = append(cards, card{at, unit, max(cost(unit), 1)})
		}
	}
	slices.SortStableFunc(cards, func(a, b card) int { return cmp.Compare(b.cost, a.cost) })
	loads := make([]int64, min(s.Count, len(cards)))
	for _, next := range cards {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += next.cost
		mine[next.job][next.unit] = lightest == s.Index-1
	}
	for at, job := range jobs {
		if job.Traits().Shards {
			whole := *job
			whole.Shard, dealt = s, append(dealt, &whole)
		} else if part := job.Only(mine[at]); part != nil {
			dealt = append(dealt, part)
		}
	}
	return dealt
}
