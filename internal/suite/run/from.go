package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/testid"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/adapters"
	"github.com/testvet/testvet/internal/runner/ingest/coverage"
	"github.com/testvet/testvet/internal/runner/ingest/mutation"
	"github.com/testvet/testvet/internal/runner/ingest/reportfile"
	"github.com/testvet/testvet/internal/runner/ingest/results"
	"github.com/testvet/testvet/internal/suite/history"
)

// input is one report, with those that completed it.
type input struct {
	file string // relative to the root if it lies there
	*results.Report
	keys      map[string]results.Status
	completed bool
	saved     *shardJob
}

// FromReports treats existing reports, or folders of them, as one run. It starts no runner.
func FromReports(ctx context.Context, options Options, paths []string) (*Result, error) {
	s, err := newSession(ctx, options)
	if err != nil {
		return nil, err
	}
	s.result.Started = time.Now()
	inputs, err := s.readAll(ctx, paths)
	if err != nil {
		return nil, err
	}
	for _, in := range inputs {
		if in.Terse && slices.ContainsFunc(in.Attempts, hasFailed) {
			s.notice(in.file, "Vitest's JSON leaves out causes and the errors of beforeAll; give its JUnit report too")
		}
	}
	s.sortIntoParts(inputs)
	var files []string
	for _, p := range s.parts {
		for _, attempt := range p.attempts {
			file, _ := s.index.File(attempt.ID)
			files = append(files, file)
		}
	}
	slices.Sort(files)
	s.lint(ctx, slices.Compact(files))
	for _, p := range s.parts {
		s.describe(p)
	}
	for _, tier := range runner.Tiers() {
		if len(s.partsOf(tier)) > 0 {
			s.result.Tiers = append(s.result.Tiers, s.tally(tier))
		}
	}
	if s.result.Mutation != nil {
		s.result.Tiers = append(s.result.Tiers, s.scoredTier())
	}
	if slices.Contains(s.Tiers, runner.Contract) {
		s.result.Tiers = append(s.result.Tiers, s.contractTier())
	}
	s.conclude(ctx, s.codeOf(ctx, inputs))
	return s.result, nil
}

func hasFailed(attempt results.Attempt) bool { return attempt.Status == results.Failed }

// codeOf trusts the checkout only in CI, where the reports come from the jobs just before.
func (s *Session) codeOf(ctx context.Context, inputs []*input) history.Code {
	for _, in := range inputs {
		if in.Commit != "" {
			return history.Code{Commit: in.Commit, Dirty: in.Dirty}
		}
	}
	if len(s.records) > 0 && s.records[0].Code.Commit != "" {
		return s.records[0].Code
	}
	if os.Getenv("CI") != "" {
		return history.CurrentCode(ctx, s.Root, slices.Concat(s.Outputs, s.readFiles)...)
	}
	return history.Code{}
}

func (s *Session) readAll(ctx context.Context, paths []string) ([]*input, error) {
	var inputs []*input
	reader := results.NewReader(results.Options{Root: s.Root})
	// The other reports still count, and the run cannot pass.
	lose := func(file string, err error) {
		problem := results.Failure{Message: fmt.Sprintf("cannot read the report %s: %v", s.shown(file), err)}
		inputs = append(inputs, &input{file: s.shown(file), Report: &results.Report{Errors: []results.Failure{problem}}})
	}
	seen := map[string]bool{}
	for _, named := range paths {
		if _, err := os.Stat(named); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w; check the path, and that the tests ran", named, errors.Unwrap(err))
		}
		for _, file := range reportfile.List(named, seen, lose) {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if isRecord, err := s.readRecord(file); isRecord {
				if s.readFiles = append(s.readFiles, s.shown(file)); err != nil {
					lose(file, err)
				}
				continue
			}
			switch in, err := s.readOne(ctx, reader, file); {
			case err == nil && in.Report != nil:
				inputs = join(inputs, in)
			case err == nil:
			case file == named || errors.Is(err, results.ErrDamaged):
				lose(file, err)
			case !reportfile.HasReportName(file): // a screenshot, a trace or a log
			case errors.Is(err, results.ErrUnknownFormat):
				s.notice(in.file, "it was passed over, since it is no report of tests, coverage or mutation")
			default:
				lose(file, err)
			}
		}
	}
	if len(s.records) > 0 {
		return s.mergeShards(inputs), nil
	}
	if len(inputs) == 0 && len(s.readCoverage) == 0 && s.result.Mutation == nil {
		return nil, errors.New("no report was found there; name the files that the runners wrote")
	}
	return append(inputs, missingShards(s.readFiles)...), nil
}

