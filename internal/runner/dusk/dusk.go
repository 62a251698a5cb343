// Package dusk runs Laravel Dusk.
package dusk

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/secret"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/php"
	"github.com/testvet/testvet/internal/runner/phpunit"
	"github.com/testvet/testvet/internal/workspace"
)

// Adapter is Dusk's.
type Adapter struct{ phpunit.Adapter }

func (Adapter) Name() runner.Name { return "dusk" }

func (Adapter) Entry() runner.Entry {
	return php.Entry("dusk", phpunit.Grammar, func(_ *workspace.Tree, _, name string, arguments []string) int {
		return php.Starts(name, arguments, "", "dusk")
	})
}

func (a Adapter) Traits(version string) runner.Traits {
	traits := a.Adapter.Traits(version)
	traits.Browser, traits.KeepsOrder = true, false
	return traits
}

func (a Adapter) Detect(_ context.Context, plan *runner.Planner) []*runner.Tool {
	tools := plan.Called(a)
	for _, dir := range runner.Distinct(plan.Tree.Named("artisan"), path.Dir) {
		if php.Needs(plan.Tree, dir, "laravel/dusk") && !plan.Scripted(a, dir) {
			tool := php.Bare(a, plan, dir, plan.Tree.Upward(dir, "composer.json"), "artisan", "dusk")
			tool.Rank, tools = runner.OfBrowser, append(tools, tool)
		}
	}
	for _, tool := range tools {
		tool.Config = cmp.Or(plan.Tree.First(tool.Dir, "phpunit.dusk.xml", "phpunit.dusk.xml.dist"), tool.Config)
	}
	return tools
}

func (Adapter) List(_ context.Context, tool *runner.Tool, plan *runner.Planner) []runner.Member {
	tree := plan.Tree
	tool.Server = secret.ParseEnv(tree.Text(tree.First(tool.Dir, ".env.dusk.local", ".env.dusk", ".env")))["APP_URL"]
	return runner.MembersOf(runner.Those(tree.Under(path.Join(tool.Dir, "tests/Browser")), func(file string) bool {
		return strings.HasSuffix(file, "Test.php") && !php.IsBase(tree, file)
	}), runner.E2E)
}

func (a Adapter) Command(job *runner.Job, trial runner.Trial, out string) runner.Invocation {
	whole := *job
	if job.Everything(job.Selection(trial)) { // its own config has the tests
		whole.Files = nil
	}
	call := a.Adapter.Command(&whole, trial, out)
	call.Args = slices.Insert(call.Args, len(job.Program), "--without-tty")
	return call
}
