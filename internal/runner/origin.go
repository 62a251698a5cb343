package runner

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/workspace/script"
)

// ScriptLimit is the least that a script gets for its set-up or clean-up, which a short limit for the tests does not mean.
const ScriptLimit = 30 * time.Minute

// origin ties a tool to the script that starts it.
type origin struct {
	session *script.Session
	call    script.Call
	tier    Tier                  // by the script's name
	secrets func() *secret.Masker // also those in its shell files

	mutex    sync.Mutex
	relisted bool
	failed   atomic.Bool
}

func (o *origin) label() string {
	if o.call.Nth > 1 {
		return fmt.Sprint(o.call.Script.Name, " ", o.call.Nth)
	}
	return o.call.Script.Name
}

// bind makes the tool start as a script's call does.
func (t *Tool) bind(call script.Call) {
	entry := t.Adapter.(Scripted).Entry()
	t.origin.call, t.Env, t.Wrapped, t.Missing = call, call.Env, call.Wrapped, ""
	t.Program, t.Flags = entry.Locate(t, call), entry.Grammar.Parse(call.Args)
}

// Script describes the script that starts the tool: its name, and the other programs that it runs.
func (t *Tool) Script() (name string, steps []string) {
	if t.origin == nil {
		return "", nil
	}
	for _, step := range t.origin.session.Steps {
		steps = append(steps, t.Secrets().Mask(step))
	}
	return t.origin.session.Script.String(), steps
}

// IsSetUp reports whether the tool's script gives it variables.
func (t *Tool) IsSetUp() bool { return t.origin != nil && t.origin.call.SetsVariables() }

// ScriptTier returns the tier that the name of the tool's script tells, if any.
func (t *Tool) ScriptTier() Tier {
	if t.origin == nil {
		return ""
	}
	return t.origin.tier
}

// Enter runs the job's script up to its runner, unless that is done. It fails if the runner cannot start.
func (j *Job) Enter(ctx context.Context) error {
	if j.origin != nil {
		j.origin.mutex.Lock()
		defer j.origin.mutex.Unlock()
	}
	if j.Missing != "" {
		return errors.New(j.Missing)
	} else if j.origin == nil {
		return nil
	}
	call, prepared, err := j.origin.session.Reach(ctx, j.origin.call.Key)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(call, j.origin.call) { // its programs may compute arguments and variables
		j.bind(call)
	}
	if prepared && !j.origin.relisted {
		j.origin.relisted = true
		j.relist(ctx)
	}
	return nil
}

// relist takes in the tests that the script's programs made, as a compiler does. In a sharded run each shard runs them.
func (j *Job) relist(ctx context.Context) {
	if j.Guessed || len(j.foreign) == 0 { // it runs whatever the runner finds
		return
	}
	claims, planned := j.plan.claims, SetOf(j.AllFiles())
	j.plan.claims = map[string]*Tool{}
	fresh := Those(j.Adapter.List(ctx, j.Tool, j.plan), func(m Member) bool { return !planned[m.File] })
	j.plan.claims, j.Members = claims, slices.Concat(j.Members, fresh)
	j.assign(slices.Concat(j.Own, Those(fresh, func(m Member) bool { return j.plan.Asked(m.File) })))
}

// Leave notes how a trial of the job ended, which its script learns in the end.
func (j *Job) Leave(passed bool) {
	if j.origin != nil && !passed {
		j.origin.failed.Store(true)
	}
}

// ScriptFault is a script that failed after its tests had passed.
type ScriptFault struct {
	Job     *Job // the last that it started
	Message string
}

// Finish runs what the jobs' scripts do after their tests, such as their clean-up and further checks.
// passed says whether a job counts as passed in the end; nil goes by its trials.
func Finish(ctx context.Context, jobs []*Job, passed func(*Job) bool) (faults []ScriptFault) {
	if passed == nil {
		passed = func(job *Job) bool { return !job.origin.failed.Load() }
	}
	finished := map[*script.Session]bool{}
	for _, job := range slices.Backward(jobs) {
		if job.origin == nil || finished[job.origin.session] {
			continue
		}
		finished[job.origin.session] = true
		failed := slices.ContainsFunc(jobs, func(other *Job) bool {
			return other.origin != nil && other.origin.session == job.origin.session && !passed(other)
		})
		if err := job.origin.session.Finish(ctx, !failed); err != nil {
			faults = append(faults, ScriptFault{job, strings.TrimSpace(job.Secrets().With(job.Env...).Mask(Plain(err.Error())))})
		}
	}
	return faults
}
