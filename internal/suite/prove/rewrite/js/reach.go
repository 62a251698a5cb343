package js

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/testvet/testvet/internal/analysis/model"
	"github.com/testvet/testvet/internal/base/lazy"
	"github.com/testvet/testvet/internal/lang/js/modules"
)

var (
	imported = lazy.Regexp(`(?m)(?:^\s*(?:import|export)(\s+type\b)?[^;'"]*?\bfrom|^\s*import|\bimport\(|\brequire\()\s*['"]([^'"\n]+)['"]`)
	// ioModules and ioGlobals work on real time, which fake timers neither advance nor wait for.
	ioModules = lazy.Regexp(`^(node:)?(fs|net|tls|dgram|dns|https?|http2|child_process|cluster|worker_threads|zlib|timers)(/|$)|` +
		`^(fs-extra|graceful-fs|axios|got|ky|undici|node-fetch|ws|chokidar|execa|ioredis|redis|pg|mysql2?|mongodb|mongoose)$`)
	ioGlobals = lazy.Regexp(`(?:^|[^.\w])((?:fetch|AbortSignal\.timeout)\(|new (?:XMLHttpRequest|WebSocket|EventSource|Worker|MessageChannel|BroadcastChannel|FileReader)\b|crypto\.subtle|indexedDB\.)` +
		`|(?m:^(?:export )?(?:const|let|var) .*= (?:globalThis\.|window\.|global\.)?(set(?:Timeout|Interval))\b[^(])`)

	leadingComment = lazy.Regexp(`(?m)^[ \t]*(?://.*|/\*(?s:.*?)\*/)`)
	loadsModule    = lazy.Regexp(`\b(import|require)\w*\s*[(<]`)
	timerHolder    = lazy.Regexp(`(?:^|[^.\w])(\w+)\s*(?:\?\?|\|\|)?=\s*(?:\w+\.)?set(?:Interval|Timeout)\(`)
	instance       = lazy.Regexp(`(?m)^(?:export )?(?:default|(?:const|let|var) .*=) new ([A-Z]\w*)`)
	isPlain        = lazy.Regexp(`^((Weak)?(Map|Set)|Date|RegExp|URL|\w*Error|\w*Array|Text\w+|Intl|Promise|Proxy)$`)
)

// reach is what the project's code that a file imports holds against fake timers. Each field names one place, or is "".
type reach struct {
	io     string // something that works on real time
	shared string // a timer that may outlive a test, and serve the next
}

// codeOf returns a file's text without the comments that start a line, whose examples do nothing.
func (r *rewriter) codeOf(file string) string {
	return leadingComment().ReplaceAllString(r.Outside.Text(file), "")
}

// reached returns the file and the project's files that it imports, and those of their imports that work on real time.
func (r *rewriter) reached() (files, io []string) {
	loader := r.Dialect.Frontend.(*modules.Loader)
	files, replaced := []string{r.Path()}, r.replacedModules()
	for at, seen := 0, map[string]bool{r.Path(): true}; at < len(files); at++ {
		for _, match := range imported().FindAllStringSubmatch(r.codeOf(files[at]), -1) {
			switch isType, specifier := match[1] != "", match[2]; {
			case isType, at == 0 && strings.Contains(specifier, "timers"): // that is the test's own sleep
			case replaced[strings.TrimPrefix(specifier, "node:")]:
			case ioModules().MatchString(specifier):
				io = append(io, fmt.Sprintf("`%s`, which %s imports", specifier, files[at]))
			default:
				if next := loader.Resolve(files[at], specifier); next != "" && !seen[next] {
					seen[next], files = true, append(files, next)
				}
			}
		}
	}
	return files, io
}

// replacedModules returns the modules for I/O of which the file's mocks leave nothing real.
func (r *rewriter) replacedModules() map[string]bool {
	replaced := map[string]bool{}
	for _, call := range r.Root.Calls {
		module, factory := call.Arg(0), call.Arg(1)
		if call.Label() != r.mocker.Name+".mock" || !module.Is(model.String) || !ioModules().MatchString(module.Name) {
			continue
		}
		if factory == nil || factory.Is(model.Func) && len(factory.Block.Params) == 0 && !loadsModule().MatchString(factory.Source()) {
			replaced[strings.TrimPrefix(module.Name, "node:")] = true
		}
	}
	return replaced
}

func (r *rewriter) findReach() (found reach) {
	files, io := r.reached()
	singleton, hasInterval := "", false
	for at, file := range files {
		text := "\n" + r.codeOf(file)
		if match := ioGlobals().FindStringSubmatch(text); match != nil && at > 0 {
			io = append(io, fmt.Sprintf("`%s` in %s", strings.Trim(match[1]+match[2], "(."), file))
		}
		for _, match := range timerHolder().FindAllStringSubmatch(text, -1) {
			if strings.Contains(text, "\nlet "+match[1]) || strings.Contains(text, "\nvar "+match[1]) {
				found.shared = fmt.Sprintf("the timer that %s keeps in `%s`", file, match[1])
			}
		}
		for _, match := range instance().FindAllStringSubmatch(text, -1) {
			if !isPlain().MatchString(match[1]) {
				singleton = fmt.Sprintf("a timer of the `%s` that %s makes once", match[1], file)
			}
		}
		hasInterval = hasInterval || strings.Contains(text, "setInterval(")
	}
	if found.io = cmp.Or(io...); hasInterval {
		found.shared = cmp.Or(found.shared, singleton)
	}
	return found
}
