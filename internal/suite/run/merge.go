package run

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// readRecord reports whether a file is named as a shard's record, and adds it to the session if it is one.
func (s *Session) readRecord(file string) (bool, error) {
	if !strings.HasSuffix(file, recordSuffix) || !strings.Contains(filepath.Base(file), "-shard-") {
		return false, nil
	}
	record := &shardRecord{file: s.shown(file)}
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, record)
	}
	if err == nil && record.Version > shardVersion {
		err = fmt.Errorf("it has version %d, from a newer testvet; use one version in all jobs", record.Version)
	}
	if err == nil && !record.isSound() {
		err = errors.New("it is not as testvet wrote it; run its shard again")
	}
	if err == nil {
		s.records = append(s.records, record)
		s.addThresholds(record.Thresholds)
	}
	return true, err
}

// mergeShards completes the reports by what the shards saved beside them, and adds what is amiss as reports of errors.
func (s *Session) mergeShards(inputs []*input) []*input {
	amiss := s.checkRecords(inputs)
	for _, record := range s.records {
		if !s.result.Changed.Narrows() {
			s.result.Changed = record.Changed
		}
		for _, job := range record.Jobs {
			if job.Outcomes != nil {
				final := &input{file: record.file, Report: &results.Report{Runner: string(job.Runner), Attempts: job.Outcomes}, saved: job}
				inputs = append(slices.DeleteFunc(inputs, job.wrote), final)
			}
			for _, in := range runner.Those(inputs, job.wrote) {
				in.saved = job
			}
		}
	}
	return append(inputs, amiss...)
}

func (j *shardJob) wrote(in *input) bool { return strings.HasPrefix(filepath.Base(in.file), j.Reports) }

// checkRecords holds the saved plans against each other, and against the reports that are there.
func (s *Session) checkRecords(inputs []*input) (amiss []*input) {
	for _, record := range s.records {
		var problems []string
		name := fmt.Sprintf("shard %d of %d", record.Index, record.Count)
		for _, job := range record.Jobs {
			own := runner.Those(inputs, job.wrote)
			isRed := slices.ContainsFunc(own, func(in *input) bool { return len(in.Errors) > 0 || slices.ContainsFunc(in.Attempts, hasFailed) })
			switch problems = append(problems, job.Doubts...); {
			case !job.Finished && record.Finished:
				problems = append(problems, fmt.Sprintf("%s did not run its %s tests with %s; see the log of its job", name, job.Tier, job.Runner))
			case len(job.Doubts) > 0 || !job.Finished:
			case len(own) == 0 && job.Executed > 0:
				problems = append(problems, fmt.Sprintf("the reports %s* of %s are missing; give --from all that it saved", job.Reports, name))
			case job.Failure != "" && (!isRed || job.Outcomes != nil && !slices.ContainsFunc(job.Outcomes, hasFailed)):
				problems = append(problems, job.Failure)
			}
		}
		if !record.Finished {
			problems = append(problems, name+" did not finish; see why its job ended")
		}
		for _, problem := range slices.Concat(problems, s.checkBeside(record)) {
			amiss = append(amiss, &input{file: record.file, Report: &results.Report{Errors: []results.Failure{{Message: problem}}}})
		}
	}
	return amiss
}

func (r *shardRecord) isSound() bool {
	lacksReason := func(a results.Attempt) bool { return hasFailed(a) && len(a.Failures) == 0 || severity(a.Status) == 0 }
	return r.Version > 0 && r.Index > 0 && r.Index <= r.Count && !slices.ContainsFunc(r.Jobs, func(job *shardJob) bool {
		return job == nil || job.Reports == "" || job.Tier.Rank() < 0 || slices.ContainsFunc(job.Outcomes, lacksReason)
	})
}

// checkBeside checks the shards of one division together, once for all of them: that none is
// missing, that they tested the same code, and that each unit was in exactly one.
func (s *Session) checkBeside(record *shardRecord) (problems []string) {
	siblings := runner.Those(s.records, func(other *shardRecord) bool {
		return other.Count == record.Count && slices.Equal(other.Tiers, record.Tiers)
	})
	if siblings[0] != record {
		return nil
	}
	const most = 20
	byIndex := map[int]*shardRecord{}
	for _, sibling := range siblings {
		byIndex[sibling.Index] = sibling
	}
	for index := 1; index <= record.Count && len(problems) < most; index++ {
		switch other := byIndex[index]; {
		case other == nil:
			problems = append(problems, fmt.Sprintf("shard %d of %d left no report; see why its job failed", index, record.Count))
		case other.Finished && record.Finished && other.Code.Commit != record.Code.Commit:
			problems = append(problems, fmt.Sprintf("shards %d and %d of %d tested different commits; run them all again", record.Index, index, record.Count))
		case !slices.Equal(other.Divided, record.Divided):
			problems = append(problems, fmt.Sprintf("shards %d and %d of %d had different tests to divide; give all the same checkout, paths and --changed", record.Index, index, record.Count))
		}
	}
	if problems != nil {
		return problems
	}
	return checkDivision(record.Divided, byIndex)
}

func checkDivision(divided []string, shards map[int]*shardRecord) (problems []string) {
	surplus := map[string]int{}
	for _, unit := range divided {
		surplus[unit]--
	}
	for _, shard := range shards {
		for _, job := range shard.Jobs {
			for _, unit := range job.Units {
				surplus[unit]++
			}
		}
	}
	for i, where := range []string{"no shard", "several shards"} {
		units := runner.Those(slices.Sorted(maps.Keys(surplus)), func(unit string) bool { return cmp.Compare(surplus[unit], 0) == 2*i-1 })
		if len(units) > 0 {
			problems = append(problems, fmt.Sprintf("%d of the files ran in %s, such as %s; give all shards the same --timings file", len(units), where, units[0]))
		}
	}
	return problems
}
