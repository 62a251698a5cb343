package mocha

import (
	_ "embed"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/node"
)

//go:embed hook.cjs
var hook string

func (Adapter) Lacks(job *runner.Job, how condition.How) string {
	return node.Lacks(how, !job.Uses("--parallel"))
}

func (Adapter) Impose(job *runner.Job, trial runner.Trial, out string, call *runner.Invocation) {
	node.Preload(job, trial, out, call, hook)
}
