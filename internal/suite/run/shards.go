package run

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/results"
)

// shardRecord is what a run with --save-reports planned, and how far it got. It is written before
// the first runner starts, so a shard that is killed cannot pass for one that had less to do.
type shardRecord struct {
	Version    int                  `json:"testvetShard"`
	Index      int                  `json:"index"`
	Count      int                  `json:"count"`
	Tiers      []runner.Tier        `json:"tiers"`
	Whole      bool                 `json:"whole"` // with the other shards, it has all the project's tests
	Finished   bool                 `json:"finished"`
	Jobs       []*shardJob          `json:"jobs"`
	Thresholds []coverage.Threshold `json:"thresholds,omitempty"`

	file string
}

type shardJob struct {
	Tier     runner.Tier `json:"tier"`
	Runner   runner.Name `json:"runner"`
	Tool     string      `json:"tool"`
	Reports  string      `json:"reports"` // how their names start
	Files    []string    `json:"files"`
	Finished bool        `json:"finished"`
	Executed int         `json:"executed"`
	Failure  string      `json:"failure,omitempty"` // the first
	Doubts   []string    `json:"doubts,omitempty"`  // what keeps it from passing, and is in none of its reports
}

const (
	shardVersion = 1
	recordSuffix = "-plan.json"
)

// reportPrefix is how the names of a job's saved reports start.
func (s *Session) reportPrefix(job *runner.Job) string {
	shard := cmp.Or(s.Shard, runner.Shard{Index: 1, Count: 1})
	return fmt.Sprintf("%s-%s-%d-shard-%d-of-%d-", job.Tier, job.Runner, 1+slices.Index(s.jobsOf(job.Tier), job), shard.Index, shard.Count)
}

// saveRecord writes the record as it stands. The first time, it clears away an earlier run's reports.
func (s *Session) saveRecord(finished bool) error {
	if s.SaveTo == "" {
		return nil
	}
	shard := cmp.Or(s.Shard, runner.Shard{Index: 1, Count: 1})
	record := shardRecord{Version: shardVersion, Index: shard.Index, Count: shard.Count, Tiers: s.Tiers, Whole: s.isWhole(), Finished: finished, Thresholds: s.thresholds}
	entries, _ := os.ReadDir(s.SaveTo) // it may not be there yet
	for _, job := range s.chosenJobs() {
		saved := &shardJob{Tier: job.Tier, Runner: job.Runner, Tool: toolOf(job), Reports: s.reportPrefix(job), Files: job.Files}
		record.Jobs = append(record.Jobs, saved)
		for _, entry := range entries {
			if len(s.parts) == 0 && strings.HasPrefix(entry.Name(), saved.Reports) {
				_ = os.Remove(filepath.Join(s.SaveTo, entry.Name())) // if it stays, the new report replaces it
			}
		}
		for _, p := range runner.Those(s.parts, func(p *part) bool { return p.job == job }) {
			counts := count(p.tests)
			saved.Finished, saved.Executed = p.ended, counts.Passed+counts.Failed
			if failures := failed(p.tests); len(failures) > 0 {
				saved.Failure = failures[0].Message
			}
			for _, doubt := range p.errors[min(p.reportedErrors, len(p.errors)):] {
				saved.Doubts = append(saved.Doubts, doubt.Message)
			}
		}
	}
	s.secrets.Apply(&record)
	data, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%s-shard-%d-of-%d%s", strings.Join(runner.Distinct(s.Tiers, func(t runner.Tier) string { return string(t) }), "+"), shard.Index, shard.Count, recordSuffix)
	return atomicfile.Write(filepath.Join(s.SaveTo, name), append(data, '\n'))
}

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
	if err == nil {
		s.records = append(s.records, record)
		s.addThresholds(record.Thresholds)
	}
	return true, err
}

// checkRecords holds the saved plans against the reports that are there, and returns what is amiss as reports of errors.
func (s *Session) checkRecords(inputs []*input) (amiss []*input) {
	for _, record := range s.records {
		var problems []string
		name := fmt.Sprintf("shard %d of %d", record.Index, record.Count)
		for _, job := range record.Jobs {
			own := runner.Those(inputs, func(in *input) bool { return strings.HasPrefix(filepath.Base(in.file), job.Reports) })
			isRed := slices.ContainsFunc(own, func(in *input) bool { return len(in.Errors) > 0 || slices.ContainsFunc(in.Attempts, hasFailed) })
			switch problems = append(problems, job.Doubts...); {
			case !job.Finished && record.Finished:
				problems = append(problems, fmt.Sprintf("%s did not run its %s tests with %s; see the log of its job", name, job.Tier, job.Runner))
			case len(job.Doubts) > 0 || !job.Finished:
			case len(own) == 0 && job.Executed > 0:
				problems = append(problems, fmt.Sprintf("the reports %s* of %s are missing; give --from all that it saved", job.Reports, name))
			case job.Failure != "" && !isRed:
				problems = append(problems, job.Failure)
			}
		}
		if !record.Finished {
			problems = append(problems, name+" did not finish; see why its job ended")
		}
		for _, problem := range slices.Concat(problems, s.missingBeside(record)) {
			amiss = append(amiss, &input{file: record.file, Report: &results.Report{Errors: []results.Failure{{Message: problem}}}})
		}
	}
	return amiss
}

// missingBeside names the shards of the same tiers that left no record, once for all that did.
func (s *Session) missingBeside(record *shardRecord) (problems []string) {
	siblings := runner.Those(s.records, func(other *shardRecord) bool {
		return other.Count == record.Count && slices.Equal(other.Tiers, record.Tiers)
	})
	for index := 1; index <= record.Count && siblings[0] == record; index++ {
		if !slices.ContainsFunc(siblings, func(other *shardRecord) bool { return other.Index == index }) {
			problems = append(problems, fmt.Sprintf("shard %d of %d left no report; see why its job failed", index, record.Count))
		}
	}
	return problems
}
