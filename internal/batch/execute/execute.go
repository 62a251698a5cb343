// Package execute runs the job on each case, in a folder and a database of the case's own.
package execute

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc/pool"

	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/batch/cases"
	"github.com/testvet/testvet/internal/batch/compare"
	"github.com/testvet/testvet/internal/batch/database"
	"github.com/testvet/testvet/internal/batch/outcome"
	"github.com/testvet/testvet/internal/batch/spec"
)

// Options says what to run, and where.
type Options struct {
	Plan     *cases.Plan
	Comparer *compare.Comparer
	Server   database.Server // nil for a job without a database
	Project  string          // the root of the files that the job may need
	Source   string          // the folder of the specification and the job
	Folder   string          // where the cases' folders go; it is emptied first
	Workers  int
	Timeout  time.Duration   // for each run
	Allowed  map[string]bool // the interruptions whose commands may run
	Secrets  *secret.Masker
	Done     func() // called after each case
}

type executor struct {
	Options
	spec      *spec.Spec
	workspace *workspace

	referenceOnce sync.Once
	reference     reference
}

// Run gives a result for every case. It fails only if the job cannot be run at all, or if ctx ends.
func Run(ctx context.Context, options Options) (*outcome.Results, error) {
	started := time.Now()
	if err := os.RemoveAll(options.Folder); err != nil {
		return nil, cannotWrite(err)
	}
	e := &executor{Options: options, spec: options.Plan.Spec}
	var err error
	if e.workspace, err = newWorkspace(options.Project, options.Source, e.spec.Commands()); err != nil {
		return nil, err
	}
	defer e.workspace.close()
	var trials []*trial
	for _, c := range options.Plan.Data.Cases {
		trials = append(trials, e.newTrial(c))
	}
	// The first case runs alone: a job that hangs on it would take a timeout for every other.
	if err := trials[0].run(ctx); err != nil {
		return nil, err
	}
	together, alone := e.schedule(trials[1:])
	for _, t := range trials[1:] {
		t.blocked = trials[0].result.Cause == outcome.Timeout
	}
	if err := runAll(ctx, together, options.Workers); err != nil {
		return nil, err
	}
	if err := runAll(ctx, alone, 1); err != nil {
		return nil, err
	}
	e.locate(trials)
	results := &outcome.Results{Version: outcome.Version, Unchecked: e.unchecked(trials)}
	for _, t := range trials {
		results.Cases = append(results.Cases, t.result)
	}
	e.Secrets.Apply(results)
	results.Seconds = time.Since(started).Seconds()
	return results, nil
}

// schedule starts the long cases first. A shared database, or a command that may disturb the whole
// machine, makes a case run alone.
func (e *executor) schedule(trials []*trial) (together, alone []*trial) {
	for _, t := range trials {
		if in := t.interruption(); e.Server != nil && e.Server.Shared() || in != nil && len(in.Command.Args) > 0 {
			alone = append(alone, t)
		} else {
			together = append(together, t)
		}
	}
	size := func(t *trial) int {
		if t.bulk() {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(together, func(a, b *trial) int { return cmp.Compare(size(b), size(a)) })
	return together, alone
}

func runAll(ctx context.Context, trials []*trial, workers int) error {
	group := pool.New().WithMaxGoroutines(max(workers, 1)).WithContext(ctx).WithCancelOnError().WithFirstError()
	for _, t := range trials {
		group.Go(t.run)
	}
	return group.Wait()
}

// unchecked lists the lines whose values no case has compared, so that none of them passes by default.
func (e *executor) unchecked(trials []*trial) []string {
	return slices.DeleteFunc(e.Comparer.Evaluable(), func(id string) bool {
		return slices.ContainsFunc(trials, func(t *trial) bool { return t.evaluated[id] })
	})
}
