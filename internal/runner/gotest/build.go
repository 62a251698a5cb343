package gotest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/modfile"

	"github.com/testvet/testvet/internal/runner"
	"github.com/testvet/testvet/internal/runner/condition"
	"github.com/testvet/testvet/internal/runner/gotest/stdlib"
	"github.com/testvet/testvet/internal/runner/overlay"
)

// arguments are the user's, divided between the build and the test binary.
type arguments struct {
	build, run []string
	serial     bool // -p 1
	understood bool
}

func (a Adapter) arguments(job *runner.Job) arguments {
	all := arguments{understood: true}
	words := slices.Concat(a.flags, job.Args)
	for at := 0; at < len(words); at++ {
		name, value, joined := strings.Cut(strings.TrimPrefix(strings.TrimLeft(words[at], "-"), "test."), "=")
		among := func(names string) bool {
			return strings.HasPrefix(words[at], "-") && slices.Contains(strings.Fields(names), name)
		}
		isGiven, runs := at >= len(a.flags), among("short failfast run skip timeout parallel cpu shuffle")
		builds, ignored := among("race msan asan trimpath a buildvcs mod modfile ldflags gcflags asmflags pgo modcacherw"), among("v count vet p tags fullpath")
		if among("args") {
			all.run = append(all.run, words[at+1:]...)
			break
		}
		if !joined && at+1 < len(words) && among("run skip timeout parallel cpu shuffle mod modfile ldflags gcflags asmflags pgo count vet p tags") {
			at++
			value, joined = words[at], true
		}
		all.serial = all.serial || name == "p" && value == "1"
		if joined {
			name += "=" + value
		}
		switch {
		case runs:
			all.run = append(all.run, "-test."+name)
		case builds && isGiven:
			all.build = append(all.build, "-"+name)
		case !builds && !ignored:
			all.understood = false
		}
	}
	return all
}

// variant is how a package is built for a trial.
type variant struct {
	module, tags  string
	race, patched bool
}

// binaryOf returns the one package that a trial runs, or "" if it does not run a binary that was built ahead.
func (a Adapter) binaryOf(job *runner.Job, trial runner.Trial) (folder string, v variant) {
	chosen := job.Selection(trial)
	folders := runner.Distinct(chosen.Files, func(file string) string {
		if strings.HasSuffix(file, "_test.go") {
			return path.Dir(file)
		}
		return file
	})
	if trial.Builds == nil || trial.Coverage || len(folders) != 1 || !a.arguments(job).understood {
		return "", v
	}
	return folders[0], variant{
		module: job.Dir, tags: strings.Trim(strings.Join(append([]string{job.Tags()}, a.tags...), ","), ","),
		race: trial.Race || condition.Has(trial.Conditions, condition.Race), patched: condition.NeedPreload(trial.Conditions),
	}
}

// buildLimit is for a build with nothing in the cache.
const buildLimit = 30 * time.Minute

// Build compiles a trial's package once. If its own code does not compile, `go test` will say why.
func (a Adapter) Build(ctx context.Context, job *runner.Job, trial runner.Trial) error {
	folder, v := a.binaryOf(job, trial)
	if folder == "" && condition.NeedPreload(trial.Conditions) {
		return errors.New("conditions are imposed on one package at a time, built ahead")
	} else if folder == "" {
		return nil
	}
	build := func() error {
		return trial.Builds.Once(ctx, fmt.Sprint(v, folder), func(file string) error { return a.compile(ctx, job, trial, folder, v, file) })
	}
	// Builds that start together would each compile the standard library. The error is the first one's own.
	_ = trial.Builds.Once(ctx, fmt.Sprint(v), func(string) error { return build() })
	if err := build(); v.patched || ctx.Err() != nil {
		return err
	}
	return nil
}

func (a Adapter) compile(ctx context.Context, job *runner.Job, trial runner.Trial, folder string, v variant, file string) error {
	if err := os.Mkdir(file, 0o700); err != nil && !os.IsExist(err) {
		return err
	}
	command := job.Command(nil, "-c", "-vet=off", "-o", binaryIn(file, folder), "-tags="+v.tags, fmt.Sprint("-race=", v.race || a.race))
	// Nobody debugs these binaries, and the debug information takes a fifth of the time. Only the patched
	// library does without it, since the plain one is in the user's cache already.
	if inherited := strings.Join(a.flags, " "); !strings.Contains(inherited, "-ldflags") && !strings.Contains(inherited, "-gcflags") {
		if command.Args = append(command.Args, "-ldflags=-w"); v.patched {
			command.Args = append(command.Args, "-gcflags=all=-dwarf=false")
		}
	}
	command.Args = append(command.Args, a.arguments(job).build...)
	replaced, err := overlay.Write(job, trial.Overlay, file)
	if err != nil {
		return err
	}
	if v.patched {
		key := "patched library of " + job.Dir
		if err := trial.Builds.Once(ctx, key, func(file string) error { return patchLibrary(ctx, job, file) }); err != nil {
			return err
		}
		patched := trial.Builds.File(key)
		if err := replaced.Join(patched); err != nil {
			return err
		}
		command.Args = append(command.Args, "-trimpath=false")
		if goroot, err := os.Readlink(filepath.Join(patched, "goroot")); err == nil {
			command.Args[0], command.Env = filepath.Join(goroot, "bin", "go"), append(command.Env, "GOROOT="+goroot, "GOTOOLCHAIN=local")
		}
	}
	index, err := replaced.Index(file)
	if err != nil {
		return err
	}
	command.Args = append(command.Args, "-overlay="+index, "./"+strings.TrimPrefix(job.Local(folder), "./"))
	_, err = command.Run(ctx, job.Tree, buildLimit)
	return err
}

