package script

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/workspace/shell"
)

// walk is one pass through a script.
type walk struct {
	*Interpreter
	rehearsal *Rehearsal
	dry       bool
	onCall    func(context.Context, Call) error
	log       *os.File        // a file and no pipe, so that a server which a step leaves behind can go on writing
	lifetime  context.Context // of such servers, and of background jobs
	end       func()

	mutex        sync.Mutex // pipelines and background jobs run side by side
	steps, texts []string
	failedStep   string
	entered      []Script
	counts       map[Key]int
	calls        int
	ambient      map[string]bool
}

// frame is what a command inherits.
type frame struct {
	script         Script
	dir            string // absolute
	env            []string
	launcher       []string
	stdin          io.Reader
	stdout, stderr io.Writer
	depth          int
}

func newWalk(ctx context.Context, r *Rehearsal, dry bool) (*walk, error) {
	log, err := os.CreateTemp("", "testvet-script-")
	if err != nil {
		return nil, err
	}
	w := &walk{Interpreter: r.interpreter, rehearsal: r, dry: dry, log: log, counts: map[Key]int{}, ambient: map[string]bool{}}
	w.lifetime, w.end = context.WithCancel(context.WithoutCancel(ctx))
	return w, nil
}

func (w *walk) close() {
	w.end()
	w.log.Close()
	os.Remove(w.log.Name())
}

func (w *walk) outermost(script Script) frame {
	f := frame{script: script, env: os.Environ(), stdout: w.log, stderr: w.log}
	return w.provide(f, "INIT_CWD="+w.Tree.Abs(script.Dir()))
}

// provide adds variables that are the package manager's doing, and not the script's.
func (w *walk) provide(f frame, settings ...string) frame {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, setting := range settings {
		w.ambient[setting] = true
	}
	f.env = slices.Concat(f.env, settings)
	return f
}

func (f frame) get(name string) string { return expand.ListEnviron(f.env...).Get(name).String() }

func (w *walk) relative(dir string) string {
	relative, err := filepath.Rel(w.Tree.Root, dir)
	if err != nil {
		return dir
	}
	return filepath.ToSlash(relative)
}

const maxDepth = 30

// interpret runs shell text. file is its $0, if it has one.
func (w *walk) interpret(ctx context.Context, text, file string, params []string, f frame) error {
	if f.depth++; f.depth > maxDepth {
		return fmt.Errorf("%s runs itself", f.script)
	}
	parsed, err := shell.Parse(text)
	if err != nil {
		return fmt.Errorf("%s cannot be read (%w)", f.script, err)
	}
	if w.dry {
		w.mutex.Lock()
		w.texts = append(w.texts, text)
		w.mutex.Unlock()
	}
	if parsed.Name = file; file != "" {
		f = w.provide(f, "BASH_SOURCE="+file)
	}
	first, _, _ := strings.Cut(text, "\n")
	runner, err := interp.New(
		interp.Dir(f.dir), interp.Env(expand.ListEnviron(f.env...)), interp.Params(params...), interp.StdIO(f.stdin, f.stdout, f.stderr),
		interp.BackgroundContext(w.lifetime), interp.OpenHandler(w.open),
		interp.CallHandler(func(ctx context.Context, words []string) ([]string, error) {
			if words[0] == "." && len(words) > 1 && !strings.Contains(first, "bash") && isAbsent(interp.HandlerCtx(ctx).Dir, words[1]) {
				return []string{"eval", "source " + escape.Shell(words[1]) + " || exit 2"}, nil // sh ends here, where bash goes on
			}
			return w.adapt(words), nil
		}),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc {
			return func(ctx context.Context, words []string) error {
				now, inner := interp.HandlerCtx(ctx), f
				inner.dir, inner.env, inner.stdin, inner.stdout, inner.stderr = now.Dir, exported(now.Env), now.Stdin, now.Stdout, now.Stderr
				return w.command(ctx, words, inner)
			}
		}))
	if err != nil {
		return err
	}
	err = runner.Run(ctx, parsed)
	if w.dry { // a background job may hold a call too, and takes no time here
		_ = runner.Run(ctx, &syntax.CallExpr{Args: []*syntax.Word{{Parts: []syntax.WordPart{&syntax.Lit{Value: "wait"}}}}})
	}
	return err
}