// shown spells a path relative to the root if it lies there.
func (s *Session) shown(file string) string {
	if relative, err := filepath.Rel(s.Root, file); err == nil && filepath.IsLocal(relative) {
		file = relative
	}
	return filepath.ToSlash(file)
}

// readOne returns an input without a Report for coverage and mutation, which it adds to the session.
func (s *Session) readOne(ctx context.Context, reader *results.Reader, file string) (*input, error) {
	in := &input{file: s.shown(file), keys: map[string]results.Status{}}
	s.readFiles = append(s.readFiles, in.file)
	var err error
	if in.Report, err = reader.Read(file); err == nil {
		for i := range in.Attempts {
			id := &in.Attempts[i].ID
			if id.File == "" {
				id.File = s.index.Search(ctx, id.Name)
			}
			for _, key := range []string{id.Key(), withoutFolder(*id)} {
				if in.keys[key] != results.Failed {
					in.keys[key] = in.Attempts[i].Status
				}
			}
		}
		for _, warning := range in.Warnings {
			s.notice(in.file, "%s", warning)
		}
		return in, nil
	}
	if errors.Is(err, results.ErrDamaged) {
		return in, err
	}
	profile, coverageErr := coverage.Read(file, s.Root, "")
	if coverageErr == nil {
		s.readCoverage[in.file] = profile
		return in, nil
	}
	report, mutationErr := mutation.Read(file, s.Root, "")
	if mutationErr == nil {
		s.result.Mutation = mutation.Merge(s.result.Mutation, report)
		return in, nil
	}
	if errors.Is(err, results.ErrUnknownFormat) && !errors.Is(coverageErr, coverage.ErrUnknownFormat) {
		err = errors.Unwrap(coverageErr) // it is a damaged one of that kind
	} else if errors.Is(err, results.ErrUnknownFormat) && !errors.Is(mutationErr, mutation.ErrUnknownFormat) {
		err = errors.Unwrap(mutationErr)
	}
	return in, err
}

// join lets a JUnit report and a JSON report of one process complete each other.
func join(inputs []*input, next *input) []*input {
	for _, earlier := range inputs {
		asJSON, asXML := earlier, next
		if earlier.Format == results.JUnit {
			asJSON, asXML = next, earlier
		}
		if earlier.completed || asJSON.Format == "" || asJSON.Format == results.JUnit || asXML.Format != results.JUnit || !ofOneProcess(asJSON, asXML) {
			continue
		}
		if asJSON.Terse { // elsewhere the JSON has it all
			results.Merge(asJSON.Report, asXML.Report)
		}
		earlier.Report, earlier.completed = asJSON.Report, true
		return inputs
	}
	return append(inputs, next)
}

// ofOneProcess goes by the tests, since two runners' reports may share a name, and holds only
// if no failure would be lost.
func ofOneProcess(asJSON, asXML *input) bool {
	sameName := withoutExtension(asJSON.file) == withoutExtension(asXML.file)
	if len(asXML.Attempts) == 0 {
		return sameName && len(asXML.Errors) == 0 && (len(asJSON.Errors) > 0 || !slices.ContainsFunc(asJSON.Attempts, hasName))
	}
	statusOf := func(attempt results.Attempt) results.Status {
		if sameName && !asJSON.Terse { // without the project's files, the two may start their paths in different folders
			return asJSON.keys[withoutFolder(attempt.ID)]
		}
		return asJSON.keys[attempt.ID.Key()]
	}
	isShared := func(attempt results.Attempt) bool { return statusOf(attempt) != "" }
	if !isShared(asXML.Attempts[0]) && (!sameName || !slices.ContainsFunc(asXML.Attempts, isShared)) {
		return false
	}
	isLost := func(attempt results.Attempt) bool {
		status := statusOf(attempt)
		return hasFailed(attempt) && (status == results.Passed || status != results.Failed && !asJSON.Terse)
	}
	return (asJSON.Terse || len(asXML.Errors) == 0) && !slices.ContainsFunc(asXML.Attempts, isLost)
}

