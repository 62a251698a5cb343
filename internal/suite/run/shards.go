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
	"github.com/testvet/testvet/internal/suite/affected"
	"github.com/testvet/testvet/internal/suite/history"
	"github.com/testvet/testvet/internal/suite/timings"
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
	Code       history.Code         `json:"code"`
	Changed    *affected.Selection  `json:"changed,omitempty"`
	Divided    []string             `json:"divided,omitempty"` // all that the shards have to share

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

	Units    []string          `json:"units,omitempty"`   // its part of what was divided
	Timings  timings.Table     `json:"timings,omitempty"` // of the tests in each unit
	Wall     int64             `json:"milliseconds,omitempty"`
	Stopped  bool              `json:"stopped,omitempty"` // a failure may have kept tests from running
	Reruns   []savedCommand    `json:"reruns,omitempty"`
	Outcomes []results.Attempt `json:"outcomes,omitempty"` // if tests ran again, these stand in for its reports
}

type savedCommand struct {
	File    string `json:"file"`
	Name    string `json:"name"`
	Variant string `json:"variant,omitempty"`
	Command string `json:"command"`
}

// commandOf returns the command that reruns a test, or "".
func (j *shardJob) commandOf(test *Test) string {
	for i := 0; j != nil && i < len(j.Reruns); i++ {
		if saved := j.Reruns[i]; saved.File == test.File && saved.Name == test.Name && saved.Variant == test.Variant {
			return saved.Command
		}
	}
	return ""
}

const (
	shardVersion = 1
	recordSuffix = "-plan.json"
)

// deal returns this shard's part of the jobs.
func (s *Session) deal(jobs []*runner.Job) []*runner.Job {
	s.divided = nil
	for _, job := range jobs {
		s.divided = append(s.divided, dividedOf(job)...)
	}
	if s.Shard.Count > 1 && s.Timings != "" && len(s.timings) == 0 {
		s.notice(s.shown(s.Timings), "it has no timings yet, so the shards get equal numbers of files")
	}
	return s.Shard.Deal(jobs, s.timings.Cost())
}

// dividedOf names the units of a job, unless its runner divides them itself.
func dividedOf(job *runner.Job) (names []string) {
	for _, unit := range runner.Those(job.Units(), func(string) bool { return !job.Traits().Shards }) {
		names = append(names, fmt.Sprintf("%s (%s, %s)", unit, job.Tier, job.Runner))
	}
	return names
}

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
	record.Code, record.Changed, record.Divided = s.code, s.result.Changed, s.divided
	entries, _ := os.ReadDir(s.SaveTo) // it may not be there yet
	for _, job := range s.jobs {
		saved := &shardJob{Tier: job.Tier, Runner: job.Runner, Tool: toolOf(job), Reports: s.reportPrefix(job), Files: job.Files, Units: dividedOf(job)}
		record.Jobs = append(record.Jobs, saved)
		for _, entry := range entries {
			if len(s.parts) == 0 && strings.HasPrefix(entry.Name(), saved.Reports) {
				_ = os.Remove(filepath.Join(s.SaveTo, entry.Name())) // if it stays, the new report replaces it
			}
		}
		for _, p := range runner.Those(s.parts, func(p *part) bool { return p.job == job }) {
			saved.take(p)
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

// maxReruns is far more failures than a report shows.
const maxReruns = 500

// take notes what the job's reports do not say.
func (j *shardJob) take(p *part) {
	j.Finished, j.Executed = p.ended, count(p.tests).executed()
	j.Timings, j.Wall = p.timings(), p.took.Milliseconds()
	if failures := failed(p.tests); len(failures) > 0 {
		j.Failure = failures[0].Message
	}
	for _, test := range p.tests {
		j.Stopped = j.Stopped || test.stopped != nothing || test.Status == results.Failed && test.Name == ""
		if test.Reproduce != "" && len(j.Reruns) < maxReruns {
			j.Reruns = append(j.Reruns, savedCommand{test.File, test.Name, test.Variant, test.Reproduce})
		}
	}
	doubts := p.errors[min(p.reportedErrors, len(p.errors)):]
	if p.reruns > 0 && len(p.attempts) > 0 {
		j.Outcomes, doubts = slices.Clone(p.attempts), p.errors
	}
	for _, doubt := range doubts {
		j.Doubts = append(j.Doubts, doubt.Message)
	}
}
