package execute

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/testvet/testvet/internal/base/escape"
	"github.com/testvet/testvet/internal/base/process"
	"github.com/testvet/testvet/internal/base/source"
	"github.com/testvet/testvet/internal/batch/compare"
	"github.com/testvet/testvet/internal/batch/database"
	"github.com/testvet/testvet/internal/batch/dataset"
	"github.com/testvet/testvet/internal/batch/spec"
	"github.com/testvet/testvet/internal/batch/tabular"
)

const (
	maxOutput = 512 << 20
	maxKept   = 1 << 20 // of a file that the job writes beside its output
	maxLog    = 4 << 10 // from each end of one command's messages
)

// site is a folder and a database in which the job is run.
type site struct {
	*executor
	name, folder           string
	root                   string // of the borrowed copy of the project
	db                     *database.Database
	stored                 database.Snapshot
	runs                   int
	input, output, rejects string

	mutex   sync.Mutex // an interruption's command runs beside the job
	log     strings.Builder
	seconds float64
}

// open makes the folder and the database, or makes them anew.
func (s *site) open(ctx context.Context) (err error) {
	s.release(ctx, false)
	if err = os.MkdirAll(s.folder, 0o777); err == nil {
		s.root, err = s.workspace.borrow(ctx)
	}
	if err != nil {
		return cannotWrite(err)
	} else if s.Server == nil {
		return nil
	}
	if s.db, err = s.Server.Fresh(ctx, filepath.Join(s.folder, s.name+".sqlite")); err != nil {
		return cannotWrite(err)
	}
	s.stored = s.Server.Initial()
	return nil
}

// release gives the copy back, and removes the case's folder unless it is kept for a person. Then
// it gets the files that the job wrote elsewhere too. What cannot be moved or removed is only clutter.
func (s *site) release(ctx context.Context, keep bool) {
	if s.root != "" {
		s.workspace.giveBack(ctx, s.root, func(name string) {
			if !keep {
				return
			}
			target := filepath.Join(s.folder, strings.TrimPrefix(name, s.workspace.jobFolder+string(filepath.Separator)))
			if content, err := source.ReadBytes(filepath.Join(s.root, name), maxKept); err == nil && os.MkdirAll(filepath.Dir(target), 0o777) == nil {
				_ = os.WriteFile(target, content, 0o666)
			}
		})
		s.root = ""
	}
	if !keep {
		_ = os.RemoveAll(s.folder)
		return
	}
	_ = filepath.WalkDir(s.folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !s.maskFile(path) {
			_ = os.Remove(path)
		}
		return nil
	})
}

// maskFile reports whether a file is free of secrets now. One that is not text cannot be changed.
func (s *site) maskFile(path string) bool {
	content, err := source.ReadBytes(path, maxOutput)
	masked := s.Secrets.Mask(string(content))
	return err == nil && (masked == string(content) || !strings.Contains(masked, "\x00") && os.WriteFile(path, []byte(masked), 0o666) == nil)
}

func (s *site) seed(ctx context.Context, rows []dataset.Row) error {
	values := make([]map[int]string, len(rows))
	for i, row := range rows {
		values[i] = s.Comparer.Stored(row)
	}
	if err := s.db.Insert(ctx, s.Comparer.Main, values); err != nil {
		return err
	}
	stored, err := s.db.Read(ctx)
	if err == nil {
		s.stored = stored
	}
	return err
}

// stage writes the input of the next run, and names its output.
func (s *site) stage(input []byte) error {
	s.runs++
	path := func(role string, format tabular.Format) string {
		return filepath.Join(s.folder, fmt.Sprintf("%s.%s%d.%s", s.name, role, s.runs, format))
	}
	s.input, s.output = path("input", s.spec.Job.Input.Format), path("output", s.spec.Job.Output.Format)
	s.rejects = path("rejects", s.spec.Job.Input.Format)
	if err := os.WriteFile(s.input, input, 0o666); err != nil {
		return cannotWrite(err)
	}
	return nil
}

