package script

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// These programs start the command that follows their own arguments. Any other word that is named
// like a runner may be a folder, as in `rimraf cypress`.
var (
	// loaders only set variables, so asking them for those is as good as staying inside them.
	loaders = []string{"env", "cross-env", "dotenv", "dotenvx", "env-cmd", "doppler", "infisical"}
	// hosts have to stay around the command.
	hosts = []string{"c8", "nyc", "xvfb-run", "xvfb-maybe", "time", "nice", "timeout"}
	// engines take a file.
	engines = []string{"node", "tsx", "ts-node", "babel-node", "php", "phpdbg"}
	// finders take the name of an installed program.
	finders = []string{"npx", "bunx", "npm", "pnpm", "yarn", "bun"}
)

// ProgramName returns the name under which a command's first word is known.
func ProgramName(word string) string {
	name := path.Base(filepath.ToSlash(word))
	if slices.Contains([]string{".js", ".cjs", ".mjs", ".cmd", ".exe", ".phar"}, path.Ext(name)) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

func isAmong(word string, lists ...[]string) bool {
	return slices.Contains(slices.Concat(lists...), ProgramName(word))
}

// IsLauncher reports whether a program is known to start the command that follows it.
func IsLauncher(word string) bool { return isAmong(word, loaders, hosts, engines, finders) }

// commandStarts returns where in a command the program that does the work may stand. Before
// launched there are only known launchers and their own arguments.
func commandStarts(words []string) (starts []int, launched int) {
	if isAmong(words[0], loaders, hosts) {
		for launched = 1; launched < len(words) && isOfLauncher(words[launched-1], words[launched]); {
			launched++
		}
	}
	for at, word := range words {
		isFile := strings.ContainsAny(word, "./") || word == "artisan"
		if at <= launched || isAmong(words[0], engines) && isFile || words[at-1] == "--" && !isAmong(words[0], managers) {
			starts = append(starts, at)
		}
	}
	return starts, launched
}

// isOfLauncher reports whether a word may be a launcher or one of its own arguments, and not the program that it starts.
func isOfLauncher(before, word string) bool {
	isValue := strings.HasPrefix(before, "-") && before != "--" && !strings.Contains(before, "=")
	return isValue || IsLauncher(word) || strings.HasPrefix(word, "-") || strings.Contains(word, "=") || word == "run" || word == "exec" ||
		ProgramName(before) == "timeout" || ProgramName(before) == "env-cmd" && strings.Contains(word, "env")
}

// onlyReads reports whether a command changes nothing, so that a rehearsal may use it to compute a value.
func onlyReads(words []string) bool {
	has := func(prefixes ...string) bool {
		return slices.ContainsFunc(words[1:], func(word string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
		})
	}
	switch words[0] {
	case "cat", "grep", "egrep", "cut", "tr", "head", "wc", "dirname", "basename", "realpath", "readlink", "ls", "uname", "nproc", "date", "id", "which":
		return true
	case "xargs":
		return len(words) == 1 || len(words) == 2 && words[1] == "-0" || len(words) == 3 && words[1] == "-d"
	case "tail":
		return !has("-f", "-F", "--follow")
	case "sort":
		return !has("-")
	case "sed":
		return !slices.ContainsFunc(words, func(word string) bool {
			return strings.HasPrefix(word, "-") && !slices.Contains([]string{"-e", "-E", "-r", "-n"}, word)
		})
	case "find":
		return !has("-delete", "-exec", "-ok", "-fprint", "-fls")
	case "git":
		return len(words) > 1 && (words[1] == "rev-parse" || words[1] == "ls-files")
	case "yarn", "pnpm", "npm":
		return len(words) > 1 && words[1] == "bin"
	}
	return false
}
