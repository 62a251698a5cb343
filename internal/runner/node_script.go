package runner

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// script is what a package.json script gives its runner that the tests may depend on.
type script struct {
	name    string
	env     []string
	flags   []string
	config  string
	wrapper bool // react-scripts starts Jest
}

// scriptsOf returns the test scripts that start a runner, with "test" first.
func scriptsOf(manifest Manifest, runner Name) []script {
	var found []script
	for _, name := range slices.Sorted(maps.Keys(manifest.Scripts)) {
		if !strings.HasPrefix(name, "test") && tierOfLabel(name) == "" {
			continue
		}
		for step := range strings.SplitSeq(manifest.Scripts[name], "&&") {
			if parsed, ok := parseScript(step, runner); ok {
				parsed.name = name
				found = append(found, parsed)
			}
		}
	}
	rank := func(s script) int {
		if s.name == "test" {
			return 0
		}
		if tierOfLabel(s.name) == Unit {
			return 1
		}
		return 2
	}
	slices.SortStableFunc(found, func(a, b script) int { return rank(a) - rank(b) })
	return found
}

func parseScript(line string, runner Name) (parsed script, ok bool) {
	arguments, _ := splitWords(line)
	for i, argument := range arguments {
		switch program := strings.TrimSuffix(path.Base(argument), ".js"); {
		case isSetting(argument):
			if !strings.Contains(argument, "$") {
				parsed.env = append(parsed.env, argument)
			}
		case argument == "--experimental-vm-modules":
			parsed.env = append(parsed.env, "NODE_OPTIONS="+argument)
		case program == string(runner), runner == Jest && program == "react-scripts" && slices.Contains(arguments, "test"):
			parsed.wrapper = program == "react-scripts"
			parsed.readFlags(arguments[i+1:], runner)
			return parsed, true
		case !slices.Contains([]string{"cross-env", "env", "npx", "pnpm", "yarn", "exec", "node"}, program):
			return parsed, false
		}
	}
	return parsed, false
}

// readFlags keeps the flags that change how tests behave, and drops those that choose tests or output.
func (s *script) readFlags(arguments []string, runner Name) {
	for i, argument := range arguments {
		name, value, hasValue := strings.Cut(argument, "=")
		if !hasValue && i+1 < len(arguments) {
			value = arguments[i+1]
		}
		switch name {
		case "--config", "-c":
			if runner != Cypress {
				s.config = value
			}
		case "--config-file":
			s.config = value
		case "--runInBand", "-i", "--forceExit", "--no-file-parallelism", "--globals", "--dom":
			s.flags = append(s.flags, argument)
		case "--env", "--environment", "--testTimeout", "--mode":
			s.flags = append(s.flags, name+"="+value)
		}
	}
}