// start runs a command of the specification. Placeholders are filled in after it has been split, so
// no value can become another argument.
func (s *site) start(ctx context.Context, line int, command spec.Command, stdout *os.File) (process.Result, error) {
	address := ""
	if s.db != nil {
		address = s.db.Address
	}
	filler := strings.NewReplacer(spec.InputPlaceholder, s.input, spec.OutputPlaceholder, s.output, spec.RejectsPlaceholder, s.rejects, spec.DatabasePlaceholder, address)
	fill := func(words []string) []string {
		filled := make([]string, len(words))
		for i, word := range words {
			filled[i] = filler.Replace(s.workspace.redirect(word, s.root))
		}
		return filled
	}
	messages := &excerpt{}
	run := process.Command{
		Args: fill(command.Args), Dir: filepath.Join(s.root, s.workspace.jobFolder), Stdout: messages, Stderr: messages, Timeout: s.Timeout,
		Env: slices.Concat(s.workspace.environment(s.root), fill(command.Env)),
	}
	if stdout != nil {
		run.Stdout = stdout
	}
	result, err := process.Run(ctx, run)
	if err != nil {
		return result, &LineError{line, err}
	}
	shown := strings.NewReplacer(s.folder+string(filepath.Separator), "", s.root, s.workspace.root).
		Replace(escape.Shell(slices.Concat(fill(command.Env), run.Args)...) + "\n" + messages.String())
	s.record(result, fmt.Sprintf("$ %s[%s, %.3f s]\n", shown, s.Comparer.ShowExit(result.ExitCode), result.Duration.Seconds()))
	return result, nil
}

func (s *site) record(result process.Result, text string) {
	if s.db != nil && s.db.Redacted != "" {
		text = strings.ReplaceAll(text, s.db.Address, s.db.Redacted)
	}
	text = s.Secrets.Mask(text)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.seconds += result.Duration.Seconds()
	s.log.WriteString(strings.ToValidUTF8(text, "\uFFFD"))
}

// LineError is a command of the specification that cannot be started.
type LineError struct {
	Line int
	error
}

func (e *executor) say(key string, args ...any) string { return e.Plan.Language.Say(key, args...) }

// runJob runs the job on the staged input. Without {output}, its standard output is its output.
func (s *site) runJob(ctx context.Context) (process.Result, error) {
	command := s.spec.Job.Command
	if command.Uses(spec.OutputPlaceholder) || len(s.spec.Outputs) == 0 {
		return s.start(ctx, command.Line, command.Command, nil)
	}
	file, err := os.Create(s.output)
	if err != nil {
		return process.Result{}, cannotWrite(err)
	}
	defer file.Close()
	return s.start(ctx, command.Line, command.Command, file)
}

// observe runs the job and collects what it did.
func (s *site) observe(ctx context.Context) (compare.Observation, error) {
	result, err := s.runJob(ctx)
	if err != nil || ctx.Err() != nil {
		return compare.Observation{}, firstError(ctx, err)
	}
	seen := compare.Observation{Exit: result.ExitCode, TimedOut: result.TimedOut, Before: s.stored}
	seen.Output, seen.OutputErr = source.ReadBytes(s.output, maxOutput)
	if s.spec.Job.Rejects.AsRead {
		seen.Rejects, _ = source.ReadBytes(s.rejects, maxOutput) // without the file, no record is in it
	}
	if s.db != nil {
		if seen.After, seen.DatabaseErr = s.db.Read(ctx); seen.DatabaseErr == nil {
			s.stored = seen.After
		}
	}
	return seen, nil
}

func firstError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// excerpt keeps the start and the end of what is written to it.
type excerpt struct {
	head, tail []byte
	dropped    bool
}

func (e *excerpt) Write(data []byte) (int, error) {
	room := min(maxLog-len(e.head), len(data))
	e.head, e.tail = append(e.head, data[:room]...), append(e.tail, data[room:]...)
	if excess := len(e.tail) - maxLog; excess > 0 {
		e.tail, e.dropped = append(e.tail[:0], e.tail[excess:]...), true
	}
	return len(data), nil
}

func (e *excerpt) String() string {
	text := string(e.head) + string(e.tail)
	if e.dropped {
		inWord := func(r rune) bool { return !unicode.IsSpace(r) } // part of a secret would escape masking
		text = strings.TrimRightFunc(string(e.head), inWord) + "\n[…]\n" + strings.TrimLeftFunc(string(e.tail), inWord)
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text
}