func isAbsent(dir, file string) bool {
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	_, err := os.Stat(file)
	return err != nil
}

func exported(env expand.Environ) []string {
	var settings []string
	seen := map[string]bool{}
	for name := range env.Each {
		if variable := env.Get(name); !seen[name] && variable.IsSet() && variable.Exported && variable.Kind == expand.String {
			settings = append(settings, name+"="+variable.String())
		}
		seen[name] = true
	}
	slices.Sort(settings)
	return settings
}

// adapt covers the builtins in which the interpreter differs from the package manager's shell.
func (w *walk) adapt(words []string) []string {
	switch name := words[0]; {
	case name == "kill" && (w.dry || slices.Contains(words, "0") || slices.Contains(words, fmt.Sprint("-", os.Getpid()))):
		return []string{":"} // the script's process group is ours, and its jobs end with it anyway
	case name == "ulimit":
		return []string{":"}
	case name == "trap" && len(words) > 2: // it gets no signals
		events := slices.DeleteFunc(slices.Clone(words[2:]), func(event string) bool { return event != "EXIT" && event != "ERR" })
		if slices.Contains(words[2:], "0") {
			events = append(events, "EXIT")
		}
		if len(events) == 0 {
			return []string{":"}
		}
		return slices.Concat(words[:2], events)
	case runtime.GOOS == "windows" && name == "set" && len(words) == 2 && strings.Contains(words[1], "="):
		variable, value, _ := strings.Cut(words[1], "=")
		return []string{"eval", "export " + variable + "='" + value + "'"}
	}
	return words
}

func (w *walk) open(ctx context.Context, file string, flag int, mode os.FileMode) (io.ReadWriteCloser, error) {
	if w.dry && flag&(os.O_WRONLY|os.O_RDWR) != 0 {
		return os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	}
	return interp.DefaultOpenHandler()(ctx, file, flag, mode)
}

// call hands a runner's start to the caller.
func (w *walk) call(ctx context.Context, launcher, words []string, match Match, f frame) error {
	call := Call{
		Key:      Key{Runner: match.Runner, Dir: w.relative(f.dir), Script: f.script},
		Launcher: slices.Concat(f.launcher, launcher), Program: words[:match.Length], Args: words[match.Length:], Wrapped: match.Wrapped,
	}
	w.mutex.Lock()
	w.calls++
	w.counts[call.Key]++
	call.Nth = w.counts[call.Key]
	set, unset := f.changes()
	for _, setting := range set {
		if w.ambient[setting] {
			call.Ambient = append(call.Ambient, setting)
		} else {
			call.Env = append(call.Env, setting)
		}
	}
	call.Unset = unset
	w.mutex.Unlock()
	return w.onCall(ctx, call)
}

// changes compares the frame's variables with those of this process.
func (f frame) changes() (set, unset []string) {
	now := expand.ListEnviron(f.env...)
	for _, setting := range exported(now) {
		name, value, _ := strings.Cut(setting, "=")
		if before, had := os.LookupEnv(name); (!had || before != value) && name != "PWD" && name != "OLDPWD" {
			set = append(set, setting)
		}
	}
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); name != "" && !now.Get(name).IsSet() {
			unset = append(unset, name)
		}
	}
	return set, unset
}

// explain turns an exit status into the step that gave it, and the end of what was printed.
func (w *walk) explain(err error) error {
	status, isStatus := errors.AsType[interp.ExitStatus](err)
	if !isStatus {
		return err
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	text := fmt.Sprintf("%s exited with %d", w.rehearsal.Script, status)
	if w.failedStep != "" {
		text += " after `" + w.failedStep + "` failed"
	}
	if printed := w.lastPrinted(); printed != "" {
		text += ":\n" + printed
	}
	return errors.New(text)
}

func (w *walk) lastPrinted() string {
	const size, lineCount = 16 << 10, 20
	info, err := w.log.Stat()
	if err != nil {
		return ""
	}
	end, _ := io.ReadAll(io.NewSectionReader(w.log, max(0, info.Size()-size), size)) // what was read is still good
	lines := strings.Split(strings.TrimSpace(strings.ToValidUTF8(string(end), "")), "\n")
	return strings.Join(lines[max(0, len(lines)-lineCount):], "\n")
}
