// Package health checks whether a project is ready for its tests, and knows the fixes for what is not.
// Checking changes nothing.
package health

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/workspace"
)

// Status is the outcome of a check.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Problem Status = "problem"
	Unknown Status = "unknown" // it cannot be told from here
)

// Check is one question about one folder.
type Check struct {
	Name   string `json:"name"`
	Dir    string `json:"dir"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    *Fix   `json:"-"`
}

// Ask gets a value from the user. It is nil when nobody is there.
type Ask func(question string) (string, error)

// Fix is one step that changes the project.
type Fix struct {
	Title    string // what it does; equal titles are one fix
	NeedsYes bool   // --fix is not enough
	// Apply returns what the user must still do, if anything.
	Apply func(ctx context.Context, ask Ask) (remark string, err error)
}

const (
	fixTimeout   = 10 * time.Minute
	checkTimeout = 30 * time.Second
)

// project is the folder of one or more runners of one stack.
type project struct {
	*workspace.Tree
	dir, stack string
}

func (p project) settings(file string) map[string]string { return secret.ParseEnv(p.Text(file)) }

func (p project) check(name string, status Status, format string, arguments ...any) Check {
	return Check{Name: name, Dir: p.dir, Status: status, Detail: fmt.Sprintf(format, arguments...)}
}

func (p project) commandFix(arguments ...string) *Fix {
	return p.fixBy(runner.Command{Args: arguments, Dir: p.dir})
}

// fixBy leaves the command's settings out of the title: they are the database's address.
func (p project) fixBy(command runner.Command) *Fix {
	return &Fix{
		Title: "run " + runner.Command{Args: command.Args, Dir: command.Dir}.String(),
		Apply: func(ctx context.Context, _ Ask) (string, error) {
			_, err := command.Run(ctx, p.Tree, fixTimeout)
			return "", err
		},
	}
}

// Inspect runs the checks that apply to the jobs.
func Inspect(ctx context.Context, tree *workspace.Tree, jobs []*runner.Job) []Check {
	var checks []Check
	for i, job := range jobs {
		sameProject := func(other *runner.Job) bool { return other.Dir == job.Dir && other.Stack == job.Stack }
		if job.Stack == "" || slices.ContainsFunc(jobs[:i], sameProject) {
			continue
		}
		at := project{tree, job.Dir, job.Stack}
		siblings := slices.DeleteFunc(slices.Clone(jobs), func(other *runner.Job) bool { return !sameProject(other) })
		checks = slices.Concat(checks, at.dependencies(siblings), at.prismaClient(), at.sqlcCode(), at.envFile(),
			at.migrations(ctx), at.buildTags(siblings), at.servers(ctx, siblings), at.leftovers(ctx))
	}
	return checks
}

func (p project) buildTags(jobs []*runner.Job) []Check {
	if idle := jobs[0].IdleTags; len(idle) > 0 {
		return []Check{p.check("build tags", Problem,
			"no tier runs the tests tagged %s; add the tag to a tier under run.tiers in the config", strings.Join(idle, ", "))}
	}
	var used []string
	for _, job := range jobs {
		if job.Tags() != "" {
			used = append(used, fmt.Sprintf("-tags=%s for %s", job.Tags(), job.Tier))
		}
	}
	if len(used) == 0 {
		return nil
	}
	return []Check{p.check("build tags", OK, "%s", strings.Join(slices.Compact(used), ", "))}
}
