package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/process"
)

// command carries out one command of a script.
func (w *walk) command(ctx context.Context, words []string, f frame) error {
	if name := ProgramName(words[0]); name == "cross-env" || name == "cross-env-shell" || name == "env" {
		at := 1 + slices.IndexFunc(words[1:], func(word string) bool { return !strings.Contains(word, "=") || word[0] == '-' })
		if at > 0 && !strings.HasPrefix(words[at], "-") {
			f.env = slices.Concat(f.env, words[1:at])
			if name == "cross-env-shell" {
				return w.interpret(ctx, strings.Join(words[at:], " "), "", nil, f)
			}
			return w.command(ctx, words[at:], f)
		}
	}
	if inner := w.withoutExec(words, f); inner != nil && (w.follower(inner, f) != nil || w.isInstalled(inner[0], f) || w.Match(w.relative(f.dir), inner).Length > 0) {
		return w.command(ctx, inner, f)
	}
	starts, launched := commandStarts(words)
	for _, at := range starts {
		launcher, inner := words[:at], words[at:]
		if match := w.Match(w.relative(f.dir), inner); match.Length > 0 {
			return w.call(ctx, launcher, inner, match, f)
		}
		if follow := w.follower(inner, f); follow != nil && at <= launched {
			inside, err := w.enter(ctx, launcher, f)
			if err != nil {
				return err
			}
			return follow(ctx, inside)
		}
	}
	return w.step(ctx, words, f)
}

func (w *walk) isInstalled(program string, f frame) bool {
	_, err := interp.LookPathDir(f.dir, expand.ListEnviron(f.env...), program)
	return err == nil
}

// follower returns how to carry out a command that stands for more script, or nil.
func (w *walk) follower(words []string, f frame) func(context.Context, frame) error {
	if job, ok := w.delegation(words, f); ok {
		return func(ctx context.Context, f frame) error { return w.delegate(ctx, job, f) }
	}
	if texts := w.concurrent(words, f); texts != nil {
		return func(ctx context.Context, f frame) error { return w.inTurn(ctx, texts, f) }
	}
	text, file, params, ok := shellOf(words, f.dir)
	w.mutex.Lock()
	leads := w.rehearsal.leading[text]
	w.mutex.Unlock()
	if !ok || !w.dry && !leads { // a real shell does the rest best
		return nil
	}
	return func(ctx context.Context, f frame) error {
		before, steps := w.callCount(), w.stepCount()
		err := w.interpret(ctx, text, file, params, f)
		if !w.dry {
			return err
		}
		w.mutex.Lock()
		defer w.mutex.Unlock()
		if w.calls == before {
			w.steps = append(w.steps[:min(steps, len(w.steps))], escape.Shell(words...))
			return nil // it may have failed only for want of what its programs print
		}
		w.rehearsal.leading[text] = true
		return err
	}
}

func (w *walk) stepCount() int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return len(w.steps)
}

func (w *walk) callCount() int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.calls
}

// shellOf knows `sh -e FILE`, `bash -c TEXT` and a file that names its shell. params start with the shell's options.
func shellOf(words []string, dir string) (text, file string, params []string, ok bool) {
	named := isAmong(words[0], []string{"sh", "bash"})
	if named {
		for words = words[1:]; len(words) > 1 && strings.HasPrefix(words[0], "-"); words = words[1:] {
			if words[0] == "-c" {
				return words[1], "", slices.Concat(params, []string{"--"}, words[min(3, len(words)):]), true
			}
			params = append(params, words[0])
		}
	}
	if len(words) == 0 || !named && (!strings.Contains(words[0], "/") || strings.Contains(words[0], "node_modules/") || filepath.IsAbs(words[0])) {
		return "", "", nil, false
	}
	content, err := os.ReadFile(filepath.Join(dir, words[0]))
	first, _, _ := strings.Cut(string(content), "\n")
	shebang := strings.Fields(strings.TrimPrefix(first, "#!"))
	at := slices.IndexFunc(shebang, func(word string) bool { return isAmong(word, []string{"sh", "bash"}) })
	if err != nil || !named && (at < 0 || !strings.HasPrefix(first, "#!")) {
		return "", "", nil, false
	}
	if !named {
		params = shebang[at+1:]
	}
	return string(content), words[0], slices.Concat(params, []string{"--"}, words[1:]), true
}

// enter returns the frame of what a launcher starts.
func (w *walk) enter(ctx context.Context, launcher []string, f frame) (frame, error) {
	if len(launcher) == 0 || slices.ContainsFunc(launcher, func(word string) bool { return isAmong(word, hosts) }) {
		f.launcher = slices.Concat(f.launcher, launcher)
		return f, nil
	}
	answer, err := os.CreateTemp("", "testvet-env-")
	if err != nil {
		return f, err
	}
	answer.Close()
	defer os.Remove(answer.Name())
	const tell = "require('fs').writeFileSync(process.argv[1],JSON.stringify(process.env))"
	if err := w.start(ctx, slices.Concat(launcher, []string{"node", "-e", tell, answer.Name()}), f); err != nil {
		return f, err
	}
	var variables map[string]string
	data, err := os.ReadFile(answer.Name())
	if err = errors.Join(err, json.Unmarshal(data, &variables)); err != nil {
		return f, fmt.Errorf("`%s` did not tell its variables: %w", escape.Shell(launcher...), err)
	}
	f.env = nil
	for name, value := range variables {
		f.env = append(f.env, name+"="+value)
	}
	return f, nil
}

// step runs a program that is no runner.
func (w *walk) step(ctx context.Context, words []string, f frame) error {
	if f.stdout != w.log && onlyReads(words) {
		return w.start(ctx, words, f)
	}
	if err := w.note(words); err != nil || w.dry {
		return err
	}
	return w.start(ctx, slices.Concat(f.launcher, words), f)
}

// maxRehearsedSteps ends a loop that waits for something which a rehearsal does not bring about.
const maxRehearsedSteps = 5000

func (w *walk) note(words []string) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.steps = append(w.steps, escape.Shell(words...)); w.dry && len(w.steps) > maxRehearsedSteps {
		return fmt.Errorf("%s does not end", w.rehearsal.Script)
	}
	return nil
}

func (w *walk) start(ctx context.Context, words []string, f frame) error {
	line := escape.Shell(words...)
	if w.Tree.Upward(w.relative(f.dir), ".pnp.cjs") != "" && words[0] != "yarn" { // its programs are in no folder
		words = append([]string{"yarn", "exec"}, words...)
	}
	result := process.Result{ExitCode: 127}
	program, err := interp.LookPathDir(f.dir, expand.ListEnviron(f.env...), words[0])
	if err == nil {
		set, unset := f.changes()
		result, err = process.Run(ctx, process.Command{
			Args: append([]string{program}, words[1:]...), Dir: f.dir, Env: set, Unset: unset,
			Stdin: f.stdin, Stdout: f.stdout, Stderr: f.stderr, Outlast: w.lifetime,
		})
	}
	if err != nil {
		fmt.Fprintln(f.stderr, err)
	} else if result.Succeeded() {
		return nil
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.failedStep = line
	return interp.ExitStatus(max(1, uint8(result.ExitCode)))
}
