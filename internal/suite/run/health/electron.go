package health

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// leftovers lists processes by the file that they run, which must be this project's own Electron.
// A word in the command line would match editors too.
func (p project) leftovers(ctx context.Context) []Check {
	const name = "Electron processes"
	installed := p.Upward(p.dir, "node_modules/electron/dist")
	folder, err := filepath.EvalSymlinks(p.Abs(installed))
	if p.stack != "node" || installed == "" || err != nil {
		return nil
	}
	if !strings.HasPrefix(folder, p.Root+string(filepath.Separator)) {
		return []Check{p.check(name, Unknown, "Electron is installed outside the project, so its processes may be another's")}
	}
	ids := runningFrom(ctx, folder)
	if len(ids) == 0 {
		return []Check{p.check(name, OK, "none is left over")}
	}
	list := strings.Join(ids, ", ")
	check := p.check(name, Problem, "this project's Electron is still running, with the process ids %s", list)
	check.Fix = &Fix{
		Title: "end the Electron processes " + list, NeedsYes: true,
		Apply: func(ctx context.Context, _ Ask) (string, error) {
			var problems []error
			for _, id := range runningFrom(ctx, folder) { // an id may have gone to another program since
				if slices.Contains(ids, id) {
					problems = append(problems, end(id))
				}
			}
			return "", errors.Join(problems...)
		},
	}
	return []Check{check}
}

func end(id string) error {
	number, err := strconv.Atoi(id)
	if err != nil {
		return err
	}
	process, err := os.FindProcess(number)
	if err == nil {
		err = process.Kill()
	}
	if errors.Is(err, os.ErrProcessDone) {
		return nil
	}
	return err
}

func runningFrom(ctx context.Context, folder string) []string {
	running := programs(ctx)
	maps.DeleteFunc(running, func(_, program string) bool { return !strings.HasPrefix(program, folder+string(filepath.Separator)) })
	return slices.Sorted(maps.Keys(running))
}

// programs maps process ids to the files that they run.
func programs(ctx context.Context) map[string]string {
	running := map[string]string{}
	if runtime.GOOS == "linux" {
		links, _ := filepath.Glob("/proc/[0-9]*/exe")
		for _, link := range links {
			running[filepath.Base(filepath.Dir(link))], _ = os.Readlink(link)
		}
		return running
	}
	lister := exec.CommandContext(ctx, "ps", "-axo", "pid=,comm=")
	if runtime.GOOS == "windows" {
		lister = exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", `Get-Process | ForEach-Object { '' + $_.Id + ' ' + $_.Path }`)
	}
	printed, _ := lister.Output()
	for line := range strings.Lines(string(printed)) {
		id, program, _ := strings.Cut(strings.TrimSpace(line), " ")
		running[id] = strings.TrimSpace(program)
	}
	return running
}
