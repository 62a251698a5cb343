package runner

import (
	"fmt"
	"path"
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

// shard narrows a job to the requested shard, and reports whether anything is left.
func (p *Planner) shard(job *Job) bool {
	if p.Shard.Count < 2 {
		return true
	}
	if job.Traits().Shards {
		job.Shard = p.Shard
		return true
	}
	unit := func(m Member) string { return m.File }
	if job.Traits().Isolation == PerPackage {
		unit = func(m Member) string { return path.Dir(m.File) }
	}
	if job.Guessed { // a part that is chosen by a guess could leave tests out of every shard
		unit = func(Member) string { return "" }
	}
	mine := map[string]bool{}
	for _, name := range Distinct(job.Own, unit) {
		mine[name] = p.dealt%p.Shard.Count == p.Shard.Index-1
		p.dealt++
	}
	job.assign(Those(job.Own, func(m Member) bool { return mine[unit(m)] }))
	return len(job.Own) > 0
}
