package script

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/testvet/testvet/internal/workspace"
)

// managers run scripts by name.
var managers = []string{"npm", "npm-cli", "pnpm", "yarn", "bun", "composer", "turbo", "lerna", "run-s", "run-p", "npm-run-all", "npm-run-all2"}

// delegation is a command that runs other scripts.
type delegation struct {
	before  []string // a program to run first
	scripts []Script
	args    []string
}

func (w *walk) delegate(ctx context.Context, job delegation, f frame) error {
	if job.before != nil {
		if err := w.step(ctx, job.before, f); err != nil {
			return err
		}
	}
	for _, script := range job.scripts {
		before := w.callCount()
		if err := w.script(ctx, script, job.args, f); err != nil && (!w.dry || w.callCount() > before) {
			return err
		}
	}
	return nil
}

// withoutExec returns the command behind `npx`, `pnpm exec` or `yarn`, or nil.
func (w *walk) withoutExec(words []string, f frame) []string {
	name, rest := ProgramName(words[0]), words[1:]
	if _, isScript := w.delegation(words, f); isScript || !slices.Contains(finders, name) {
		return nil
	}
	asked := strings.HasSuffix(name, "x")
	for ; len(rest) > 0 && slices.Contains([]string{"exec", "x", "run", "--", "-y", "--yes", "--no", "--no-install", "-s", "--silent", "-T"}, rest[0]); rest = rest[1:] {
		asked = asked || rest[0] == "exec" || rest[0] == "x"
	}
	if len(rest) == 0 {
		return nil
	}
	// `yarn install` is no call of the system's `install`.
	isPackage := w.Tree.Upward(w.relative(f.dir), "node_modules/.bin/"+rest[0]) != "" || w.Match(w.relative(f.dir), rest).Length > 0
	if asked || name != "npm" && (isPackage || rest[0] == "node") {
		return rest
	}
	return nil
}

// request is a manager's command line, taken apart.
type request struct {
	dir              string
	names, args      []string
	filters          []string // a leading ! excludes
	all, withRoot    bool
	ifPresent, known bool
}

var (
	folderFlags  = []string{"--prefix", "-C", "--dir", "--cwd", "--working-dir"}
	filterFlags  = []string{"--workspace", "--filter", "-F", "--scope", "--include", "--from"}
	excludeFlags = []string{"--exclude", "--ignore"}
	allFlags     = []string{"-r", "--recursive", "recursive", "--workspaces", "-ws", "--ws", "workspaces"}
	// These change only the pace or the output.
	idleFlags = []string{
		"run", "run-script", "foreach", "-s", "--silent", "--stream", "--parallel", "--sequential", "--serial", "--no-bail", "--continue", "--aggregate-output",
		"--force", "--no-cache", "--no-daemon", "--color", "--no-color", "--ansi", "--topological", "--topological-dev", "--verbose", "--interlaced", "--all",
		"--print-label", "--print-name", "--continue-on-error", "--no-sort", "--no-prefix",
	}
	idleValueFlags = []string{"--concurrency", "--workspace-concurrency", "--jobs", "-j", "--loglevel", "--reporter", "--log-order", "--log-prefix", "--output-logs", "--ui"}
)

// parse leaves known false at a flag that may choose packages or scripts in a way of its own.
func parse(manager string, words []string, dir string) (r request) {
	r.dir, r.all = dir, manager == "turbo" || manager == "lerna"
	takesRest := manager == "pnpm" || manager == "yarn" || manager == "bun" // the words after the script's name are the script's
	for at := 0; at < len(words); at++ {
		flag, value, joined := strings.Cut(words[at], "=")
		take := func() string {
			if !joined && at+1 < len(words) {
				at++
				return words[at]
			}
			return value
		}
		switch {
		case flag == "--":
			r.args, at = words[at+1:], len(words)
		case takesRest && len(r.names) > 0:
			r.args, at = words[at:], len(words)
		case slices.Contains(folderFlags, flag):
			r.dir = path.Join(dir, take())
		case slices.Contains(filterFlags, flag), flag == "-w" && manager == "npm", flag == "workspace" && manager == "yarn":
			r.all, r.filters = true, append(r.filters, take())
		case slices.Contains(excludeFlags, flag):
			r.filters = append(r.filters, "!"+take())
		case slices.Contains(allFlags, flag) && !isSequencer(manager):
			r.all = true
		case flag == "--if-present":
			r.ifPresent = true
		case flag == "--include-workspace-root":
			r.withRoot = true
		case slices.Contains(idleValueFlags, flag):
			take()
		case slices.Contains(idleFlags, flag), len(flag) > 1 && flag[0] == '-' && strings.Trim(flag[1:], "Aptvisnlc") == "":
		case strings.HasPrefix(flag, "-"):
			return r
		default:
			r.names = append(r.names, words[at])
		}
	}
	r.known = len(r.names) > 0
	return r
}

func isSequencer(manager string) bool {
	return strings.HasPrefix(manager, "run-") || strings.HasPrefix(manager, "npm-run-all")
}

