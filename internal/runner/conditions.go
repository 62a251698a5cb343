package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/testvet/testvet/internal/runner/condition"
)

// Imposer is an adapter that can impose conditions beyond those that the environment sets.
type Imposer interface {
	// Lacks says why it cannot impose a condition on a job, or is "".
	Lacks(job *Job, how condition.How) string
	// Impose adds a trial's conditions and repetitions to what Command has returned.
	Impose(job *Job, trial Trial, out string, call *Invocation)
}

// Builder is an adapter that builds what a trial needs before Command is asked.
type Builder interface {
	Build(ctx context.Context, job *Job, trial Trial) error
}

// Lacks says why a condition cannot be imposed on the job's tests, or is "".
func (j *Job) Lacks(how condition.How) string {
	imposer, imposes := j.Adapter.(Imposer)
	switch traits := j.Traits(); {
	case !traits.ExactNames || traits.Opaque:
		return "it cannot run one test by name, which a proof needs"
	case how == condition.Race && !traits.Races:
		return "it has no race detector, or that needs a C compiler"
	case imposes:
		return imposer.Lacks(j, how)
	case slices.Contains([]condition.How{condition.Zone, condition.Language, condition.Alone, condition.With, condition.InFile}, how):
		return ""
	}
	return "testvet has no preload for it"
}

// CanSpell reports whether Reproduce gives a command with all of a trial's conditions.
func (j *Job) CanSpell(trial Trial) bool {
	if condition.NeedPreload(trial.Conditions) || len(trial.Tests) > 1 && !j.Traits().KeepsOrder {
		return false
	}
	once := trial
	once.Repeat = 0
	_, call := j.Invoke(trial, "")
	return len(call.Helpers) == 0 && (trial.Repeat < 2 || !slices.Equal(call.Args, j.Adapter.Command(j, once, "").Args))
}

func (j *Job) impose(trial Trial, out string, call *Invocation) {
	if len(trial.Conditions) == 0 && trial.Repeat < 2 {
		return
	}
	call.Env = append(call.Env, condition.Environment(trial.Conditions)...)
	if imposer, imposes := j.Adapter.(Imposer); imposes {
		imposer.Impose(j, trial, out, call)
	}
}

// AddHelper has a file written into the folder out before the runner starts, and returns its path.
func (i *Invocation) AddHelper(out, name, content string) string {
	if i.Helpers == nil {
		i.Helpers = map[string]string{}
	}
	file := filepath.Join(out, name)
	i.Helpers[file] = content
	return file
}

// Getenv returns a variable as the runner would find it.
func (t *Tool) Getenv(name string) string {
	for _, setting := range slices.Backward(t.Env) {
		if value, found := strings.CutPrefix(setting, name+"="); found {
			return value
		}
	}
	return os.Getenv(name)
}

// Builds keeps what adapters have built for later trials, so the code and the overlay must not change while it is in use.
type Builds struct {
	Folder string
	mutex  sync.Mutex
	built  map[string]*build
}

type build struct {
	mutex sync.Mutex
	file  string
	done  bool
	err   error
}

// NewBuilds keeps them in a folder that the caller removes.
func NewBuilds(folder string) *Builds { return &Builds{Folder: folder, built: map[string]*build{}} }

func (b *Builds) find(key string) *build {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.built[key] == nil {
		b.built[key] = &build{file: filepath.Join(b.Folder, fmt.Sprint("build-", len(b.built)))}
	}
	return b.built[key]
}

// Once has a file made, unless that has been tried under the same key. Others who want it meanwhile wait.
func (b *Builds) Once(ctx context.Context, key string, create func(file string) error) error {
	one := b.find(key)
	one.mutex.Lock()
	defer one.mutex.Unlock()
	if !one.done {
		one.err = create(one.file)
		one.done = one.err == nil || ctx.Err() == nil
	}
	return one.err
}

// File returns what Once has made, or "". A nil Builds has nothing.
func (b *Builds) File(key string) string {
	if b == nil {
		return ""
	}
	one := b.find(key)
	one.mutex.Lock()
	defer one.mutex.Unlock()
	if !one.done || one.err != nil {
		return ""
	}
	return one.file
}
