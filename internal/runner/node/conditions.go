package node

import (
	"embed"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
)

//go:embed preload
var preload embed.FS

// Preload loads the probe into each Node process of a trial that needs it. hook is the runner's own
// part, which requires ./index.cjs.
func Preload(job *runner.Job, trial runner.Trial, out string, call *runner.Invocation, hook string) {
	if !condition.NeedPreload(trial.Conditions) && trial.Repeat < 2 {
		return
	}
	files, _ := preload.ReadDir("preload") // embedded
	for _, file := range files {
		text, _ := preload.ReadFile("preload/" + file.Name())
		call.AddHelper(out, file.Name(), string(text))
	}
	// Ours comes first, so that what the project preloads finds the patched functions.
	options := "--require " + strconv.Quote(filepath.ToSlash(call.AddHelper(out, "hook.cjs", hook))) + " " + job.Getenv("NODE_OPTIONS")
	call.Env = append(call.Env, "NODE_OPTIONS="+strings.TrimSpace(options), condition.Settings(job.Tree.Root, trial.Conditions, trial.Repeat))
	if trial.Builds != nil && job.Getenv("NODE_COMPILE_CACHE") == "" { // from Node 22 on, it spares each later start the compiling
		call.Env = append(call.Env, "NODE_COMPILE_CACHE="+filepath.Join(trial.Builds.Folder, "node"))
	}
}

// Lacks says what does not apply to any runner on Node. serial says that it runs its files one after another.
func Lacks(how condition.How, serial bool) string {
	switch {
	case how.Kind() == condition.Schedule:
		return "JavaScript has no goroutines; late timers and I/O change the order of its work"
	case how.Kind() == condition.Parallel && serial:
		return "it runs its files one after another"
	case slices.Contains([]condition.How{condition.Sleep, condition.Map}, how):
		return "JavaScript has no such thing"
	}
	return ""
}
