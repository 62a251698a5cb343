package vitest

import (
	_ "embed"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/node"
)

//go:embed hook.cjs
var hook string

var (
	oneWorker = lazy.Regexp(`(?:fileParallelism|threads)\s*:\s*false|single(?:Fork|Thread)\s*:\s*true|max(?:Workers|Forks|Threads)\s*:\s*1\b`)
	inBrowser = lazy.Regexp(`browser\s*:\s*\{[^}]*enabled\s*:\s*true`)
)

func (Adapter) Lacks(job *runner.Job, how condition.How) string {
	config := job.Tree.Text(job.Config)
	allInBrowser := job.Uses("--browser") || inBrowser().MatchString(config) && !job.ConfigMentions("projects")
	if allInBrowser && how != condition.Alone && how != condition.With && how != condition.InFile && how != condition.Zone {
		return "its tests run in a browser, which testvet's preload does not reach"
	}
	serial := job.Uses("--no-file-parallelism", "--no-threads") || job.Flags.Value("--fileParallelism") == "false" || job.Flags.Value("--maxWorkers") == "1"
	return node.Lacks(how, serial || oneWorker().MatchString(config))
}

func (Adapter) Impose(job *runner.Job, trial runner.Trial, out string, call *runner.Invocation) {
	node.Preload(job, trial, out, call, hook)
}
