package js

import (
	"fmt"
	"strings"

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
)

// reachesIO names something on real time in the project's code that the file imports, or is "".
func (r *rewriter) reachesIO() string {
	loader := r.Dialect.Frontend.(*modules.Loader)
	seen := map[string]bool{r.Path(): true}
	for queue := []string{r.Path()}; len(queue) > 0; queue = queue[1:] {
		file, text := queue[0], r.Outside.Text(queue[0])
		if match := ioGlobals().FindStringSubmatch(text); match != nil && file != r.Path() {
			return fmt.Sprintf("`%s` in %s", strings.Trim(match[1]+match[2], "(."), file)
		}
		for _, match := range imported().FindAllStringSubmatch(text, -1) {
			isType, specifier := match[1] != "", match[2]
			if isType {
				continue
			}
			if ioModules().MatchString(specifier) && (file != r.Path() || !strings.Contains(specifier, "timers")) {
				return fmt.Sprintf("`%s`, which %s imports", specifier, file)
			}
			if next := loader.Resolve(file, specifier); next != "" && !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return ""
}
