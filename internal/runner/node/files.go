package node

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/lang/js/modules"
	"github.com/testvet/testvet/internal/lang/js/settings"
	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/treesitter"
)

// TestFiles goes by names, for when no runner can be asked.
func TestFiles(tree *workspace.Tree, dir string) []string {
	return runner.Those(tree.Under(dir), func(file string) bool {
		folder := path.Base(path.Dir(file))
		isNamed := workspace.NameFits(file, "*.test.*", "*.spec.*", "*-test.*", "*-spec.*", "test.*") || folder == "__tests__"
		isCode := slices.Contains(workspace.ScriptExtensions, path.Ext(file)) && !strings.HasSuffix(file, ".d.ts") && !workspace.IsSample(file)
		return isCode && (isNamed || (folder == "test" || folder == "tests") && declaresTest().MatchString(tree.Text(file))) && folder != "scripts"
	})
}

var declaresTest = lazy.Regexp(`(?m)^\s*(?:describe|it|test|suite)(?:\.\w+)?\(`)

// Guess lists a tool's files by name alone.
func Guess(tool *runner.Tool, plan *runner.Planner) []runner.Member {
	tool.Guessed = true
	files := runner.Those(TestFiles(plan.Tree, tool.Dir), func(file string) bool {
		tier := runner.TierOfPath(file)
		if tool.Tier != "" {
			return !plan.Taken(file, tool) && tool.Tier == cmp.Or(tier, runner.Unit)
		}
		return !plan.Taken(file, tool) && (tier == tool.ScriptTier() || !plan.HasTool(tool.Dir, tier))
	})
	return runner.MembersOf(files, "")
}

// Covered reports whether other tools run all of a tool's tests already, so that it need not be asked.
func Covered(tool *runner.Tool, plan *runner.Planner) bool {
	files := TestFiles(plan.Tree, tool.Dir)
	return tool.Rank != runner.OfTestScript && tool.Tier == "" && len(files) > 0 &&
		!slices.ContainsFunc(files, func(file string) bool { return !plan.Taken(file, tool) })
}

// Settings returns the literals of a tool's config, as settings.Read does.
func Settings(tool *runner.Tool) any {
	return settings.Read(&modules.Loader{Files: tool.Tree.Record(), Parse: treesitter.Parse}, tool.Config)
}

// Address returns a setting if it is the fixed address of a server, or else "".
func Address(setting any) string {
	if address, _ := setting.(string); strings.HasPrefix(address, "http") {
		return address
	}
	return ""
}
