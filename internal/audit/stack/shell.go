package stack

import (
	"path"
	"slices"
	"strings"
)

// shell follows a CI step through package scripts, Make targets and shell files to the commands
// that it ends in. It knows words and separators only, which is enough to recognise a runner.
type shell struct {
	repository *Repository
	entered    map[string]bool
}

func newShell(r *Repository) shell { return shell{r, map[string]bool{}} }

func (s shell) run(script string, in command) {
	script = strings.NewReplacer("\r", "", "\\\n", " ").Replace(script)
	for line := range strings.Lines(script) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for simple := range strings.SplitSeq(strings.NewReplacer("&&", ";", `"`, "", "'", "").Replace(line), ";") {
			simple, fallback, _ := strings.Cut(simple, "||")
			next := in
			next.words = strings.Fields(strings.Trim(simple, " \t\n()@"))
			next.tolerated = in.tolerated || fallback != "" && !strings.Contains(fallback, "exit 1")
			switch {
			case len(next.words) == 0 || next.words[0] == "echo":
			case len(next.words) == 2 && next.words[0] == "cd" && !strings.Contains(next.words[1], "$"):
				in.dir = path.Join(in.dir, next.words[1])
			case !s.follow(next) || slices.Contains(next.words, "nx"):
				s.repository.commands = append(s.repository.commands, next)
			}
		}
	}
}

// follow runs what a command stands for, and reports whether it stands for anything.
func (s shell) follow(run command) bool {
	for i, word := range run.words {
		rest := run.words[i+1:]
		switch {
		case slices.Contains([]string{"npm", "yarn", "pnpm", "bun", "turbo", "lerna", "nx", "run-s", "run-p", "npm-run-all"}, word):
			return s.packageScripts(word, rest, run)
		case word == "make":
			makefile, _ := s.repository.Read(path.Join(run.dir, "Makefile"))
			for _, target := range rest {
				s.makeTarget(makefile, target, run)
			}
			return true
		case strings.HasSuffix(word, ".sh") && s.repository.Has(path.Join(run.dir, word)):
			text, _ := s.repository.Read(path.Join(run.dir, word))
			s.enter(word, text, run)
			return true
		}
	}
	return false
}

func (s shell) enter(name, script string, in command) {
	if key := in.dir + "\x00" + name; !s.entered[key] {
		s.entered[key] = true
		s.run(script, in)
	}
}

func (s shell) packageScripts(tool string, arguments []string, run command) bool {
	if len(arguments) > 0 && slices.Contains([]string{"add", "install", "i", "ci"}, arguments[0]) {
		return true
	}
	found := false
	for _, p := range s.selected(tool, arguments, run.dir) {
		for i, word := range arguments {
			if option, targets, _ := strings.Cut(word, "="); strings.HasPrefix(option, "--target") {
				word = targets // Nx
			}
			for name := range strings.SplitSeq(word, ",") {
				if body, ok := p.manifest.Scripts[name].(string); ok {
					found, run.dir = true, p.Dir
					s.enter(name, body+" "+strings.Join(slices.DeleteFunc(slices.Clone(arguments[i+1:]), isNoOption), " "), run)
				}
			}
		}
	}
	return found
}

func isNoOption(word string) bool { return !strings.HasPrefix(word, "--") || word == "--" }

// selected returns the packages in which a tool looks for scripts.
func (s shell) selected(tool string, arguments []string, dir string) []*Package {
	all := tool == "turbo" || tool == "lerna" || tool == "nx"
	var named []*Package
	under := s.repository.PackagesUnder(dir)
	for _, argument := range arguments {
		option, value, joined := strings.Cut(argument, "=")
		if !joined {
			value = argument
		}
		all = all || slices.Contains([]string{"-r", "--recursive", "--workspaces", "-ws", "workspaces", "--filter", "-F", "turbo", "lerna", "nx"}, option)
		for _, p := range under {
			if p.Dir != dir && (value == p.Name || path.Join(dir, value) == p.Dir) && p.Parent != nil && p.Parent.manifest.Scripts[value] == nil {
				named = append(named, p)
			}
		}
	}
	switch here := s.repository.PackageAt(dir); {
	case len(named) > 0:
		return named
	case all || here == nil:
		return under
	default:
		return []*Package{here}
	}
}

func (s shell) makeTarget(makefile, target string, run command) {
	_, rule, found := strings.Cut("\n"+makefile, "\n"+target+":")
	if !found {
		return
	}
	needs, rest, _ := strings.Cut(rule, "\n")
	recipe := "make " + needs + "\n"
	for line := range strings.Lines(rest) {
		if !strings.HasPrefix(line, "\t") {
			break
		}
		recipe += strings.ReplaceAll(line, "$(MAKE)", "make")
	}
	s.enter("make "+target, recipe, run)
}
