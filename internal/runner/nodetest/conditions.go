package nodetest

import (
	_ "embed"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/node"
)

//go:embed hook.cjs
var hook string

func (Adapter) Lacks(job *runner.Job, how condition.How) string {
	if how == condition.Reverse || how == condition.Twice {
		return "it starts each test as it is declared, and only once"
	}
	return node.Lacks(how, job.Flags.Value("--test-concurrency") == "1")
}

func (Adapter) Impose(job *runner.Job, trial runner.Trial, out string, call *runner.Invocation) {
	node.Preload(job, trial, out, call, hook)
}