// delegation reports whether a command runs scripts, and all of it is understood. Any other is a step like the rest.
func (w *walk) delegation(words []string, f frame) (job delegation, ok bool) {
	manager, manifest := strings.TrimSuffix(ProgramName(words[0]), "-cli"), "package.json"
	if manager == "node" && len(words) > 2 && words[1] == "--run" {
		manager, words = "npm", append([]string{"npm", "run"}, words[2:]...)
	}
	if !slices.Contains(managers, manager) {
		return job, false
	}
	if manager == "composer" {
		manifest = "composer.json"
	}
	r := parse(manager, words[1:], w.relative(f.dir))
	if !r.known || isOwnCommand(manager, words, r.names[0]) {
		return job, false
	}
	own := w.Tree.Upward(r.dir, manifest)
	manifests := []string{own}
	if r.all {
		if manifests, ok = w.members(path.Dir(own), r); !ok {
			return job, false
		}
	}
	if !isSequencer(manager) && manager != "turbo" {
		r.names, r.args = r.names[:1], slices.Concat(r.names[1:], r.args)
	}
	for _, name := range r.names {
		before := len(job.scripts)
		for _, file := range manifests {
			job.scripts = append(job.scripts, w.named(file, name, isSequencer(manager))...)
		}
		if len(job.scripts) == before && !r.ifPresent {
			return job, false
		}
	}
	job.scripts = slices.DeleteFunc(job.scripts, func(s Script) bool { return r.all && !w.Wants(s.Dir()) })
	if job.args = r.args; manager == "turbo" {
		job.before = w.turboNeeds(path.Dir(own), r)
	}
	return job, true
}

// isOwnCommand tells `npm install` and `bun test` from scripts of those names.
func isOwnCommand(manager string, words []string, name string) bool {
	switch {
	case slices.Contains(words, "run") || slices.Contains(words, "run-script") || isSequencer(manager) || manager == "turbo":
		return false
	case manager == "npm":
		return name != "test" && name != "start"
	case manager == "bun" && (name == "test" || name == "build"):
		return true
	}
	return manager == "lerna" || slices.Contains([]string{"install", "update", "add", "exec", "dlx", "pack", "publish", "version", "audit", "validate"}, name)
}

// named returns the scripts of a manifest with a name, or that fit a pattern such as test:* or /^test:/.
func (w *walk) named(manifest, name string, isPattern bool) (found []Script) {
	slashed := strings.NewReplacer(":", "/")
	var expression *regexp.Regexp
	if len(name) > 2 && name[0] == '/' && strings.HasSuffix(name, "/") {
		expression, _ = regexp.Compile(name[1 : len(name)-1]) // one that Go cannot read names no script, so pnpm gets it
	}
	for _, candidate := range Names(w.Tree, manifest) {
		if candidate == name || expression != nil && expression.MatchString(candidate) || isPattern && doublestar.MatchUnvalidated(slashed.Replace(name), slashed.Replace(candidate)) {
			found = append(found, Script{manifest, candidate})
		}
	}
	return found
}

// members returns the manifests of a monorepo's chosen packages, each after those that it depends on.
func (w *walk) members(root string, r request) (manifests []string, ok bool) {
	if slices.ContainsFunc(r.filters, func(filter string) bool { return strings.Contains(filter, "...") || strings.ContainsAny(filter, "[^") }) {
		return nil, false
	}
	filters := slices.Clone(r.filters)
	for _, pattern := range w.Tree.MemberPatterns(root) {
		if strings.HasPrefix(pattern, "!") {
			filters = append(filters, pattern)
		}
	}
	packages, visited := w.Tree.Members(root), map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if member := packages[name]; member != nil && !visited[name] {
			visited[name] = true
			for _, needed := range member.Needed() {
				visit(needed)
			}
			if member.Folder != root && isChosen(member, root, filters) {
				manifests = append(manifests, member.File)
			}
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(packages), func(a, b string) int { return cmp.Compare(packages[a].File, packages[b].File) }) {
		visit(name)
	}
	if r.withRoot {
		manifests = append(manifests, path.Join(root, "package.json"))
	}
	return manifests, len(packages) > 0
}

func isChosen(member *workspace.Manifest, root string, filters []string) bool {
	included := !slices.ContainsFunc(filters, func(filter string) bool { return !strings.HasPrefix(filter, "!") })
	for _, filter := range filters {
		pattern, excludes := strings.CutPrefix(filter, "!")
		folder := path.Join(root, pattern)
		fits := doublestar.MatchUnvalidated(pattern, member.Name) || doublestar.MatchUnvalidated(pattern, path.Base(member.Name)) ||
			doublestar.MatchUnvalidated(folder, member.Folder) || workspace.Within(member.Folder, folder)
		if fits && excludes {
			return false
		}
		included = included || fits
	}
	return included
}

// turboNeeds returns the command for the tasks that turbo.json puts before the asked ones, or nil.
func (w *walk) turboNeeds(root string, r request) []string {
	config := w.Tree.JSON(w.Tree.First(root, "turbo.json", "turbo.jsonc"))
	var needed []string
	for _, name := range r.names {
		for _, task := range slices.Concat(workspace.Strings(workspace.Dig(config, "tasks", name, "dependsOn")), workspace.Strings(workspace.Dig(config, "pipeline", name, "dependsOn"))) {
			if task = strings.TrimPrefix(task, "^"); !slices.Contains(r.names, task) && !slices.Contains(needed, task) {
				needed = append(needed, task)
			}
		}
	}
	if needed == nil {
		return nil
	}
	for _, filter := range r.filters {
		if strings.HasPrefix(filter, "./") {
			filter = "{" + filter + "}"
		}
		if !strings.HasPrefix(filter, "!") {
			filter += "..." // with what it depends on
		}
		needed = append(needed, "--filter="+filter)
	}
	return append([]string{"turbo", "run"}, needed...)
}