func withoutFolder(id testid.ID) string {
	id.File = "/" + filepath.Base(id.File)
	return id.Key()
}

func hasName(attempt results.Attempt) bool { return attempt.ID.Name != "" }

func withoutExtension(file string) string { return strings.TrimSuffix(file, filepath.Ext(file)) }

// missingShards goes by the names that --save-reports gives, for reports without their record.
func missingShards(files []string) []*input {
	numbered := regexp.MustCompile(`-shard-(\d+)-of-(\d{1,4})-`)
	seen, count, example := map[string]bool{}, 0, ""
	for _, file := range files {
		if match := numbered.FindStringSubmatch(filepath.Base(file)); match != nil {
			seen[match[1]], example = true, file
			count, _ = strconv.Atoi(match[2])
		}
	}
	var missing []*input
	for index := 1; index <= count; index++ {
		if !seen[strconv.Itoa(index)] {
			message := fmt.Sprintf("shard %d of %d left no report; see why its job failed", index, count)
			missing = append(missing, &input{file: example, Report: &results.Report{Errors: []results.Failure{{Message: message}}}})
		}
	}
	return missing
}

// sortIntoParts makes a part of each report and tier. A test that several reports have counts once,
// and as failed if any says so.
func (s *Session) sortIntoParts(inputs []*input) {
	worst := map[string]*input{}
	ranks := map[string]int{}
	for _, in := range inputs {
		for _, attempt := range in.Attempts {
			if key, rank := attempt.ID.Key(), 2*severity(attempt.Status)+min(len(attempt.Retries), 1); rank > ranks[key] {
				worst[key], ranks[key] = in, rank
			}
		}
	}
	for _, in := range inputs {
		parts := map[runner.Tier]*part{}
		partOf := func(file, name string) *part {
			tier := s.tierOfReported(in, file, name)
			if parts[tier] == nil {
				parts[tier] = &part{runner: runner.Name(cmp.Or(in.Runner, string(in.Format), "report")), home: in.file, tier: tier, cutShort: in.Partial, saved: in.saved}
				parts[tier].traits = adapters.Named(parts[tier].runner).Traits("")
				s.parts = append(s.parts, parts[tier])
			}
			return parts[tier]
		}
		executed := false
		for _, attempt := range in.Attempts {
			executed = executed || attempt.Status != results.Skipped
			if worst[attempt.ID.Key()] == in {
				file, _ := s.index.File(attempt.ID)
				p := partOf(file, attempt.ID.Name)
				p.attempts = append(p.attempts, attempt)
			}
		}
		if len(in.Errors) == 0 && (len(in.Attempts) == 0 || !executed && len(inputs) == 1 && !s.result.Changed.Narrows()) {
			advice := cmp.Or(in.WhyEmpty, "check the filters of the run that wrote it")
			in.Errors = []results.Failure{{Message: in.file + " holds no test that was executed; " + advice}}
		}
		if len(in.Errors) > 0 {
			p := partOf("", "")
			p.errors, p.cutShort = in.Errors, !executed || in.Partial
		}
	}
}

// tierOfReported takes the user's word if they named one tier.
func (s *Session) tierOfReported(in *input, file, name string) runner.Tier {
	if in.saved != nil && in.saved.Outcomes != nil {
		return in.saved.Tier
	}
	if s.named && len(s.Tiers) == 1 && slices.Contains(runner.Tiers()[:3], s.Tiers[0]) {
		return s.Tiers[0]
	}
	return runner.TierOfReported(adapters.Named(runner.Name(in.Runner)), s.tree, s.Config.Run.Tiers, filepath.Base(in.file), file, name)
}
