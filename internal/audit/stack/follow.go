package stack

import (
	"path"
	"slices"
	"strings"

	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/workspace"
	"github.com/testvet/testvet/internal/workspace/shell"
)

// step follows one step of CI through package scripts, Make targets and shell files to the commands that it ends in.
type step struct {
	*Stack
	entered map[string]bool
}

var (
	expression = lazy.Regexp(`(?s)\$\{\{.*?\}\}`)
	flagInside = lazy.Regexp(`'(--[\w.=-]+)'`)
)

// commandsOf reads a script, in which a CI system may have filled in expressions.
func commandsOf(script string) []shell.Command {
	script = expression().ReplaceAllStringFunc(strings.ReplaceAll(script, "\r", ""), func(computed string) string {
		if flag := flagInside().FindStringSubmatch(computed); flag != nil {
			return flag[1] // some job of the matrix gets it
		}
		return "${COMPUTED}"
	})
	commands, err := shell.Commands(script)
	if err != nil { // PowerShell and cmd start a program as other shells do
		for line := range strings.Lines(script) {
			plain, _ := shell.Commands(line)
			commands = append(commands, plain...)
		}
	}
	return commands
}

func (s step) run(script string, in command) {
	for _, simple := range commandsOf(script) {
		next := in
		next.words, next.tolerated = simple.Words, in.tolerated || simple.Tolerated
		switch {
		case slices.Contains([]string{"echo", "printf", "grep", "cat", "test", "[", "git", "rm", "mkdir", "cp", "mv", "ls"}, next.words[0]):
		case len(next.words) == 2 && next.words[0] == "cd" && !strings.Contains(next.words[1], "$"):
			in.dir = path.Join(in.dir, next.words[1])
		case !s.follow(next) || slices.Contains(next.words, "nx"):
			s.commands = append(s.commands, next)
		}
	}
}

// follow runs what a command stands for, and reports whether it stands for anything.
func (s step) follow(run command) bool {
	for i, word := range run.words {
		rest := run.words[i+1:]
		switch {
		case slices.Contains([]string{"npm", "yarn", "pnpm", "bun", "turbo", "lerna", "nx", "run-s", "run-p", "npm-run-all"}, word):
			if s.packageScripts(word, rest, run) {
				return true
			}
		case word == "make":
			for _, target := range rest {
				s.enter("make "+target, recipeOf(s.Files.Text(path.Join(run.dir, "Makefile")), target), run)
			}
			return true
		case strings.HasSuffix(word, ".sh") && s.Files.IsFile(path.Join(run.dir, word)):
			s.enter(word, s.Files.Text(path.Join(run.dir, word)), run)
			return true
		case i > 0 && strings.Contains(word, " ") && slices.ContainsFunc(run.words[:i], takesScripts):
			s.enter(word, word, run)
		}
	}
	return false
}

func takesScripts(program string) bool {
	return slices.Contains([]string{"sh", "bash", "concurrently", "cross-env-shell", "start-server-and-test"}, path.Base(program))
}

func (s step) enter(name, script string, in command) {
	if key := in.dir + "\x00" + name; !s.entered[key] {
		s.entered[key] = true
		s.run(script, in)
	}
}

func (s step) packageScripts(tool string, arguments []string, run command) (found bool) {
	if len(arguments) > 0 && slices.Contains([]string{"add", "install", "i", "ci"}, arguments[0]) {
		return true
	}
	for _, p := range s.selected(tool, arguments, run.dir) {
		for i, word := range arguments {
			if option, targets, _ := strings.Cut(word, "="); strings.HasPrefix(option, "--target") {
				word = targets // Nx
			}
			for name := range strings.SplitSeq(word, ",") {
				if body, ok := p.Scripts[name]; ok {
					found, run.dir = true, p.Folder
					s.enter(name, body+passedOn(tool, arguments[i+1:]), run)
				}
			}
		}
	}
	return found
}

// passedOn returns the options that a tool appends to a script. npm keeps those before -- for itself.
func passedOn(tool string, arguments []string) (options string) {
	for i, word := range arguments {
		if strings.HasPrefix(word, "--") && word != "--" && (tool != "npm" || slices.Contains(arguments[:i], "--")) {
			options += " '" + strings.ReplaceAll(word, "'", "") + "'"
		}
	}
	return options
}

// selected returns the packages in which a tool looks for scripts.
func (s step) selected(tool string, arguments []string, dir string) workspace.Packages {
	all := tool == "turbo" || tool == "lerna" || tool == "nx"
	var named workspace.Packages
	under := s.Packages.Under(dir)
	for _, argument := range arguments {
		option, value, joined := strings.Cut(argument, "=")
		if !joined {
			value = argument
		}
		all = all || slices.Contains([]string{"-r", "--recursive", "--workspaces", "-ws", "workspaces", "--filter", "-F", "turbo", "lerna", "nx"}, option)
		for _, p := range under {
			if p.Folder != dir && (value == p.Name || path.Join(dir, value) == p.Folder) && p.Parent != nil && p.Parent.Scripts[value] == "" {
				named = append(named, p)
			}
		}
	}
	switch here := s.Packages.At(dir); {
	case len(named) > 0:
		return named
	case all || here == nil:
		return under
	default:
		return workspace.Packages{here}
	}
}

// recipeOf returns a Make target as a script, in which each line stands alone as it does for Make.
func recipeOf(makefile, target string) string {
	_, rule, found := strings.Cut("\n"+strings.ReplaceAll(makefile, "\\\n", " "), "\n"+target+":")
	if !found {
		return ""
	}
	needs, rest, _ := strings.Cut(rule, "\n")
	recipe := "make " + needs + "\n"
	for line := range strings.Lines(rest) {
		if !strings.HasPrefix(line, "\t") {
			break
		}
		if line = strings.TrimLeft(line, "\t @+"); strings.HasPrefix(line, "-") {
			line = "{ " + strings.TrimLeft(line, "-@") + "\n} || true\n"
		}
		recipe += strings.ReplaceAll(line, "$(MAKE)", "make")
	}
	return recipe
}
