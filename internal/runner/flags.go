package runner

import (
	"cmp"
	"slices"
	"strings"
)

// Paths stands, among the names of flags, for the arguments that choose files.
const Paths = "PATH"

// Grammar is as much of a runner's command line as it takes to tell flags, their values and paths apart.
// A flag that it does not name takes the next word: a path that is taken for a value only selects too much.
type Grammar struct {
	Switches []string          // take no value
	Valued   []string          // if set, only these take the next word
	Lists    []string          // take all words up to the next flag, and may be given again
	Aliases  map[string]string // short names; a flag that is a filter of files has the alias Paths
	Dropped  []string          // commands and flags that make it watch, wait, report or write snapshots
}

// Flag is one flag with its values, or one path.
type Flag struct {
	name  string
	Words []string
}

// Flags is a runner's arguments.
type Flags []Flag

// canonical lets --testTimeout, --test-timeout and --no-test-timeout be one flag.
func canonical(name string) string {
	if !strings.HasPrefix(name, "--") {
		return name
	}
	return "--" + strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(name[2:], "no-"), "-", ""))
}

func among(name string, names []string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return canonical(other) == canonical(name) })
}

// Parse takes arguments apart, without those that are dropped.
func (g Grammar) Parse(words []string) (flags Flags) {
	for len(words) > 0 {
		written, _, joined := strings.Cut(words[0], "=")
		name, length := cmp.Or(g.Aliases[written], written), 1
		isValue := func(at int) bool { return at < len(words) && !strings.HasPrefix(words[at], "-") }
		switch {
		case !strings.HasPrefix(written, "-"):
			name = Paths
		case among(written, g.Lists) || among(name, g.Lists):
			for isValue(length) {
				length++
			}
		case written == "--": // it would make paths of the flags that are added
			words = words[1:]
			continue
		case joined:
		case among(name, g.Switches) || strings.HasPrefix(name, "--no-") || g.Valued != nil && !among(name, g.Valued):
			if isValue(1) && (words[1] == "true" || words[1] == "false") {
				length++
			}
		case isValue(1):
			length++
		}
		isCommand := name == Paths && !flags.Has(Paths) && slices.Contains(g.Dropped, words[0])
		if !isCommand && !among(name, g.Dropped) {
			flags = append(flags, Flag{canonical(name), words[:length]})
		}
		words = words[length:]
	}
	return flags
}

// Has reports whether one of the flags is there.
func (f Flags) Has(names ...string) bool {
	return slices.ContainsFunc(f, func(flag Flag) bool { return among(flag.name, names) })
}

// Values returns the values of a flag, or the paths.
func (f Flags) Values(name string) (values []string) {
	for _, flag := range f {
		if flag.name != canonical(name) {
			continue
		}
		if !strings.HasPrefix(flag.Words[0], "-") {
			values = append(values, flag.Words[0])
		} else if _, value, joined := strings.Cut(flag.Words[0], "="); joined {
			values = append(values, value)
		}
		values = append(values, flag.Words[1:]...)
	}
	return values
}

// Value returns the last value of a flag, or "".
func (f Flags) Value(name string) string {
	values := append([]string{""}, f.Values(name)...)
	return values[len(values)-1]
}

// Off reports whether one of some switches is turned off, as by --no-coverage or --coverage=false.
func (f Flags) Off(names ...string) bool {
	return slices.ContainsFunc(f, func(flag Flag) bool {
		return among(flag.name, names) && (strings.HasPrefix(flag.Words[0], "--no-") || Flags{flag}.Value(flag.name) == "false")
	})
}

// CoverageOff is what NoCoverage says then. Measuring changes the code that runs, which some tests cannot bear.
const CoverageOff = "the test script turns it off"

// Without leaves out some flags.
func (f Flags) Without(names ...string) Flags {
	return Those(f, func(flag Flag) bool { return !among(flag.name, names) })
}

// Words returns the arguments, paths first, so that no list swallows them.
func (f Flags) Words() (words []string) {
	for _, isPath := range []bool{true, false} {
		for _, flag := range f {
			if !strings.HasPrefix(flag.Words[0], "-") == isPath {
				words = append(words, flag.Words...)
			}
		}
	}
	return words
}

func (t *Tool) grammar() Grammar {
	if scripted, ok := t.Adapter.(Scripted); ok {
		return scripted.Entry().Grammar
	}
	return Grammar{}
}

// Apart is With for a runner that takes paths only after all flags, the user's too.
func (t *Tool) Apart(arguments ...string) (flags, paths []string) {
	all := t.merged(arguments)
	return all.Without(Paths).Words(), all.Values(Paths)
}

// With merges an adapter's arguments with the tool's own flags. Those give way where the adapter
// or the user names the same flag, and where the adapter chooses paths.
func (t *Tool) With(arguments ...string) []string { return t.merged(arguments).Words() }

func (t *Tool) merged(arguments []string) Flags {
	grammar := t.grammar()
	grammar.Dropped = nil
	ours, kept := grammar.Parse(arguments), t.Flags
	for _, flag := range ours {
		kept = kept.Without(flag.name)
	}
	for _, flag := range grammar.Parse(t.Args) {
		if flag.name != Paths && !among(flag.name, grammar.Lists) {
			kept = kept.Without(flag.name)
		}
	}
	return slices.Concat(kept, ours)
}