// binaryIn names the binary as `go test` does, since programs look at their own name.
func binaryIn(built, folder string) string {
	name := filepath.Join(built, cmp.Or(strings.Trim(path.Base(folder), "."), "main")+".test")
	if os.PathSeparator == '\\' {
		return name + ".exe"
	}
	return name
}

// patchLibrary writes an overlay for the module's toolchain into a new folder.
func patchLibrary(ctx context.Context, job *runner.Job, folder string) error {
	var env struct{ GOROOT, GOMODCACHE string }
	printed, err := runner.Command{Args: []string{"go", "env", "-json", "GOROOT", "GOMODCACHE"}, Dir: job.Dir}.Run(ctx, job.Tree, buildLimit)
	if err = cmp.Or(err, json.Unmarshal([]byte(printed[max(0, strings.Index(printed, "{")):]), &env), os.MkdirAll(folder, 0o700)); err != nil {
		return err
	}
	// Go refuses to overlay files in the module cache, where a downloaded toolchain lies. A link with a
	// steady name gets round that, and keeps the build cache valid.
	if env.GOMODCACHE != "" && strings.HasPrefix(env.GOROOT, env.GOMODCACHE+string(os.PathSeparator)) {
		cache, err := os.UserCacheDir()
		link := filepath.Join(cmp.Or(os.Getenv("TESTVET_CACHE"), filepath.Join(cache, "testvet")), fmt.Sprintf("goroot-%.6x", sha256.Sum256([]byte(env.GOROOT))))
		if err = cmp.Or(err, os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(env.GOROOT, link)); err != nil && !os.IsExist(err) {
			return err
		}
		if env.GOROOT = link; os.Symlink(link, filepath.Join(folder, "goroot")) != nil {
			return errors.New("cannot link to the downloaded toolchain")
		}
	}
	files, err := stdlib.Overlay(env.GOROOT)
	if err != nil {
		return err
	}
	replaced := overlay.Laid{}
	for original, text := range files {
		replaced[original] = filepath.Join(folder, fmt.Sprint(len(replaced), ".go"))
		if err := os.WriteFile(replaced[original], text, 0o600); err != nil {
			return err
		}
	}
	_, err = replaced.Index(folder)
	return err
}

// runBuilt starts a binary that Build has made, as `go test` would. It reports false if there is none.
func (a Adapter) runBuilt(job *runner.Job, trial runner.Trial, out string) (call runner.Invocation, built bool) {
	folder, v := a.binaryOf(job, trial)
	if folder == "" || out == "" || trial.Builds.File(fmt.Sprint(v, folder)) == "" {
		return call, false
	}
	const alarmTime = 5 * time.Second // for its own alarm to ring first, since only that names the test
	call = runner.Invocation{Dir: folder, Complete: true, Slack: alarmTime, Stdout: filepath.Join(out, "report.jsonl")}
	call.Add(binaryIn(trial.Builds.File(fmt.Sprint(v, folder)), folder), "-test.paniconexit0", "-test.v=test2json", "-test.fullpath")
	call.Add(fmt.Sprint("-test.count=", max(1, trial.Repeat)), fmt.Sprint("-test.timeout=", cmp.Or(trial.Limit, 10*time.Minute)))
	call.AddIf(trial.Seed != 0, fmt.Sprint("-test.shuffle=", trial.Seed))
	call.AddIf(trial.Workers > 0, fmt.Sprint("-test.parallel=", trial.Workers))
	call.AddIf(trial.Watch, "-test.testlogfile="+filepath.Join(out, accessLog))
	for _, argument := range selection(job, job.Selection(trial)) {
		call.AddIf(strings.HasPrefix(argument, "-"), "-test."+argument[1:])
	}
	call.Add(a.arguments(job).run...)
	importPath := path.Join(modfile.ModulePath([]byte(job.Tree.Text(job.Config))), job.Local(folder))
	started := time.Now()
	call.Reports, call.Translate = []string{call.Stdout}, func(printed []byte, passed bool) []byte { return events(importPath, started, printed, passed) }
	return call, true
}
