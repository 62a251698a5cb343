// Package script carries out a package's test script with a shell interpreter. Everything in it
// runs as under the package manager, but for the test runners: their calls are handed to the caller,
// with the folder, variables and arguments that the script has given them.
package script

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/testvet/testvet/internal/workspace"
)

// Script is one entry under "scripts" in a package.json or composer.json.
type Script struct {
	Manifest, Name string
}

func (s Script) String() string { return fmt.Sprintf("the %q script of %s", s.Name, s.Manifest) }

// Dir returns the folder in which the script starts.
func (s Script) Dir() string { return path.Dir(s.Manifest) }

// Match says that a command starts a runner. The zero value says that it does not.
type Match struct {
	Runner  string
	Length  int  // of the words that name the program
	Wrapped bool // the program is not the runner, and passes its arguments on
}

// Interpreter knows what to look for in a repository's scripts.
type Interpreter struct {
	Tree  *workspace.Tree
	Match func(dir string, words []string) Match
	Wants func(dir string) bool // picks among the packages of a monorepo
}

// Call is one start of a runner.
type Call struct {
	Key
	Launcher []string // what starts the program, such as `dotenv -e .env.test --`
	Program  []string
	Args     []string
	Wrapped  bool
	Env      []string // what the script has set
	Ambient  []string // what the package manager would set
	Unset    []string
}

// SetsVariables reports whether the script gives the runner variables, itself or through a launcher.
func (c Call) SetsVariables() bool {
	return len(c.Env) > 0 || slices.ContainsFunc(c.Launcher, func(word string) bool {
		return isAmong(word, loaders) || word == "--" || strings.HasPrefix(word, "--env-file") || strings.HasPrefix(word, "dotenv/")
	})
}

// Key tells a call from the others of a script, in a rehearsal and in the real run alike.
type Key struct {
	Runner string
	Dir    string
	Script Script // the innermost
	Nth    int
}

// Rehearsal is what a script would do.
type Rehearsal struct {
	Script  Script
	Calls   []Call
	Steps   []string // its other programs, as command lines
	Entered []Script // itself, and the scripts that it runs
	Texts   []string // all the shell text that it reads
	Fault   error    // why it did not get to its end

	interpreter *Interpreter
	leading     map[string]bool // the shell files and texts that lead to a call
}

const rehearsalLimit = time.Minute

// Rehearse goes through a script without its side effects: it writes no file, and of its programs
// starts only those that load variables or read text.
func (i *Interpreter) Rehearse(ctx context.Context, script Script) *Rehearsal {
	ctx, cancel := context.WithTimeout(ctx, rehearsalLimit)
	defer cancel()
	r := &Rehearsal{Script: script, interpreter: i, leading: map[string]bool{}}
	w, err := newWalk(ctx, r, true)
	if err != nil {
		r.Fault = err
		return r
	}
	defer w.close()
	w.onCall = func(_ context.Context, call Call) error {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		r.Calls = append(r.Calls, call)
		return nil
	}
	r.Fault = w.explain(w.script(ctx, script, nil, w.outermost(script)))
	w.mutex.Lock()
	defer w.mutex.Unlock()
	r.Steps, r.Texts, r.Entered = slices.Clone(w.steps), slices.Clone(w.texts), slices.Clone(w.entered)
	return r
}

// SearchPath returns PATH as a package's scripts get it: with its installed programs first.
func SearchPath(tree *workspace.Tree, dir, outer string) string {
	search := cmp.Or(outer, os.Getenv("PATH"))
	for _, folder := range slices.Backward(workspace.Upwards(dir)) {
		for _, programs := range []string{"vendor/bin", "node_modules/.bin"} {
			if info, err := os.Stat(tree.Abs(path.Join(folder, programs))); err == nil && info.IsDir() {
				search = tree.Abs(path.Join(folder, programs)) + string(os.PathListSeparator) + search
			}
		}
	}
	return search
}
