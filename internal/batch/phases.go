package batch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/testvet/testvet/internal/base/atomicfile"
	"github.com/testvet/testvet/internal/base/terminal"
	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/execute"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/verify"
)

func (s *session) analyse(context.Context) error {
	if err := s.folder.write(analysisFile, func(w io.Writer) error { return s.Pages.Analysis(w, s.plan, s.reportedPath) }); err != nil {
		return err
	}
	s.summarise(Analysis, s.say("summary.analysis", len(s.spec.Inputs), len(s.spec.Outputs), len(s.spec.Rules), len(s.spec.Requirements), len(s.plan.Problems)), analysisFile)
	for _, problem := range s.plan.Problems {
		s.print(fmt.Sprintf("  %s:%d: %s: %s", s.shownPath, problem.Line, s.say("kind."+string(problem.Kind)), s.plan.Language.Of(problem.Text)))
	}
	return nil
}

func (s *session) listCases(context.Context) error {
	if err := s.folder.write(casesFile, func(w io.Writer) error { return s.Pages.Cases(w, s.plan, s.reportedPath) }); err != nil {
		return err
	}
	levels := map[int]int{}
	for _, c := range s.plan.Data.Cases {
		levels[c.Level]++
	}
	s.summarise(Cases, s.say("summary.cases", len(s.plan.Data.Cases), levels[spec.Automatic], levels[spec.Judged], levels[spec.HandedOff]), casesFile)
	return nil
}

func (s *session) writeData(context.Context) error {
	encoded, err := s.plan.Data.Encode()
	if err != nil {
		return err
	}
	for name, content := range map[string][]byte{dataset.SchemaFile: dataset.Schema, dataFile: encoded} {
		if err := atomicfile.Write(filepath.Join(s.folder.path, name), content); err != nil {
			return err
		}
	}
	if s.master != nil {
		if err := s.folder.writeJSON(masterFile, storedMaster{stateVersion, s.master.Only(s.spec.Master)}); err != nil {
			return err
		}
	}
	counts, err := s.verify()
	if err != nil {
		return errors.Join(err, s.folder.finish(Data)) // so that --resume reads the corrected file
	}
	s.summarise(Data, s.say("summary.data", counts.Valid, counts.Invalid, counts.Open, counts.Malformed, counts.Rows), dataFile)
	return nil
}

func (s *session) verify() (verify.Counts, error) {
	counts, err := verify.Check(s.spec, s.plan.Data)
	if err != nil {
		return counts, fmt.Errorf("%s does not hold to the specification, so nothing was run; correct or remove these cases:\n%w", dataFile, err)
	}
	return counts, nil
}

func (s *session) execute(ctx context.Context) error {
	if s.results == nil {
		if err := s.runCases(ctx); err != nil {
			return err
		}
	}
	// Stored before the questions too, so that Ctrl-C at one of them loses no run.
	if err := errors.Join(s.storeResults(), s.folder.finish(Execution)); err != nil {
		return err
	}
	if s.Prompter != nil {
		if err := errors.Join(s.askVerdicts(ctx), s.storeResults()); err != nil {
			return err
		}
	}
	report := s.report()
	s.summarise(Execution, s.say("summary.execution", report.Totals.Passed, report.Totals.Failed, report.Totals.Skipped, fmt.Sprintf("%.1f", report.Seconds)), resultsFile)
	return nil
}

func (s *session) storeResults() error {
	if err := s.folder.write(logFile, func(w io.Writer) error { return s.Pages.Log(w, s.report()) }); err != nil {
		return err
	}
	return s.folder.writeJSON(resultsFile, s.results)
}

func (s *session) runCases(ctx context.Context) (err error) {
	options := execute.Options{
		Plan: s.plan, Project: s.Root, Source: filepath.Dir(s.Spec), Folder: filepath.Join(s.folder.path, casesFolder),
		Workers: s.Workers, Timeout: s.Timeout,
		Secrets: s.secrets,
	}
	if options.Allowed, err = s.askConsent(ctx); err != nil {
		return err
	}
	if options.Server, options.Comparer, err = s.openDatabase(ctx); err != nil {
		return err
	}
	if options.Server != nil && options.Comparer.Main == nil && len(s.spec.Totals) == 0 {
		s.print("  " + s.say("summary.no-main"))
	}
	progress := terminal.StartProgress(s.Stderr, s.say("phase.4"), len(s.plan.Data.Cases))
	options.Done = progress.Step
	s.results, err = execute.Run(ctx, options)
	progress.Stop()
	if located, ok := errors.AsType[*execute.LineError](err); ok {
		err = s.atLine(fmt.Errorf("%d: %w", located.Line, err))
	}
	if closeErr := closeServer(options.Server); closeErr != nil {
		fmt.Fprintln(s.Stderr, "testvet:", s.secrets.Mask(closeErr.Error())) // the results still stand
	}
	return err
}

func (s *session) writeReport(context.Context) error {
	report := s.report()
	report.Phase = int(Report)
	pages := map[string]func(io.Writer, *outcome.Report) error{finalFile: s.Pages.Final, sarifFile: s.Pages.SARIF, junitFile: s.Pages.JUnit}
	for name, page := range pages {
		if err := s.folder.write(name, func(w io.Writer) error { return page(w, report) }); err != nil {
			return err
		}
	}
	if err := s.folder.writeJSON(rawFile, report); err != nil {
		return err
	}
	s.summarise(Report, s.say("summary.report", len(report.Failures)), finalFile)
	s.print("")
	return nil
}
