package jest

import (
	_ "embed"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/node"
)

//go:embed hook.cjs
var hook string

var oneWorker = lazy.Regexp(`maxWorkers['"]?\s*:\s*['"]?1\b|jest-serial-runner`)

func (Adapter) Lacks(job *runner.Job, how condition.How) string {
	if (how == condition.Reverse || how == condition.Twice) && (job.Version != "" && !job.AtLeast("27.0.0") || job.ConfigMentions("jasmine2")) {
		return "that needs jest-circus, the default from Jest 27 on"
	}
	serial := job.Uses("--runInBand", "-i") || job.Flags.Value("--maxWorkers") == "1" || job.Flags.Value("-w") == "1"
	return node.Lacks(how, serial || oneWorker().MatchString(job.Tree.Text(job.Config)))
}

func (Adapter) Impose(job *runner.Job, trial runner.Trial, out string, call *runner.Invocation) {
	node.Preload(job, trial, out, call, hook)
}
